"""Rows reduced to whole numbers and text: the form that is hashed, and that SQLite stores."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.journal.hashing import CanonicalRow
from duesbook_ledger.store.columns import Instant, Money, instant_text, scaled

_CONVERTERS: dict[type[Any], Callable[[Any], int | str]] = {
    Money: scaled,
    Instant: instant_text,
    sa.Date: date.isoformat,
    sa.Boolean: int,
}


def canonical(table: sa.Table, rows: Sequence[Sequence[Any]]) -> list[CanonicalRow]:
    """Convert whole rows of a table, a column at a time and each distinct value once."""
    if not rows:
        return []
    converted: list[Iterable[Any]] = []
    for column, values in zip(table.columns, zip(*rows, strict=True), strict=True):
        if convert := _CONVERTERS.get(type(column.type)):
            forms = {value: convert(value) for value in set(values) if value is not None}
            converted.append(map(forms.get, values))
        else:
            converted.append(values)
    return list(zip(*converted, strict=True))
