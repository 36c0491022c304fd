"""A tab's cells as they were found, before anyone has decided what they mean.

Files, the API and Excel all deliver this form. It holds no floats.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from duesbook_ledger.core.values.text import spoken_date

# What 24:00 comes out as, in Excel's two date systems, where its format passes for a date's.
SERIAL_ONE = frozenset({date(1899, 12, 31), date(1900, 1, 1), date(1904, 1, 2)})


@dataclass(frozen=True, slots=True)
class Formatted:
    """A number whose Excel format changes its meaning: `0%`, `00000`, a currency sign."""

    number: Decimal
    format: str


@dataclass(frozen=True, slots=True)
class Broken:
    """A cell with no value to read."""

    error: str | None  # such as `#N/A`; None for a formula that was never calculated


class Block(NamedTuple):
    """A rectangle of cells. Rows and columns count from 0, and both ends are inside it."""

    top: int
    left: int
    bottom: int
    right: int


Cell = str | Decimal | date | bool | Formatted | Broken | None


@dataclass(frozen=True, slots=True)
class Tab:
    name: str | None  # None for a CSV file, which goes by the name of the sheet it is read as
    rows: Sequence[Sequence[Cell]]  # the first is row 1; they may differ in length
    sheet: str | None = None  # which sheet to read it as, where the sender has said
    hidden: bool = False  # a hidden tab is named to the sender, and not read
    dates_from_1904: bool = False  # where the workbook's date serials start
    merged: Sequence[Block] = ()
    grid_year: int | None = None  # says that its columns of months are payments for this year
    ignored: bool = False  # the book has been told that it is none of its sheets
    cut_line: Sequence[Cell] = ()  # a line after the rows that has no ending, and is never posted


def is_blank(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def day_zero(from_1904: bool) -> date:
    """What a workbook's date serials count from."""
    return date(1904, 1, 1) if from_1904 else date(1899, 12, 30)


def clock_text(elapsed: timedelta) -> str:
    """The cell for one of Excel's times or durations, to the second: `18:30:00`, `24:00:00`."""
    seconds = round(elapsed.total_seconds())
    minutes, second = divmod(abs(seconds), 60)
    return f"{'-' if seconds < 0 else ''}{minutes // 60:02}:{minutes % 60:02}:{second:02}"


def as_text(cell: Cell) -> str:
    """A cell as it was typed, on one line and with nothing unprintable."""
    if isinstance(cell, Formatted):
        cell = cell.number
    elif isinstance(cell, Broken):
        cell = cell.error
    text = spoken_date(cell) if isinstance(cell, date) else "" if cell is None else str(cell)
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text.strip())


def quoted(cell: Cell) -> str:
    """A cell or a name as a message shows it: short, in quotes, and harmless to a terminal."""
    if isinstance(cell, Formatted):
        cell = cell.number
    text = spoken_date(cell) if isinstance(cell, date) else str(cell).strip()
    if len(text) > 60:
        text = text[:57] + "..."
    return '"' + "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text) + '"'


def column_letters(index: int) -> str:
    """`A` for 0, `AA` for 26."""
    before, last = divmod(index, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)
