"""The stored rows of the chart, and of what ties a bank line to money that is no member's."""

import re
from datetime import date, datetime
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple


class AccountType(StrEnum):
    BANK = "Bank"
    CASH = "Cash"
    PROVIDER = "Provider"
    CARD = "Credit Card"
    ASSET = "Asset"
    LIABILITY = "Liability"
    INCOME = "Income"
    EXPENSE = "Expense"
    # The Accounts sheet takes none of these.
    EQUITY = "Equity"
    FUND = "Fund"
    RESTRICTED_FUND = "Restricted Fund"


class AccountVersion(NamedTuple):
    """An account or a fund, from here on. One that nobody has added or used is numbered 0."""

    id: int
    stored_as: str
    name: str
    type: str | None  # empty once an unused account has been made again as another type
    code: str | None = None
    number: str | None = None  # the bank's
    currency: str | None = None  # if not the book's
    methods: str | None = None  # whose payments land in it, with commas between
    opening_day: date | None = None
    opening_balance: Decimal | None = None  # at the start of that day, on its usual side
    uncleared: str | None = None  # numbers of earlier payments that the bank had yet to see
    retired: bool = False
    changed_at: datetime | None = None
    changed_by: str | None = None

    @property
    def is_owed(self) -> bool:
        """Whether its balance, as people give it, is what the organisation owes."""
        return self.type in (AccountType.LIABILITY, AccountType.CARD)

    @property
    def opening_debit(self) -> Decimal:
        return (self.opening_balance or Decimal(0)) * (-1 if self.is_owed else 1)

    @property
    def uncleared_numbers(self) -> set[int]:
        return set(map(int, re.findall("[0-9]{1,9}", self.uncleared or "")))


class ClearingKind(StrEnum):
    TYPED = "typed"
    PROVISIONAL = "provisional"  # so that the money counts once while a person is asked
    # The line made the event, and takes it back if it is undone.
    DECIDED = "decided"
    BY_RULE = "by rule"
    PAID_IN = "paid in"  # from the account in which its linked payments had landed

    @property
    def is_own(self) -> bool:
        return self not in (ClearingKind.TYPED, ClearingKind.PROVISIONAL)


class Clearing(NamedTuple):
    """A bank line shows an event's money. One that undoes another repeats it, and points at it."""

    id: int
    line_id: int
    event_id: int
    kind: str
    amount: Decimal  # into the line's account
    other_account: str
    made_at: datetime
    undoes_id: int | None = None
