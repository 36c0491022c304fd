"""The walk along the hash chain, which finds any posted row altered, removed or added.

Numbers rise with the event in every posted table, so the tables are read side by side, each once
and in its own order. Nothing here names a table but the events and the head: a new posted table is
covered as soon as it is declared.
"""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.journal.hashing import GENESIS, HASH_VERSION, SEALS, event_hash
from duesbook_ledger.core.storage import catalogue, schema
from duesbook_ledger.core.verification import seals, stored
from duesbook_ledger.core.verification.faults import Faults, Layer
from duesbook_ledger.core.verification.stored import Stored

Rows = dict[str, list[Stored]]
"""Those written with an event, by the name of their table."""


class Posting(NamedTuple):
    event: Stored
    rows: Rows


class Walk:
    def __init__(self, connection: sa.Connection, faults: Faults) -> None:
        self._connection = connection
        self._faults = faults
        self._seal_after = seals.check(connection, faults)
        self._last_id = 0
        self.events = 0
        self.tip = GENESIS

    def pages(self) -> Iterator[list[Posting]]:
        """Check each page of events, and pass it on for the rules to be checked too."""
        tables = [_Table(self._connection, t, self._faults) for t in catalogue.POSTED[1:]]
        for page in _checked_pages(self._connection, schema.events, self._faults):
            rows: dict[int, Rows] = {event.EventID: {} for event in page}
            for table in tables:
                table.hand_over(rows, page[-1].EventID)
            postings = [Posting(event, rows[event.EventID]) for event in page]
            for posting in postings:
                self._follow(posting)
            yield postings
        for table in tables:
            table.finish()
        self._check_head()

    def _follow(self, posting: Posting) -> None:
        event, rows = posting
        if event.HashVersion != HASH_VERSION:
            self._faults.add(
                Layer.CHAIN,
                event.EventID,
                f"its hash is of version {event.HashVersion}, and should be of {HASH_VERSION}.",
            )
        elif event.EventID == self._last_id + 1:  # after a gap, the hash before it is unknown
            seal = self._seal_after.get(self._last_id)
            found = event_hash(self.tip, event, {**rows, SEALS: [(seal,)]} if seal else rows)
            if found != event.EventHash:
                held = ", ".join(f"{name} {_span(each)}" for name, each in sorted(rows.items()))
                held += ", and the seals before it" if seal else ""
                self._faults.add(
                    Layer.CHAIN,
                    event.EventID,
                    "it is not as it was posted; a row has been altered, removed or added. Its "
                    f"hash should be {event.EventHash[:64]}, but its rows ({held or 'none'}) now "
                    f"give {found}.",
                )
        # Going on from the stored hash keeps one altered event from condemning all that follow.
        self._last_id, self.tip = event.EventID, event.EventHash
        self.events += 1

    def _check_head(self) -> None:
        heads = stored.fetch(self._connection, schema.head, stored.select(schema.head))
        if len(heads) != 1:
            self._faults.add(Layer.CHAIN, None, f"LedgerHead has {len(heads)} rows, not one.")
            return
        for head in stored.readable(schema.head, heads, self._faults):
            if head.LastEventID != self._last_id:
                self._faults.add(
                    Layer.CHAIN,
                    max(min(head.LastEventID, self._last_id), 0) + 1,
                    f"the journal should end at event {head.LastEventID}, as LedgerHead records, "
                    f"but it ends at event {self._last_id}.",
                )
            elif (sealed := max(self._seal_after, default=0)) > self._last_id:
                self._faults.add(
                    Layer.CHAIN,
                    self._last_id + 1,
                    f"LogSeals has a seal that was made after event {sealed}, "
                    f"but the journal ends at event {self._last_id}.",
                )
            elif head.LastHash != self.tip:
                self._faults.add(
                    Layer.CHAIN,
                    self._last_id or None,
                    f"LedgerHead has {head.LastHash[:64]} as the last hash, "
                    f"but the journal ends with {self.tip[:64]}.",
                )


class _Table:
    """A posted table, read a little ahead of the events."""

    def __init__(self, connection: sa.Connection, table: sa.Table, faults: Faults) -> None:
        self._name = str(table.name)
        self._pages = _checked_pages(connection, table, faults)
        self._ahead: list[Stored] = []
        self._reached = 0
        self._faults = faults

    def hand_over(self, rows: dict[int, Rows], last_event_id: int) -> None:
        # Going by the lowest event on a page, one row with a wild number can't stall the table.
        while self._reached <= last_event_id and (page := next(self._pages, None)):
            self._ahead += page
            self._reached = min(row.EventID for row in page)
        later = []
        for row in self._ahead:
            if row.EventID > last_event_id:
                later.append(row)
            elif (of_event := rows.get(row.EventID)) is not None:
                of_event.setdefault(self._name, []).append(row)
            else:
                self._stray(row)
        self._ahead = later

    def finish(self) -> None:
        for row in chain(self._ahead, chain.from_iterable(self._pages)):
            self._stray(row)

    def _stray(self, row: Stored) -> None:
        self._faults.add(
            Layer.CHAIN, row.EventID, f"{self._name} row {row[0]} is covered by no event's hash."
        )


def _checked_pages(
    connection: sa.Connection, table: sa.Table, faults: Faults
) -> Iterator[list[Stored]]:
    """The readable rows of a posted table, with any gap or disorder in its numbers reported."""
    counts_from_one = table is schema.events or table.columns[0].name != "EventID"
    expected = 1
    last: list[Stored] = []
    for page in stored.pages(connection, table):
        if counts_from_one and (page[0][0], page[-1][0]) != (expected, expected + len(page) - 1):
            _report_gaps(table, page, expected, faults)
        expected = page[-1][0] + 1
        if rows := stored.readable(table, page, faults):
            for before, row in pairwise(last + rows):
                if row.EventID < before.EventID:
                    faults.add(
                        Layer.RULES,
                        row.EventID,
                        f"{table.name} row {row[0]} is numbered after row {before[0]}, "
                        f"which belongs to the later event {before.EventID}.",
                    )
            last = rows[-1:]
            yield rows


def _report_gaps(table: sa.Table, page: list[Stored], expected: int, faults: Faults) -> None:
    for row in page:
        if row[0] != expected:
            faults.add(
                Layer.CHAIN,
                min(expected, row[0]) if table is schema.events else row.EventID,
                f"the numbers in {table.name} have a gap: "
                f"row {expected} should come next, but row {row[0]} does.",
            )
        expected = max(expected, row[0] + 1)


def _span(rows: list[Stored]) -> str:
    return f"{rows[0][0]}" if len(rows) == 1 else f"{rows[0][0]} to {rows[-1][0]}"
