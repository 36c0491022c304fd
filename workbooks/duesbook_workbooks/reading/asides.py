"""Rows among the records that are not records: totals, headings and remarks.

Passing over a real payment would lose money, so each test here asks for more than a likeness.
"""

import re
from collections.abc import Sequence

from duesbook_workbooks.cells import Cell, is_blank
from duesbook_workbooks.headers import candidates
from duesbook_workbooks.layout import Layout, heads_another_table
from duesbook_workbooks.reading.dates import is_month
from duesbook_workbooks.sheets import SHEETS, Kind

_TOTAL = re.compile(r"(sub|grand)?totals?|sum|summe|totaal|gesamt")
_QUALIFIERS = frozenset(
    {"grand", "sub", "running", "for", "of", "the", "to", "in", "date", "all", "year", "month"}
    | {"week", "q", "paid", "received", "amount", "payments", "receipts", "members", "banked"}
)
_LONGEST_LABEL = 80


def _words(cell: Cell) -> list[str]:
    if not isinstance(cell, str) or len(cell) > _LONGEST_LABEL:
        return []
    return re.findall(r"[^\W\d_]+", cell.casefold())


def says_only_total(cell: Cell) -> bool:
    """True for `Total:` and `Subtotal for May 2025`, and not for `Total Fitness`."""
    rest = [word for word in _words(cell) if word not in _QUALIFIERS and not is_month(word)]
    return len(rest) == 1 and bool(_TOTAL.fullmatch(rest[0])) and not _is_code(cell)


def _is_code(cell: Cell) -> bool:
    return bool(re.search(r"[^\W\d_]{3}[-_]?\d", str(cell)))  # SUM001 is Mr Summers


def _is_label(cell: Cell) -> bool:
    """Excel's own subtotals are labelled with their group: `M001 Total`."""
    return says_only_total(cell) or _words(cell)[1:][-1:] in (["total"], ["subtotal"])


def is_labelled_total(row: Sequence[Cell], layout: Layout) -> bool:
    """The row has a label, and nothing that says whose record it would be, or of when."""
    identifying = [
        row[index]
        for column, index in layout.columns.items()
        if column.required and column.kind is not Kind.MONEY and index < len(row)
    ]
    return any(map(_is_label, row)) and all(is_blank(c) or _is_label(c) for c in identifying)


def lone_heading(row: Sequence[Cell], layout: Layout) -> str | None:
    """The text of a row that holds nothing but a month, a heading or a sentence."""
    filled = [(index, cell) for index, cell in enumerate(row) if not is_blank(cell)]
    if len(filled) != 1 or not isinstance(text := filled[0][1], str):
        return None
    if heads_another_table(text):
        return text
    column = next((c for c, index in layout.columns.items() if index == filled[0][0]), None)
    if (column and column.kind is Kind.TEXT) or re.search(r"\d[.,]\d\d(?![.\d])", text):
        return None  # a name without its number, or a payment typed into one cell
    words = re.findall(r"(?<!\S)[^\W\d_]{2,}", text)
    is_period = len(words) == 1 and is_month(words[0]) and text[0].isalpha() and not _is_code(text)
    return text if is_period or len(words) > 1 else None


def repeats_header(row: Sequence[Cell], layout: Layout) -> bool:
    found = candidates(layout.sheet, row)
    own = {column: index for column, index in layout.columns.items() if column in found}
    return (
        all(column in found for column in layout.sheet.columns if column.required)
        and own.keys() == found.keys()
        and all(index in (place for _, place in found[column]) for column, index in own.items())
        and all(
            is_blank(row[i]) for c, i in layout.columns.items() if c not in own and i < len(row)
        )
    )


def is_header(row: Sequence[Cell]) -> bool:
    for sheet in SHEETS:
        found = candidates(sheet, row)
        if len(found) > 1 and all(column in found for column in sheet.columns if column.required):
            return True
    return False
