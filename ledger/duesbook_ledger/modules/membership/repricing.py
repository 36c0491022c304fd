"""Putting right every subscription that was billed from a wrong rate.

Each keeps its snapshot, and gains an adjustment that brings it to what the right rate would have
billed. The adjustment counts from today, and is spread over the subscription's instalments.
"""

from decimal import Decimal

from duesbook_ledger.core.receivables import instalments
from duesbook_ledger.core.receivables.accounts import Accounts
from duesbook_ledger.core.receivables.cuts import plan_cut
from duesbook_ledger.core.receivables.positions import ChargePosition
from duesbook_ledger.core.values.money import ZERO, spoken
from duesbook_ledger.core.values.records import AdjustmentKind, Rate, Subscription
from duesbook_ledger.core.values.text import listed
from duesbook_ledger.modules.membership import endings, pricing
from duesbook_ledger.modules.membership.events import MembershipEvent
from duesbook_ledger.modules.membership.rows import RateCorrectionRow
from duesbook_ledger.modules.membership.subscriptions import discount_of

_MOST_NAMED = 3


def reprice(row: RateCorrectionRow, rate: Rate, accounts: Accounts) -> tuple[str, list[str]]:
    """Give a sentence for the row, and a line for each different change that was made."""
    changes: dict[tuple[Decimal, Decimal], list[str]] = {}
    for owed in accounts.charges():
        billed = owed.subscription
        if billed and billed.rate_id == rate.id and not billed.covered_by_id:
            before = owed.left + owed.allocated
            _reprice(row, rate, owed, billed, accounts)
            if (after := owed.left + owed.allocated) != before:
                member = accounts.households.members[billed.member_id]
                changes.setdefault((before, after), []).append(member.member_no)

    lines = []
    for (before, after), who in changes.items():
        more = [f"{len(who) - _MOST_NAMED:,} more"] if len(who) > _MOST_NAMED else []
        lines.append(
            f"{row.tab} row {row.number}: from {spoken(before, rate.currency)} to "
            f"{spoken(after, rate.currency)} for {listed([*who[:_MOST_NAMED], *more])}."
        )
    count = sum(map(len, changes.values()))
    total = sum(((after - before) * len(who) for (before, after), who in changes.items()), ZERO)
    return f"Subscriptions adjusted: {count:,}, by {spoken(total, rate.currency)} in all.", lines


def _reprice(
    row: RateCorrectionRow,
    rate: Rate,
    owed: ChargePosition,
    billed: Subscription,
    accounts: Accounts,
) -> None:
    batch, settings = accounts.batch, accounts.batch.settings
    discount, last = discount_of(billed), accounts.falling_due.billed_to(billed)
    if isinstance(discount, Decimal):  # it may be more than the right fee
        discount = min(discount, pricing.amount_due(rate, billed.start, None, settings, last))
    was = billed.amount_due + owed.adjusted_by(AdjustmentKind.REPRICING)
    right = pricing.amount_due(rate, billed.start, discount, settings, last)

    # Where it ended early, its unused part was credited at the wrong rate too.
    unused = ZERO
    later = (each.subscription for each in accounts.of(billed.member_id).charges)
    starts = [s.start for s in later if s and s.year == billed.year and s.start > billed.start]
    parts = [pricing.part_of_year(each, settings) for each in starts]
    if part := max(
        [*parts, pricing.part_after(endings.last_day(billed.charge_id, accounts), settings)]
    ):
        old, new = (
            pricing.unused_part(fee, rate.currency, (billed.start, last), part, settings)
            for fee in (was, right)
        )
        unused = min(old - new, -owed.adjusted_by(AdjustmentKind.UNUSED))
    net = max(right - was + unused, -(owed.left + owed.allocated))  # less may be left after waivers
    if not net:
        return

    cut = plan_cut(owed, max(-net, ZERO))
    day = max(batch.today, cut.earliest_day, owed.last_adjusted(AdjustmentKind.UNUSED))
    batch.begin_event(MembershipEvent.REPRICING, day, row, row.reason)
    accounts.release(cut, day)
    change = net - unused
    months = instalments.months_billed(billed.start, last, settings)
    plan = instalments.plan(abs(change), rate.currency, billed.instalments, billed.due_date, months)
    for due_date, share in plan:
        if share:
            accounts.adjust(owed, AdjustmentKind.REPRICING, day, share.copy_sign(change), due_date)
    if unused:
        accounts.adjust(owed, AdjustmentKind.UNUSED, day, unused)
    accounts.settle(billed.member_id)
