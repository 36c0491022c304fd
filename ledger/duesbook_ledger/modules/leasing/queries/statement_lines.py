"""How bills read on a statement. One that was taken back before it started is left out."""

from collections import defaultdict
from collections.abc import Iterator

import sqlalchemy as sa

from duesbook_ledger.core.reporting.contributions import StatementLine, StatementWording
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.storage.schema import charge_adjustments, charges, events
from duesbook_ledger.core.values.bill_numbers import bill_no
from duesbook_ledger.core.values.records import AdjustmentKind, CreditKind
from duesbook_ledger.modules.leasing.tables import bills


def _revise(view: View, lines: list[StatementLine]) -> Iterator[StatementLine]:
    never_started, negatives = _never_started(view), _negative_bills(view)
    for line in lines:
        if line.charge_id in never_started:
            continue
        if line.kind == AdjustmentKind.NEGATIVE_BILL:
            numbers = ", ".join(negatives[line.event_id, line.charge_id])
            yield line._replace(details=line.details.replace(":", f" {numbers}:", 1))
        else:
            yield line


def _never_started(view: View) -> set[int]:
    cut = charge_adjustments.c
    query = (
        sa.select(cut.ChargeID)
        .select_from(charge_adjustments.join(charges))
        .join(events, events.c.EventID == cut.EventID)
        .where(charges.c.LeaseID.is_not(None), view.covers(charges.c.MemberID))
        .where(cut.AdjustmentDate <= view.as_of)
        .group_by(cut.ChargeID, *charges.c["Amount", "StartDate"])
        .having(sa.func.sum(cut.Amount) + charges.c.Amount == 0)
        .having(sa.func.max(cut.AdjustmentDate) == charges.c.StartDate)
        .having(sa.func.max(events.c.EventDate) < charges.c.StartDate)
    )
    return set(view.connection.scalars(query))


def _negative_bills(view: View) -> dict[tuple[int | None, int | None], list[str]]:
    """Their numbers, by event and charge."""
    found = defaultdict(list)
    query = bills.select().join(charges).where(bills.c.Amount < 0, view.covers(charges.c.MemberID))
    for bill in view.connection.execute(query.order_by(bills.c.BillID)):
        found[bill.EventID, bill.ChargeID].append(bill_no(bill.BillID))
    return found


WORDING = StatementWording(
    adjustments={
        AdjustmentKind.VOID: ("Voided", -1),
        AdjustmentKind.NEGATIVE_BILL: ("Negative bill", -1),
        AdjustmentKind.UNUSED_RENT: ("Unused rent", -1),
        AdjustmentKind.DEPOSIT_BACK: ("Deposit released", -1),
    },
    credits={CreditKind.DEPOSIT: "deposit brought in"},
    revise=_revise,
)
