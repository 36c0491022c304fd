"""Proving a year-end workbook against the book.

The book must still hold the history that the workbook's tip pins. The workbook is then made afresh
and the two are compared by their saved values, so no tab can be left out of the proof. Rows of a
detail tab may be in any order. What the book lets people edit, such as names, is not compared.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cache
from itertools import zip_longest
from pathlib import Path
from types import NoneType
from typing import NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.journal.hashing import GENESIS
from duesbook_ledger.core.reporting.table import NAME
from duesbook_ledger.core.reporting.tip import Tip, chain_tip
from duesbook_ledger.core.reporting.year_end.declaring import Section
from duesbook_ledger.core.storage import schema
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.errors import DuesbookError
from duesbook_ledger.core.values.text import listed, spoken_date
from duesbook_ledger.core.verification.closes import was_closed
from duesbook_workbooks.cells import Broken, Cell, Formatted, Tab, column_letters, quoted
from duesbook_workbooks.files import read_file
from duesbook_workbooks.writing.listing import HEADER_ROW, NOTHING
from duesbook_workbooks.writing.transcript import Transcript
from duesbook_workbooks.writing.year_end import cover
from duesbook_workbooks.writing.year_end.workbook import write_snapshot

_OF_THE_DAY = (
    cover.STATUS,
    cover.MADE_ON,
    cover.EVENTS,
    cover.TIP,
    cover.CHART,
    cover.FORMAT,
    cover.NO_BANK,
    cover.DEBITS,
)
_ALREADY_PLAIN = frozenset({Decimal, date, NoneType})
_UNSAVED = Broken(None)  # a formula with no saved value, or with 0 from a writer that can't add


class YearEnd(NamedTuple):
    """A year-end workbook as it was read back."""

    name: str
    last_day: date
    tip: Tip
    tabs: Mapping[str, Tab]
    has_debits: bool
    chart_version: int
    is_first_format: bool

    @property
    def says_closed(self) -> bool:
        said = (row[1] for row in self.tabs[cover.COVER].rows if row[1:] and row[0] == cover.STATUS)
        return str(next(said, "")).startswith("Closed")


@dataclass(frozen=True, slots=True)
class Proof:
    holds: bool
    message: str
    notes: list[str] = field(default_factory=list)


class _Difference(NamedTuple):
    words: str
    uncalculated: bool = False


def read_year_end(path: Path) -> YearEnd:
    tabs = {tab.name: tab for tab in read_file(path) if tab.name}
    rows = tabs[cover.COVER].rows if cover.COVER in tabs else []
    facts = {row[0]: _plain(row[1]) for row in rows if len(row) > 1}
    match facts.get(cover.LAST_DAY), facts.get(cover.EVENTS), facts.get(cover.TIP):
        case date() as day, Decimal() as events, str() as tip if (
            limits.FIRST_YEAR <= day.year <= limits.LAST_YEAR + 1 and events == int(events) >= 0
        ):
            version = facts.get(cover.CHART)
            return YearEnd(
                quoted(path.name),
                day,
                Tip(int(events), tip),
                tabs,
                cover.DEBITS not in facts,
                min(int(version), limits.MAX_NUMBER) if isinstance(version, Decimal) else 0,
                cover.FORMAT not in facts,
            )
    raise DuesbookError(
        f"{quoted(path.name)} has no Cover tab with a year's last day and a chain tip. "
        "Give a workbook that `duesbook year-end` made."
    )


def prove(book: Book, connection: sa.Connection, workbook: YearEnd) -> Proof:
    """The caller has verified the chain on this connection, so a stored hash can be believed."""
    name, tip, years = workbook.name, workbook.tip, book.settings.years
    year = years.containing(workbook.last_day)
    # The close is often the last thing before the workbook, and so is under no event's hash.
    if workbook.says_closed and not was_closed(connection, workbook.last_day, tip.events):
        return Proof(
            False,
            f"The book does not hold the close that {name} records. It is another book or an "
            "older copy, or its log of closes or the Cover was rewritten.",
        )
    if _hash_at(connection, tip.events) != tip.hash:
        return Proof(
            False,
            f"The book does not hold the history that {name} records up to event {tip.events:,}. "
            "It is another book or an older copy, or the history or the Cover was rewritten.",
        )
    held = f"The book still holds the history that {name} records, up to event {tip.events:,}"
    if gained := _events_since(connection, tip, years.end(year)):
        count = "1 entry" if len(gained) == 1 else f"{len(gained):,} entries"
        return Proof(
            False,
            f"{held}, but has since gained {count} dated in or before {years.label(year)}, "
            f"starting with event {min(gained):,}. The workbook is out of date, so its figures "
            "were not compared. Close the year and make it again.",
        )

    fresh = Transcript()
    sections = write_snapshot(
        book,
        connection,
        year,
        fresh,
        sees_debits=workbook.has_debits,
        chart_version=workbook.chart_version,
        as_first_format=workbook.is_first_format,
    )
    ours = fresh.tabs()
    first = None
    # Details come first: a changed row is the cause, and the totals that follow it are effects.
    for title in sorted(ours, key=lambda title: (title not in sections, title == cover.COVER)):
        for found in _differences(workbook.tabs.get(title), ours[title], sections.get(title)):
            if not found.uncalculated:
                return Proof(False, f"{held}, but {found.words}")
            first = first or found
    if first:
        return Proof(False, f"{held}, but {first.words}")
    added = [quoted(title) for title in workbook.tabs if title not in ours]
    notes = [f"Not from duesbook, and not checked: {listed(added)}."] if added else []
    return Proof(True, f"{held}, and every figure for {years.label(year)} is the book's.", notes)


def _hash_at(connection: sa.Connection, number: int) -> str | None:
    if number > chain_tip(connection).events:
        return None
    events = schema.events.c
    return connection.scalar(sa.select(events.EventHash).where(events.EventID == number)) or GENESIS


def _events_since(connection: sa.Connection, tip: Tip, last_day: date) -> set[int]:
    found: set[int] = set()
    for day in schema.COUNTED_FROM:
        number = day.table.c.EventID
        found.update(
            connection.scalars(sa.select(number).where(number > tip.events, day <= last_day))
        )
    return found


def _differences(theirs: Tab | None, ours: Tab, section: Section | None) -> Iterator[_Difference]:
    if theirs is None or theirs.hidden:
        yield _Difference(f"the tab {ours.name} is missing or hidden.")
        return
    found, expected = dict(_keys(theirs, section)), dict(_keys(ours, section))
    extra, missing = _unmatched(found, expected), _unmatched(expected, found)
    if len(found) > len(expected):
        # Rows that only wait for their formulas' values are not what was added or taken away.
        extra.sort(key=lambda row: _UNSAVED in theirs.rows[row])
        yield _Difference(f"{ours.name} row {extra[0] + 1} is not in the book.")
    elif len(found) < len(expected):
        cells = ", ".join(_shown(cell) for cell in ours.rows[missing[0]] if cell is not None)
        yield _Difference(f"{ours.name} lacks a row that the book has: {cells}.")
    else:
        for row, other in zip(extra, missing, strict=True):
            for at, (has, should) in enumerate(zip_longest(found[row], expected[other])):
                if has != should:
                    place = f"{ours.name}!{column_letters(at)}{row + 1}"
                    if _UNSAVED in theirs.rows[row][at : at + 1]:
                        advice = "Recalculate the workbook and save it."
                        yield _Difference(f"{place} has no saved value. {advice}", True)
                    else:
                        yield _Difference(
                            f"{place} is {_shown(has)} where the book has {_shown(should)}."
                        )


def _keys(tab: Tab, section: Section | None) -> Iterator[tuple[int, tuple[Cell, ...]]]:
    """Each row that the book answers for, by its index, with what may differ blanked."""
    titles = [column.title for column in section.report.columns] if section else []
    reworded = (NAME.title, *section.reworded) if section else ()
    free = [at for at, title in enumerate(titles) if title in reworded]
    plain = cache(_plain)
    for index, row in enumerate(tab.rows):
        cells = [cell if type(cell) in _ALREADY_PLAIN else plain(cell) for cell in row]
        if not cells or (tab.name == cover.COVER and cells[0] in _OF_THE_DAY):
            continue
        if section and index > HEADER_ROW:
            if section.editable and _is_editable(section, dict(zip_longest(titles, cells))):
                continue
            for at in free:
                if at < len(cells):
                    cells[at] = None
        while cells and cells[-1] is None:
            cells.pop()
        yield index, tuple(cells)


def _is_editable(section: Section, row: dict[str, Cell]) -> bool:
    """An empty tab's one line counts, since editable rows alone may come to replace it."""
    if any(isinstance(cell, Decimal) for cell in row.values()):
        return False
    return NOTHING in row.values() or bool(section.editable and section.editable(row))


def _unmatched(
    rows: Mapping[int, Sequence[Cell]], others: Mapping[int, Sequence[Cell]]
) -> list[int]:
    """Rows that stand in the same place are paired first, so that a twin is never blamed."""
    left = Counter(cells for index, cells in others.items() if rows.get(index) != cells)
    found = []
    for index, cells in rows.items():
        if others.get(index) != cells:
            left[cells] -= 1
            if left[cells] < 0:
                found.append(index)
    return found


def _plain(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return " ".join(cell.split()) or None  # programs differ over line breaks
    if isinstance(cell, Formatted):
        return cell.number
    if isinstance(cell, Broken):
        return cell.error or Decimal(0)
    return cell


def _shown(cell: Cell) -> str:
    match _plain(cell):
        case None:
            return "blank"
        case Decimal() as number:
            return f"{number:f}"
        case date() as day:
            return spoken_date(day)
        case other:
            return quoted(str(other))
