"""A Members tab's other columns, which the register keeps as the club's own.

It leaves out what would go stale beside the book's own figures, and what a ledger has no business
holding: bank and card details, passwords and identity numbers.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from duesbook_ledger.core.sheets.columns import SHARED
from duesbook_ledger.core.sheets.declaring import Column, Kind
from duesbook_ledger.core.sheets.everyday import MEMBERS
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.settings import Settings
from duesbook_ledger.core.values.text import key, shortened
from duesbook_workbooks.cells import Cell, Formatted, as_text
from duesbook_workbooks.headers import parse_header
from duesbook_workbooks.number_formats import meaning
from duesbook_workbooks.reading.columns import CLEARED, read_column
from duesbook_workbooks.reading.dates import is_month

_TEXT = Column("", "", Kind.TEXT, "", max_length=limits.NOTES_LENGTH, clearable=True)
_HEADER_LENGTH = limits.CODE_LENGTH - 2  # the change log puts it in quotes
_DECLARED = frozenset(parse_header(each.title).key for each in (*MEMBERS.columns, *SHARED))

_SECRET_HEADER = re.compile(
    r"\b(iban|bic|swift|bank|sort ?code|routing|bsb|acc(oun)?t?|a c|mandate|cvv|cvc|pin|ssn|ni|nino"
    r"|password|passport|national insurance|social security|(?<!membership )card)\b"
)
_SECRET_CELL = re.compile(
    r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){3,7}|(?<![\d+])[3-6]\d{3}(?:[ -]?\d){11,12}(?!\d)"
    r"|(?<![\d-])\d\d-\d\d-\d\d\D{1,12}\d{8}\b"
)
_MONEY_HEADER = re.compile(
    r"\b(ow(es?|ed|ing)|balance|(un)?paid|due|fees?|amount|arrears|subs|dues|total|credit|debit"
    r"|outstanding|overdue|payments?|install?ments?|discount|currency|price|q[1-4])\b"
)
_PASSING_HEADER = re.compile(r"ignored .*|age|timestamp|[\d ]*")


class OwnColumns(NamedTuple):
    values: list[dict[str, str | None] | None]  # for each row
    kept: list[str]
    secret: list[str]


def read_own_columns(
    header: Sequence[Cell], unused: Sequence[str], body: Sequence[Sequence[Cell]], book: Settings
) -> OwnColumns:
    rows: list[dict[str, str | None]] = [{} for _ in body]
    kept: dict[str, str] = {}  # by key
    secret: list[str] = []
    wanted = set(unused)
    for at, cell in enumerate(header):
        if not isinstance(cell, str) or cell.strip() not in wanted:
            continue
        title = shortened(" ".join(as_text(cell).split()), _HEADER_LENGTH)
        words = " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", cell).lower()))
        cells = [row[at] if at < len(row) else None for row in body]
        if _SECRET_HEADER.search(words) or any(_SECRET_CELL.search(as_text(c)) for c in set(cells)):
            secret.append(cell.strip())
        elif key(title) not in kept and len(kept) < limits.MAX_OWN_COLUMNS:
            if _goes_stale(cell, words, cells):
                continue
            values = read_column(_TEXT, cell, cells, book, from_1904=False).values
            if not all(
                value is None or value is CLEARED or isinstance(value, str) for value in values
            ):
                continue  # with errors among them, it is a column of formulas
            kept[key(title)] = cell.strip()
            for row, value in zip(rows, values, strict=True):
                if value is not None:
                    row[title] = value if isinstance(value, str) else None
    return OwnColumns([row or None for row in rows], list(kept.values()), secret)


def _goes_stale(header: str, words: str, cells: Sequence[Cell]) -> bool:
    """Money, a month's column, an age, or a second column under one of the sheet's own titles."""
    parsed, unnumbered = parse_header(header), re.sub(r"[\d ]", "", words)
    return bool(
        parsed.unit
        or parsed.key in _DECLARED
        or "duesbook" in words
        or is_month(unnumbered)
        or _MONEY_HEADER.search(words)
        or _PASSING_HEADER.fullmatch(words)
        or any(isinstance(cell, Formatted) and meaning(cell.format).sign for cell in cells)
    )
