"""Refunds due: money freed from a bill or an order, and kept for its payer until it is paid out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal

from duesbook_ledger.core.receivables import landing
from duesbook_ledger.core.receivables.accounts import Accounts
from duesbook_ledger.core.receivables.cuts import Cut, plan_refund, take
from duesbook_ledger.core.receivables.positions import CreditPosition, Link, Naming
from duesbook_ledger.core.values.chart_records import AccountVersion
from duesbook_ledger.core.values.money import ZERO, spoken
from duesbook_ledger.core.values.records import AdjustmentKind, Correction
from duesbook_ledger.core.values.refusals import Refusal
from duesbook_ledger.core.values.rows import Action
from duesbook_ledger.core.values.text import spoken_date

Freed = Sequence[tuple[Link, Decimal]]


def keep_for_refund(
    accounts: Accounts, parts: Iterable[Freed], day: date, member_id: int, naming: Naming
) -> None:
    """Any bills that the money may still pay take the parts in this order."""
    cuts = []
    total: defaultdict[CreditPosition, Decimal] = defaultdict(Decimal)
    for freed in parts:
        sums: defaultdict[CreditPosition, Decimal] = defaultdict(Decimal)
        for link, amount in freed:
            sums[link.credit] += amount
            total[link.credit] += amount
        cuts += [Cut(money, amount, ()) for money, amount in sums.items()]
    day = max([day, *(money.first_day_with(amount, day) for money, amount in total.items())])
    for cut in cuts:
        accounts.move(cut, day, member_id, naming._replace(refund_due=True))


def plan_payout(due: Mapping[CreditPosition, Decimal], amount: Decimal, day: date) -> list[Cut]:
    cuts = [plan_refund(money, share, day) for money, share in take(amount, due.items())]
    if (earliest := max(cut.earliest_day for cut in cuts)) > day:
        raise Refusal.CORRECTION_TOO_EARLY.error(
            day=spoken_date(day), earliest=spoken_date(earliest)
        )
    return cuts


def pay_out(
    accounts: Accounts,
    cuts: Sequence[Cut],
    day: date,
    member_id: int,
    currency: str,
    method: str | None,
    returnable: Mapping[int, str] | None = None,
) -> str:
    """It is a refund among the corrections, where a mistaken one can be reversed.

    With no method, what came by one of the `returnable` methods, by number, goes back by that.
    """
    batch, amount = accounts.batch, sum((cut.amount for cut in cuts), ZERO)
    number, action = batch.number(Correction), Action.REFUND.value
    correction = Correction(
        number, batch.event_id, member_id, action, day, amount, currency, None, None
    )
    batch.add(correction)
    accounts.of(member_id).know_correction(correction)
    for cut in cuts:
        assert isinstance(cut.position, CreditPosition)
        paid = cut.position.payment
        came_by = returnable.get(paid.method_id) if returnable and paid else None
        refund(accounts, cut, day, method or came_by)
    return f"Correction C{number}: {spoken(amount, currency)} refunded."


def refund(
    accounts: Accounts,
    cut: Cut,
    day: date,
    method: str | None = None,
    paid_from: AccountVersion | None = None,
) -> None:
    batch, money = accounts.batch, cut.position
    assert isinstance(money, CreditPosition)
    if paid_from:
        account = landing.stored(batch, paid_from)
    else:
        account = landing.of_refund(batch, day, money.credit.currency, money.payment, method)
    accounts.cut(cut, AdjustmentKind.REFUND, day, account)
