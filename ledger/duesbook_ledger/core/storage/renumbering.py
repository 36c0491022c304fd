"""Recording what a restore leaves free to be numbered again, and reading that back.

The rule that uses it is `receivables.targets`.
"""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.core.receivables.targets import (
    Kind,
    Name,
    Reissue,
    Reissues,
    Target,
    row_key,
    target_of,
)
from duesbook_ledger.core.storage import catalogue, schema
from duesbook_ledger.core.storage.appending import append_numbered
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.storage.restore_tables import lost_numbers, restores
from duesbook_ledger.core.values import records
from duesbook_ledger.core.values.roles import Actor

_RECORDS: dict[Kind, type[Any]] = {
    Kind.PAYMENT: records.Payment,
    Kind.CORRECTION: records.Correction,
    Kind.CHARGE: records.Charge,
}
_ROW_COLUMNS = ("Member No", "Action", "Date", "Payment", "Correction", "Charge", "Reason")

Lost = tuple[Any, ...]
"""A row of `LostNumbers`, less its own number and its restore's."""

Restore = tuple[tuple[Any, ...], list[Lost]]
"""A row of `Restores`, less its number, and what was lost in it."""


def reissues_in(connection: sa.Connection) -> Reissues:
    """In a book that was never restored, this costs one query however often it is asked."""
    lost = lost_numbers.c

    @cache
    def log() -> Sequence[sa.Row[Any]]:
        return connection.execute(restores.select().order_by(*restores.c[1, 0])).all()

    def find(name: Name, row: str | None) -> list[Reissue]:
        mark = f"Last{name.kind.title()}ID"
        if not (since := [each for each in log() if name.number > getattr(each, mark)]):
            return []
        same = lost.LostNumber == name.number, lost.Kind == name.kind.value
        meant = {
            each.RestoreID: Target(name.kind, *each[3:-1])
            for each in connection.execute(lost_numbers.select().where(*same)).all()
        }
        having = sa.select(lost.RestoreID).where(lost.RowKey == row)
        had = connection.scalars(having).all() if row else ()
        return [
            Reissue(r.RestoredOn, meant.get(r.RestoreID), r.KnowsAllLost, r.RestoreID in had)
            for r in since
        ]

    return find


def numbers_after(replaced: sa.Connection, event_id: int) -> Iterator[Lost]:
    """What each number that a book gave out after an event means."""
    posted, members = schema.posted_rows.c, schema.members
    typed = sa.select(posted.EventID, posted.Fingerprint).where(
        posted.EventID > event_id, posted.EventID.in_(sa.select(schema.corrections.c.EventID))
    )
    keys = {
        number: row_key(*map(json.loads(fingerprint).get, _ROW_COLUMNS))
        for number, fingerprint in replaced.execute(typed).all()
    }
    for kind, record in _RECORDS.items():
        table = catalogue.TABLE_OF[record]
        query = sa.select(members.c.MemberKey, table).join_from(table, members)
        for row in replaced.execute(query.where(table.c.EventID > event_id).order_by(table.c[0])):
            target = target_of(record(*row[1:]), row.MemberKey)
            typed_as = keys.get(row.EventID) if kind is Kind.CORRECTION else None
            yield kind.value, *target[1:], typed_as


def earlier_restores(connection: sa.Connection) -> list[Restore]:
    log = connection.execute(restores.select().order_by(restores.c[0])).all()
    found: dict[int, Restore] = {row[0]: (tuple(row[1:]), []) for row in log}
    for row in connection.execute(lost_numbers.select().order_by(lost_numbers.c[0])):
        found[row.RestoreID][1].append(tuple(row[2:]))
    return list(found.values())


def describe_restore(
    book: Book, connection: sa.Connection, actor: Actor, event_id: int, *, knows_all: bool
) -> tuple[Any, ...]:
    """A restore made now, after which only the numbers up to an event are sure."""
    tables = (catalogue.TABLE_OF[record] for record in _RECORDS.values())
    last = (sa.select(sa.func.max(t.c[0])).where(t.c.EventID <= event_id) for t in tables)
    marks = [connection.scalar(query) or 0 for query in last]
    return book.now(), book.today(), actor.name, *marks, knows_all, event_id


def record_restore(connection: sa.Connection, restore: tuple[Any, ...], lost: list[Lost]) -> None:
    number = append_numbered(connection, restores, [restore])
    append_numbered(connection, lost_numbers, [(number, *each) for each in lost])
