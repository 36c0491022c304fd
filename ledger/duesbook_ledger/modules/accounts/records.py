"""The rows that the accounts store."""

from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple


class Voucher(NamedTuple):
    """Money moved between two accounts. Its event may have several, as a journal does."""

    id: int
    event_id: int
    day: date
    amount: Decimal  # nothing, only for an opening balance that the book had already
    currency: str
    from_account: str
    to_account: str
    from_fund: str | None = None
    to_fund: str | None = None
    member_id: int | None = None  # whose claim it is
    party: str | None = None
    reference: str | None = None
    reference_key: str | None = None  # by which Corrections finds it. An opening's is its account
    cost_centre: str | None = None


class BudgetLine(NamedTuple):
    """The latest for a year and an account stands."""

    id: int
    year: int
    account: str
    amount: Decimal
    changed_at: datetime
    changed_by: str
