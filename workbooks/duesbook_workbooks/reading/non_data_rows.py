"""Rows among the records that are not records: headings, remarks and further headers.

Passing over a real payment would lose money, so each test here asks for more than a likeness.
"""

import re
from collections.abc import Sequence

from duesbook_ledger.core.sheets.catalogue import SHEETS
from duesbook_ledger.core.sheets.declaring import Kind
from duesbook_workbooks.cells import Cell, is_blank
from duesbook_workbooks.headers import candidates
from duesbook_workbooks.layout import Layout, heads_another_table
from duesbook_workbooks.reading.dates import is_month

_BALANCE = re.compile(
    r"(?:(?:opening|closing|starting) (?:bank )?balance|(?:bal(?:ance)?\.? )?"
    r"(?:(?:brought|carried) (?:forward|fwd|down)|[bc]/?(?:fwd|f|d)))\b.{0,30}|balance",
    re.IGNORECASE,
)


def is_balance(row: Sequence[Cell], layout: Layout) -> bool:
    """A cash book's balance brought or carried forward. A row with a real category is none."""
    category = next((at for c, at in layout.columns.items() if c.field == "category"), len(row))
    filled = category < len(row) and not is_blank(row[category])
    cells = [row[category]] if filled else row
    return any(isinstance(cell, str) and _BALANCE.fullmatch(cell.strip()) for cell in cells)


def is_code(text: str) -> bool:
    """True for `MAY001` and `SUM-2`, which are members and not a month or a sum."""
    return bool(re.search(r"[^\W\d_]{3}[-_]?\d", text))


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
    is_period = len(words) == 1 and is_month(words[0]) and text[0].isalpha() and not is_code(text)
    return text if is_period or len(words) > 1 else None


def repeats_header(row: Sequence[Cell], layout: Layout) -> bool:
    found = candidates(layout.sheet, row)
    own = {column: index for column, index in layout.columns.items() if column in found}
    return (
        all(column in found for column in layout.columns if column.required)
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
