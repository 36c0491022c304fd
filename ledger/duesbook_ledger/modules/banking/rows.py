"""The row on which a person decides a bank line."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from duesbook_ledger.core.values.roles import Role
from duesbook_ledger.core.values.rows import Row


@dataclass(slots=True, kw_only=True)
class BankDecisionRow(Row):
    sheet = "Bank Lines"
    role = Role.SECRETARY

    line: int
    day: date  # with the amount, it shows that the number is of this book's line
    amount: Decimal
    members: str | None = None
    category: str | None = None
    fund: str | None = None
    cost_centre: str | None = None
    link_to: str | None = None
    reverse: str | None = None
    set_aside: str | None = None
    always: str | None = None
    remember: bool | None = None
    undo: str | None = None  # why
    standing: str | None = None  # the line's, when the sheet or the form was made
    currency: str | None = None
