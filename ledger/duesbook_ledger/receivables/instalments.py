"""Instalment plans. A plan changes when a charge falls due, never how much of it is owed."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from duesbook_ledger import money
from duesbook_ledger.receivables.cuts import take
from duesbook_ledger.records import AdjustmentKind
from duesbook_ledger.years import add_months

Part = tuple[date, Decimal]


def plan(amount: Decimal, currency: str, count: int, first_due: date, months: int) -> list[Part]:
    """Equal shares, as many whole months apart as fit in the months that the charge covers."""
    step = max(1, months // count)
    return [
        (add_months(first_due, index * step), share)
        for index, share in enumerate(money.shares(amount, count, currency))
    ]


def unpaid_parts(
    due_date: date,
    amount: Decimal,
    instalments: Sequence[Part],
    adjustments: Sequence[tuple[str, date, Decimal]],
    outstanding: Decimal,
) -> list[Part]:
    """When each part of what is outstanding falls due, earliest first.

    Payments, waivers and write-offs clear the earliest parts. An increase falls due on its own
    date. The credit for a change of type cancels the last instalments.
    """
    parts = sorted(instalments) or [(due_date, amount)]
    increases = [(day, by) for kind, day, by in adjustments if kind == AdjustmentKind.INCREASE]
    if increases:
        raised = [(max(day, due_date), by) for day, by in sorted(increases) if by > 0]
        parts = sorted(parts + take(sum((by for _, by in increases), money.ZERO), raised))
    if unused := sum(by for kind, _, by in adjustments if kind == AdjustmentKind.UNUSED):
        parts = take(sum((share for _, share in parts), money.ZERO) + unused, parts)
    return take(outstanding, reversed(parts))[::-1]
