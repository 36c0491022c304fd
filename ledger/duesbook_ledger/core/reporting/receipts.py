"""What a receipt says: a payment, and where all of its money has gone since.

It goes by everything posted, whatever its date, so a payment that has been reversed is never shown
as good.
"""

from collections import defaultdict
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.reporting import movements
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.payment_status import UNTOUCHED, payment_statuses
from duesbook_ledger.core.reporting.people import people
from duesbook_ledger.core.storage.schema import (
    allocations,
    charges,
    credits,
    payment_methods,
    payments,
)
from duesbook_ledger.core.values.records import AdjustmentKind

MOVED_AWAY = "Moved to another member"

_GONE: dict[str, str] = {
    AdjustmentKind.REFUND: "Refunded",
    AdjustmentKind.DONATION: "Given as a donation",
}


class Receipt(NamedTuple):
    payment_no: int
    day: date
    amount: Decimal
    currency: str
    reference: str | None
    method: str
    member_no: str
    name: str
    is_reversed: bool
    uses: list[tuple[str, Decimal]]  # they add up to the amount, unless it is reversed


def receipts(view: View, first_day: date, payment_no: int | None) -> list[Receipt]:
    """For the payments dated from `first_day` to the view's date, in date order."""
    wanted = sa.and_(
        payments.c.PaymentDate.between(first_day, view.as_of),
        view.covers(payments.c.MemberID),
        sa.true() if payment_no is None else payments.c.PaymentID == payment_no,
    )
    ever = replace(view, as_of=date.max)
    statuses, uses, who = payment_statuses(ever), _uses(ever, wanted), people()
    query: sa.Executable = (
        sa.select(
            *payments.c["PaymentID", "PaymentDate", "PaymentAmount", "CurrencyCode"],
            payments.c.ReferenceNumber,
            payment_methods.c.PaymentMethodName,
            *who.c["MemberNo", "MemberName"],
        )
        .select_from(payments.join(payment_methods))
        .join(who, who.c.MemberID == payments.c.MemberID)
        .where(wanted)
        .order_by(payments.c.PaymentDate, payments.c.PaymentID)
    )
    found = []
    for number, day, amount, *about in view.connection.execute(query):
        is_reversed = bool(statuses.get(number, UNTOUCHED).reversed)
        own = uses[number]
        own[MOVED_AWAY] += amount - sum(own.values())
        parts = [] if is_reversed else [(words, part) for words, part in own.items() if part]
        found.append(Receipt._make((number, day, amount, *about, is_reversed, parts)))
    return found


def _uses(view: View, wanted: sa.ColumnElement[bool]) -> dict[int, dict[str, Decimal]]:
    """For each payment, what became of the part that is still in its payer's name."""
    uses: dict[int, dict[str, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
    payer, debtor = people("payer"), people("debtor")
    holder = people("holder")

    def of_payer(query: sa.Select[Any]) -> sa.Executable:
        return (
            query.join(payments, payments.c.PaymentID == credits.c.PaymentID)
            .join(payer, payer.c.MemberID == payments.c.MemberID)
            .join(holder, holder.c.MemberID == credits.c.MemberID)
            .where(wanted, holder.c.PersonID == payer.c.PersonID)
        )

    paid = (
        sa.select(credits.c.PaymentID, charges.c.Description, allocations.c.AllocatedAmount)
        .add_columns(payer.c.MemberNo, *debtor.c["MemberNo", "MemberName"])
        .select_from(allocations.join(charges))
        .join(credits, credits.c.CreditID == allocations.c.CreditID)
        .join(debtor, debtor.c.MemberID == charges.c.MemberID)
        .order_by(allocations.c.PaymentAllocationID)
    )
    for number, what, amount, payer_no, debtor_no, name in view.connection.execute(of_payer(paid)):
        whose = "" if debtor_no == payer_no else f", for {name} ({debtor_no})"
        uses[number][f"Towards {what}{whose}"] += amount

    held = movements.in_hand(view)
    moves = sa.select(credits.c.PaymentID, *held.c["Kind", "Amount"]).join_from(
        held, credits, credits.c.CreditID == held.c.Number
    )
    left: defaultdict[int, Decimal] = defaultdict(Decimal)
    for number, kind, amount in view.connection.execute(of_payer(moves)):
        left[number] += amount
        if kind in _GONE:
            uses[number][_GONE[kind]] -= amount
    for number, amount in left.items():
        uses[number]["Held as credit"] = amount
    return uses
