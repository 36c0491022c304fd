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
from duesbook_ledger.leasing import actions, meters
from duesbook_ledger.leasing.billing import Billing
from duesbook_ledger.leasing.changes import bill_sundry
from duesbook_ledger.leasing.estate import Estate
from duesbook_ledger.leasing.naming import what_it_names
from duesbook_ledger.leasing.rows import LeaseActionRow, ReadingRow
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
    estate: Estate


class Stage(IntEnum):
    OPENING = 1
    CHARGES = 2
    MONEY = 3


class Turn(IntEnum):
    """The order among rows of one stage and date. Within a turn, rows go as they were typed."""

    LEASE_STEP = 1
    READING = 2
    USUAL = 3
    AFTER_MONEY = 4
    LATE_LEASE_STEP = 5


def _named_member(row: Any, register: Register, _estate: Estate) -> Member:
    return register.member(row.member_no)


def _tenant(row: Any, register: Register, estate: Estate) -> Member:
    households = register.households
    return households.members[households.person(estate.tenant_id(row.lease_no))]


@dataclass(frozen=True, slots=True)
class Rule:
    sheet: str  # under which its rows are remembered
    stage: Stage
    check: Callable[[Any, Draft], Dated]  # judges the row alone, and gives its date and amount
    apply: Callable[[Any, Member, Desk], Outcome]
    by_content: bool = True  # False where a row is known by its Row ID, or its member and year
    turn: Turn = Turn.USUAL
    member: Callable[[Any, Register, Estate], Member] = _named_member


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
    naming = what_it_names(row, member, desk.estate, desk.accounts)
    message = payments.receive(row, naming, member, desk.accounts, desk.methods, desk.openings)
    return Outcome(Status.POSTED, message)


def _charge(row: rows.ChargeRow, member: Member, desk: Desk) -> Outcome:
    if row.lease_no:
        return bill_sundry(
            row, Billing(desk.estate.tenancy(row.lease_no), desk.estate, desk.accounts)
        )
    return sundries.post_charge(row, member, desk.accounts)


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
        _charge,
    ),
    rows.PaymentRow: _PAYMENT,
    rows.DonationRow: _PAYMENT,
    rows.ProviderFeeRow: Rule(
        rows.ProviderFeeRow.sheet,
        Stage.MONEY,
        _dated_by(payments.check_payment),
        lambda row, member, desk: payments.book_fee(row, member, desk.accounts.draft),
        by_content=False,
        turn=Turn.AFTER_MONEY,
    ),
    rows.CorrectionRow: Rule(
        rows.CorrectionRow.sheet,
        Stage.MONEY,
        _dated_by(lambda row, draft: corrections.check_correction(row, draft.settings.currency)),
        _correct,
        turn=Turn.AFTER_MONEY,
    ),
    ReadingRow: Rule(
        ReadingRow.sheet,
        Stage.MONEY,
        meters.check_reading,
        lambda row, _member, desk: meters.read(row, desk.estate, desk.accounts),
        turn=Turn.READING,
        member=_tenant,
    ),
    LeaseActionRow: Rule(
        LeaseActionRow.sheet,
        Stage.MONEY,
        _dated_by(actions.check_action),
        lambda row, _member, desk: actions.take(
            row, desk.estate, desk.accounts, desk.methods, desk.openings
        ),
        turn=Turn.LEASE_STEP,
        member=_tenant,
    ),
}
