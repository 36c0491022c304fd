"""The rows of rates and subscriptions."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from duesbook_ledger.core.values.amounts import Percent
from duesbook_ledger.core.values.roles import Role
from duesbook_ledger.core.values.rows import Row


@dataclass(slots=True, kw_only=True)
class RateRow(Row):
    sheet = "Rates"
    role = Role.FINANCE

    membership_type: str
    year: int
    annual_fee: Decimal
    currency: str | None = None
    household: bool | None = None
    up_to_age: int | None = None
    then_type: str | None = None
    cleared: frozenset[str] = frozenset()


@dataclass(slots=True, kw_only=True)
class RateCorrectionRow(Row):
    sheet = "Rate Corrections"
    role = Role.FINANCE

    membership_type: str
    year: int
    annual_fee: Decimal
    reason: str
    currency: str | None = None
    adjust_subscriptions: bool = False


@dataclass(slots=True, kw_only=True)
class SubscriptionRow(Row):
    sheet = "Subscriptions"
    role = Role.SECRETARY

    member_no: str
    year: int
    membership_type: str | None = None
    start: date | None = None
    end: date | None = None
    discount: Decimal | Percent | None = None
    one_off_discount: bool = False
    due_date: date | None = None
    instalments: int | None = None
    currency: str | None = None  # set only by a sign on the discount


@dataclass(slots=True, kw_only=True)
class PlanRow(Row):
    sheet = "Plans"
    role = Role.SECRETARY

    member_no: str
    start: date
    pay_every: int | None = None
    method: str | None = None
    instalments: int | None = None
    stopped: bool = False
    withdrawn: bool = False
