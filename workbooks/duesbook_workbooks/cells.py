"""A tab's cells as they were found, before anyone has decided what they mean.

Files, the API and Excel all deliver this form. It holds no floats.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal


@dataclass(frozen=True, slots=True)
class Formatted:
    """A number whose Excel format changes its meaning: `0%`, `00000`, a currency sign."""

    number: Decimal
    format: str


@dataclass(frozen=True, slots=True)
class Broken:
    """A cell with no value to read."""

    error: str | None  # such as `#N/A`; None for a formula that was never calculated


Cell = str | Decimal | date | bool | Formatted | Broken | None


@dataclass(frozen=True, slots=True)
class Tab:
    name: str | None  # None for a CSV file, which goes by the name of the sheet it is read as
    rows: Sequence[Sequence[Cell]]  # the first is row 1; they may differ in length
    sheet: str | None = None  # which sheet to read it as, where the sender has said
