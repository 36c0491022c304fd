"""For each sheet whose rows become events: when it is applied, how, and how it is known again."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import IntEnum
from typing import Any

from duesbook_ledger import limits, rows
from duesbook_ledger.amounts import check_amount
from duesbook_ledger.journal.draft import Draft
from duesbook_ledger.membership.register import Register
from duesbook_ledger.membership.subscriptions import Subscriptions
from duesbook_ledger.receivables import corrections, openings, payments, sundries
from duesbook_ledger.receivables.accounts import Accounts
from duesbook_ledger.receivables.methods import Methods
from duesbook_ledger.records import Member
from duesbook_ledger.results import Outcome, Status

Dated = tuple[date, Decimal | None]


@dataclass(frozen=True, slots=True)
class Desk:
    """What the rules have to hand during one post."""

    register: Register
    accounts: Accounts
    subscriptions: Subscriptions
    methods: Methods
    openings: openings.Openings


class Stage(IntEnum):
    OPENING = 1
    CHARGES = 2
    MONEY = 3


@dataclass(frozen=True, slots=True)
class Rule:
    sheet: str  # under which its rows are remembered
    stage: Stage
    check: Callable[[Any, Draft], Dated]  # judges the row alone, and gives its date and amount
    apply: Callable[[Any, Member, Desk], Outcome]
    by_content: bool = True  # False where a row is known by its Row ID, or its member and year
    after_others: bool = False  # of the same stage and date


def _dated_by(check: Callable[[Any, Draft], None]) -> Callable[[Any, Draft], Dated]:
    def checked(row: Any, draft: Draft) -> Dated:
        check(row, draft)
        return row.day, row.amount

    return checked


def _check_subscription(row: rows.SubscriptionRow, draft: Draft) -> Dated:
    if isinstance(row.discount, Decimal) and abs(row.discount) > limits.MAX_AMOUNT:
        check_amount("Discount", row.discount, row.currency or draft.settings.currency)
    return row.start or draft.years.start(row.year), None


def _pay(row: rows.PaymentRow, member: Member, desk: Desk) -> Outcome:
    desk.accounts.draft.authorise(row)
    message = payments.receive(row, member, desk.accounts, desk.methods, desk.openings)
    return Outcome(Status.POSTED, message)


def _correct(row: rows.CorrectionRow, member: Member, desk: Desk) -> Outcome:
    desk.accounts.draft.authorise(row)
    to_member = desk.register.member(row.to_member) if row.to_member else member
    request = corrections.Request(row, member, to_member, desk.accounts)
    return Outcome(Status.POSTED, corrections.correct(request))


# A donation is remembered with the payments, so a row moved between the two tabs isn't doubled.
_PAYMENT = Rule(rows.PaymentRow.sheet, Stage.MONEY, _dated_by(payments.check_payment), _pay)

RULES: dict[type[rows.Row], Rule] = {
    rows.OpeningBalanceRow: Rule(
        rows.OpeningBalanceRow.sheet,
        Stage.OPENING,
        _dated_by(openings.check_opening),
        lambda row, member, desk: desk.openings.post(row, member),
        by_content=False,
    ),
    rows.SubscriptionRow: Rule(
        rows.SubscriptionRow.sheet,
        Stage.CHARGES,
        _check_subscription,
        lambda row, _member, desk: desk.subscriptions.post(row),
        by_content=False,
    ),
    rows.ChargeRow: Rule(
        rows.ChargeRow.sheet,
        Stage.CHARGES,
        _dated_by(sundries.check_charge),
        lambda row, member, desk: sundries.post_charge(row, member, desk.accounts),
    ),
    rows.PaymentRow: _PAYMENT,
    rows.DonationRow: _PAYMENT,
    rows.ProviderFeeRow: Rule(
        rows.ProviderFeeRow.sheet,
        Stage.MONEY,
        _dated_by(payments.check_payment),
        lambda row, member, desk: payments.book_fee(row, member, desk.accounts.draft),
        by_content=False,
        after_others=True,
    ),
    rows.CorrectionRow: Rule(
        rows.CorrectionRow.sheet,
        Stage.MONEY,
        _dated_by(lambda row, draft: corrections.check_correction(row, draft.settings.currency)),
        _correct,
        after_others=True,
    ),
}
