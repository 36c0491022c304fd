"""What a treasurer types."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from duesbook_ledger.core.values.chart_records import AccountType
from duesbook_ledger.core.values.roles import Role
from duesbook_ledger.core.values.rows import Row


@dataclass(slots=True, kw_only=True)
class AccountRow(Row):
    sheet = "Accounts"
    role = Role.FINANCE

    account: str
    type: AccountType
    code: str | None = None
    opening_balance: Decimal | None = None
    opening_date: date | None = None
    account_number: str | None = None
    currency: str | None = None
    methods: str | None = None
    uncleared: str | None = None
    new_name: str | None = None
    retired: bool | None = None
    cleared: frozenset[str] = frozenset()  # the fields to erase, since a blank erases nothing


@dataclass(slots=True, kw_only=True)
class FundRow(Row):
    sheet = "Funds"
    role = Role.FINANCE

    fund: str
    restricted: bool | None = None
    opening_balance: Decimal | None = None
    opening_date: date | None = None
    new_name: str | None = None
    retired: bool | None = None


@dataclass(slots=True, kw_only=True)
class CategorisedRow(Row):
    role = Role.FINANCE

    day: date
    amount: Decimal  # a refund is below zero
    category: str
    reference: str | None = None
    description: str | None = None
    fund: str | None = None
    cost_centre: str | None = None
    currency: str | None = None


@dataclass(slots=True, kw_only=True)
class ExpenseRow(CategorisedRow):
    sheet = "Expenses"
    member_fields = ("claimed_by",)

    payee: str | None = None
    paid_from: str | None = None
    claimed_by: str | None = None


@dataclass(slots=True, kw_only=True)
class IncomeRow(CategorisedRow):
    sheet = "Other Income"

    payer: str | None = None
    paid_into: str | None = None


@dataclass(slots=True, kw_only=True)
class TransferRow(Row):
    sheet = "Transfers"
    role = Role.FINANCE
    member_fields = ("paid_to",)

    day: date
    amount: Decimal
    paid_from: str
    paid_to: str
    reference: str | None = None
    currency: str | None = None


@dataclass(slots=True, kw_only=True)
class CashBookRow(Row):
    sheet = "Cash Book"
    role = Role.FINANCE

    day: date
    category: str
    money_in: Decimal | None = None
    money_out: Decimal | None = None
    party: str | None = None
    account: str | None = None
    reference: str | None = None
    description: str | None = None
    fund: str | None = None
    cost_centre: str | None = None
    currency: str | None = None


@dataclass(slots=True, kw_only=True)
class JournalRow(Row):
    sheet = "Journals"
    role = Role.FINANCE

    journal_no: str
    day: date
    account: str
    debit: Decimal | None = None
    credit: Decimal | None = None
    description: str | None = None
    fund: str | None = None
    currency: str | None = None

    @property
    def amount(self) -> Decimal | None:
        """What the control total counts."""
        return self.debit


@dataclass(slots=True, kw_only=True)
class BudgetRow(Row):
    sheet = "Budget"
    role = Role.FINANCE

    year: int
    category: str
    planned: Decimal  # no money moves, so it is in no control total
