"""The rows that banking stores, beside the core's lines and links, and what it suggests."""

from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple


class BankStatement(NamedTuple):
    id: int
    account: str | None
    currency: str
    first_day: date
    last_day: date
    opening: Decimal | None
    closing: Decimal | None
    source_file: str | None
    imported_at: datetime
    book_account: str | None = None  # as it is stored, once the book has set up its accounts
    provider: str | None = None  # whose file it is, if not a bank's


class BankWithdrawal(NamedTuple):
    """The bank has replaced or deleted a line, which the book may not have been sent yet."""

    id: int
    account: str | None
    bank_id: str


class BankReturn(NamedTuple):
    """A debit shows a reversal or a refund that was typed."""

    id: int
    line_id: int
    correction_id: int


class PayerRule(NamedTuple):
    """Whose money a person has said that a payer's is."""

    id: int
    payer_key: str
    habit_key: str  # the wording and amount
    shares: str  # JSON: [[member's id, amount], ...]
    line_id: int | None = None  # that taught it
    day: date | None = None  # of that line
    after_event_id: int | None = None  # so that a later reversal outweighs it
    insisted: bool | None = None  # Remember said yes
    forgotten_at: datetime | None = None


class SetAsideRule(NamedTuple):
    id: int
    phrase: str
    line_id: int | None = None  # that it was made for


class BankDecision(NamedTuple):
    id: int
    line_id: int | None
    kind: str
    what: str
    reason: str | None
    decided_at: datetime
    decided_by: str
    source_file: str | None


class SuspenseMove(NamedTuple):
    id: int
    event_id: int
    line_id: int
    day: date
    amount: Decimal  # into the bank. The opposite takes it out of suspense again
    currency: str
    account: str | None = None  # if not the main bank account
    is_debit: bool | None = None


class CategoryLesson(NamedTuple):
    """What a person has said that a line was for."""

    id: int
    line_id: int
    wording_key: str  # of all its words but months
    payer_key: str | None  # of its words without their numbers
    amount: Decimal
    account: str | None  # empty for a split, or where a rule's choice was undone
    fund: str | None
    insisted: bool  # Remember said yes
    phrase: str | None  # from Always
    cost_centre: str | None = None


class ClosingReconciliation(NamedTuple):
    """How an account stood when its year was closed."""

    id: int
    close_id: int
    account: str
    currency: str
    statement_day: date
    statement_balance: Decimal
    uncleared_in: Decimal
    uncleared_out: Decimal
    book_balance: Decimal
    undecided: Decimal


class Suggestion(NamedTuple):
    column: str  # of the Bank Lines sheet: Member No, Category, Link To, Reverse or Set Aside
    value: str
    reason: str
    strong: bool = False  # several clues agree, and no other reading comes near
