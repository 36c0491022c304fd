"""A subscription that stops before its year does, and the part of its fee that goes unused."""

from datetime import date
from decimal import Decimal
from fractions import Fraction

from duesbook_ledger.core.receivables.accounts import Accounts
from duesbook_ledger.core.receivables.cuts import plan_cut
from duesbook_ledger.core.receivables.positions import ChargePosition
from duesbook_ledger.core.values.money import ZERO, round_half_up
from duesbook_ledger.core.values.plan_records import SubscriptionEnd
from duesbook_ledger.core.values.records import (
    AdjustmentKind,
    Credit,
    CreditKind,
    OpeningBalance,
    Rate,
    Subscription,
)
from duesbook_ledger.modules.membership import pricing

FEE_CHANGES = (AdjustmentKind.WAIVER, AdjustmentKind.INCREASE, AdjustmentKind.REPRICING)


def last_day(charge_id: int, accounts: Accounts) -> date | None:
    """If that is before the year's."""
    return min(
        (each.last_day for each in accounts.falling_due.ends.get(charge_id, ())), default=None
    )


def record(charge_id: int, last: date, accounts: Accounts) -> None:
    batch = accounts.batch
    batch.add(
        end := SubscriptionEnd(batch.number(SubscriptionEnd), batch.event_id, charge_id, last)
    )
    accounts.falling_due.ends[charge_id].append(end)


def credit_unused(
    owed: ChargePosition, billed: Subscription, unused: Fraction, day: date, accounts: Accounts
) -> Decimal:
    """Of its fee, for that much of the year, from `day`. Give what that adds to any earlier."""
    fee = billed.amount_due + owed.adjusted_by(*FEE_CHANGES)
    span = billed.start, accounts.falling_due.billed_to(billed)
    amount = pricing.unused_part(fee, owed.charge.currency, span, unused, accounts.batch.settings)
    amount += owed.adjusted_by(AdjustmentKind.UNUSED) - owed.written_off  # both are gone already
    _cut(owed, amount, day, accounts)
    return max(amount, ZERO)


def brought_forward(opening: OpeningBalance, accounts: Accounts) -> ChargePosition:
    charges = accounts.of(opening.member_id).charges
    return next(each for each in charges if each.charge.event_id == opening.event_id)


def credit_brought_in(
    opening: OpeningBalance, rate: Rate, unused: Fraction, day: date, accounts: Accounts
) -> Decimal:
    """The book has only what was owing of that fee, so any more than that becomes credit."""
    owed, batch = brought_forward(opening, accounts), accounts.batch
    if accounts.falling_due.ends.get(owed.charge.id):
        return ZERO
    amount = round_half_up(Fraction(rate.annual_fee) * unused, rate.currency) - owed.written_off
    _cut(owed, off := min(amount, owed.left + owed.allocated), day, accounts)
    if (rest := amount - max(off, ZERO)) > 0:
        about = opening.member_id, CreditKind.OPENING.value, None, max(day, opening.day)
        credit = Credit(batch.number(Credit), batch.event_id, *about, rest, rate.currency, None)
        accounts.add_credit(credit, None)
    return max(amount, ZERO)


def _cut(owed: ChargePosition, amount: Decimal, day: date, accounts: Accounts) -> None:
    if amount > 0:
        cut = plan_cut(owed, amount)
        accounts.cut(cut, AdjustmentKind.UNUSED, max(day, cut.earliest_day))
