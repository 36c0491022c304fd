"""Storing a draft: hashing its events onto the chain, and appending its rows in bulk."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.journal.draft import Draft
from duesbook_ledger.journal.hashing import CanonicalRow, event_hash
from duesbook_ledger.records import ChargeBalance, Event, PostedRow, Record
from duesbook_ledger.store import dialects, schema
from duesbook_ledger.store.canonical import canonical

_NUMBERED = [kind for kind in schema.TABLE_OF if kind not in (PostedRow, ChargeBalance)]


def last_numbers(connection: sa.Connection) -> dict[type[Any], int]:
    """The highest number in each table. Only the writer may build on these."""
    highest = (sa.select(sa.func.max(schema.TABLE_OF[kind].c[0])) for kind in _NUMBERED)
    found = connection.execute(sa.select(*(query.scalar_subquery() for query in highest))).one()
    return {kind: number or 0 for kind, number in zip(_NUMBERED, found, strict=True)}


def append(connection: sa.Connection, draft: Draft) -> None:
    """Write what the draft holds. It must hold only whole events."""
    stored = {
        kind: canonical(table, draft.added[kind])
        for kind, table in schema.TABLE_OF.items()
        if draft.added.get(kind)
    }
    if Event in stored:
        _seal(connection, draft, stored)
    for kind, table in schema.TABLE_OF.items():
        if kind is Event:  # a rate is edited before it is billed from, and after its log is written
            for edited, records in draft.changed.items():
                update(connection, schema.TABLE_OF[edited], records.values())
        if kind in stored:
            dialects.of(connection).insert(connection, table, draft.added[kind], stored[kind])
    if Event in stored:
        last: Event = draft.added[Event][-1]
        connection.execute(schema.head.update().values(LastEventID=last.id, LastHash=last.hash))


def _seal(connection: sa.Connection, draft: Draft, stored: dict[Any, list[CanonicalRow]]) -> None:
    by_event: defaultdict[object, defaultdict[str, list[CanonicalRow]]]
    by_event = defaultdict(lambda: defaultdict(list))
    for kind, rows in stored.items():
        table = schema.TABLE_OF[kind]
        if table in schema.POSTED and kind is not Event:
            name, position = str(table.name), list(table.c.keys()).index("EventID")
            for row in rows:
                by_event[row[position]][name].append(row)

    tip: str = connection.execute(sa.select(schema.head.c.LastHash)).scalar_one()
    events, rows = draft.added[Event], stored[Event]
    for index, (event, row) in enumerate(zip(events, rows, strict=True)):
        tip = event_hash(tip, row, by_event[event.id])
        events[index] = Event(event.id, tip, *event[2:])
        rows[index] = (event.id, tip, *row[2:])


def update(connection: sa.Connection, table: sa.Table, records: Iterable[Record]) -> None:
    """Replace editable rows with newer versions."""
    number, *others = table.c.keys()
    connection.execute(
        table.update().where(table.c[number] == sa.bindparam("number")),
        [dict(zip(("number", *others), record, strict=True)) for record in records],
    )


def append_numbered(connection: sa.Connection, table: sa.Table, rows: Sequence[Record]) -> int:
    """Number some rows that are no part of a draft, add them, and give the first number."""
    first: int = (connection.scalar(sa.select(sa.func.max(table.c[0]))) or 0) + 1
    if numbered := [(number, *row) for number, row in enumerate(rows, first)]:
        dialects.of(connection).insert(connection, table, numbered, canonical(table, numbered))
    return first
