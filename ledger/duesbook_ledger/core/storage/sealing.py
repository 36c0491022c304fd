"""Sealing the logs: the rows that decide figures, but are no part of an event.

Each commit seals the rows that it added to `catalogue.LOGS`, and no others, so a row put in by hand
is never sealed by a later post. The seals are a chain, whose format is in `journal.hashing`.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.journal.hashing import GENESIS, CanonicalRow, seal_hash
from duesbook_ledger.core.storage import catalogue, dialects, schema
from duesbook_ledger.core.storage.canonical import canonical_columns
from duesbook_ledger.core.storage.loading import stored_settings
from duesbook_ledger.core.storage.seal_tables import SEALED_SETTINGS, log_seals
from duesbook_ledger.core.values.errors import DuesbookError

UNSEALED = (
    "The book's logs have no seals. If a DBA has just run the upgrade's scripts, finish with "
    "`duesbook upgrade`. Otherwise the seals were removed: restore a backup."
)

_ROWS_PER_SEAL = 1000


class _Span(NamedTuple):
    log: str
    first: int
    last: int
    rows: Sequence[CanonicalRow]


def awaits_seals(connection: sa.Connection) -> bool:
    """Whether there is a book here, and its head records no seal."""
    head = schema.head.c
    return connection.scalar(sa.select(head.HeadID).where(head.LastSealID.is_(None))) is not None


@contextmanager
def sealing(connection: sa.Connection) -> Iterator[None]:
    """Seal what the block adds to the logs. The caller holds the write lock."""
    before: Sequence[int | None] = connection.execute(_last_numbers()).one()
    if before[0] is None:
        raise DuesbookError(UNSEALED)
    yield
    after: Sequence[int | None] = connection.execute(_last_numbers()).one()
    for log, was, now in zip(catalogue.LOGS, before[1:], after[1:], strict=True):
        if now != was:
            _seal(connection, _spans(connection, log, was or 0))


def seal_as_found(connection: sa.Connection) -> None:
    """Make the first seals, of a new book or of one from before there were any."""
    stored = stored_settings(connection)
    settings = [(name, stored.get(name)) for name in SEALED_SETTINGS]
    _seal(connection, [_Span(schema.settings.name, 1, len(settings), settings)])
    for log in catalogue.LOGS:
        _seal(connection, _spans(connection, log, 0))


def seal_since_last_event(connection: sa.Connection) -> str | None:
    """The hash that the next event must cover, if any seal has been made since the last one."""
    head, seals = schema.head.c, log_seals.c
    latest = seals.LogSealID == head.LastSealID, seals.AfterEventID == head.LastEventID
    found: str | None = connection.scalar(sa.select(head.LastSealHash).where(*latest))
    return found


@cache
def _last_numbers() -> sa.Select[Any]:
    last = [schema.head.c.LastSealID, *(log.c[0] for log in catalogue.LOGS)]
    return sa.select(*(sa.select(sa.func.max(each)).scalar_subquery() for each in last))


def _spans(connection: sa.Connection, log: sa.Table, after: int) -> Iterator[_Span]:
    is_canonical = dialects.of(connection).stores_canonical_form
    columns = (sa.type_coerce(c, sa.types.NullType()) if is_canonical else c for c in log.c)
    query = sa.select(*columns).order_by(log.c[0]).limit(_ROWS_PER_SEAL)
    while rows := [tuple(row) for row in connection.execute(query.where(log.c[0] > after))]:
        if not is_canonical:
            rows = list(zip(*canonical_columns(log, rows), strict=True))
        after = rows[-1][0]
        yield _Span(log.name, rows[0][0], after, rows)


def _seal(connection: sa.Connection, spans: Iterable[_Span]) -> None:
    head = connection.execute(schema.head.select()).one()
    number, tip = head.LastSealID or 0, head.LastSealHash or GENESIS
    seals = []
    for log, first, last, rows in spans:
        number += 1
        about = head.LastEventID, str(log), first, last
        tip = seal_hash(tip, (number, *about), rows)
        seals.append((number, tip, *about))
    if seals:
        dialects.insert(connection, log_seals, seals)
        connection.execute(schema.head.update().values(LastSealID=number, LastSealHash=tip))
