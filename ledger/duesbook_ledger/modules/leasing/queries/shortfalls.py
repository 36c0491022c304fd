"""What has become of a settlement's shortfall since it was approved."""

from collections import defaultdict
from datetime import date
from decimal import Decimal

import sqlalchemy as sa

from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.storage.schema import allocations, charge_adjustments, credits
from duesbook_ledger.core.values.text import spoken_date
from duesbook_ledger.modules.leasing.records import SettlementPart
from duesbook_ledger.modules.leasing.tables import bills, settlement_charges, settlement_lines

Line = tuple[str, Decimal]


def changes_since(view: View, settlement_id: int, approval_id: int) -> list[Line]:
    """To what is owed on its open bills, oldest first. A payment is below zero."""
    line, other = settlement_lines.c, settlement_charges.c
    open_bills = sa.union(
        sa.select(bills.c.ChargeID)
        .join_from(settlement_lines, bills)
        .where(line.SettlementID == settlement_id, line.Part == SettlementPart.OPEN_BILL.value),
        sa.select(other.ChargeID).where(other.SettlementID == settlement_id),
    )

    def since(day: sa.ColumnElement[date]) -> sa.ColumnElement[bool]:
        own = day.table.c
        return sa.and_(own.ChargeID.in_(open_bills), own.EventID > approval_id, day <= view.as_of)

    found: defaultdict[tuple[date, str], Decimal] = defaultdict(Decimal)
    made, changed = allocations.c, charge_adjustments.c
    paid = (
        sa.select(made.AllocationDate, credits.c.PaymentID, made.AllocatedAmount)
        .join_from(allocations, credits, credits.c.CreditID == made.CreditID)
        .where(since(made.AllocationDate))
    )
    for day, payment_id, amount in view.connection.execute(paid).all():
        what = "Paid" if amount > 0 else "Payment taken back"
        source = f"P{payment_id}" if payment_id else "credit"
        found[day, f"{what} on {spoken_date(day)} ({source})"] -= amount
    adjusted = sa.select(changed.AdjustmentDate, changed.Kind, changed.Amount)
    adjusted = adjusted.where(since(changed.AdjustmentDate))
    for day, kind, amount in view.connection.execute(adjusted).all():
        found[day, f"{kind.capitalize()} on {spoken_date(day)}"] += amount
    return [(words, amount) for (_, words), amount in sorted(found.items()) if amount]
