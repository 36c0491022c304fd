"""Each lease's latest settlement by a date, and how far it had got."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.storage.loading import load
from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.modules.leasing.queries import shortfalls
from duesbook_ledger.modules.leasing.queries.lease_positions import (
    LeasePosition,
    lease_positions,
    steps_taken,
)
from duesbook_ledger.modules.leasing.queries.refunds_due import refunds_due
from duesbook_ledger.modules.leasing.queries.shortfalls import Line
from duesbook_ledger.modules.leasing.records import Settlement
from duesbook_ledger.modules.leasing.states import Step
from duesbook_ledger.modules.leasing.tables import settlements


class SettlementStatus(StrEnum):
    DRAWN_UP = "drawn up"
    APPROVED = "approved"
    REFUNDED = "refunded"
    VOID = "void"


class Taken(NamedTuple):
    day: date
    by: str
    event_id: int


@dataclass(frozen=True, slots=True)
class SettlementPosition:
    lease: LeasePosition
    figures: Settlement
    steps: dict[str, Taken]  # the latest of each kind
    refund_paid: Decimal
    refund_due: Decimal

    def changes_since(self, view: View) -> list[Line]:
        """To its open bills, since the approval."""
        approval = self.steps.get(Step.APPROVE)
        if not approval or Step.VOID in self.steps or not self.figures.open_bills:
            return []
        return shortfalls.changes_since(view, self.figures.id, approval.event_id)

    @property
    def status(self) -> SettlementStatus:
        if Step.VOID in self.steps:
            return SettlementStatus.VOID
        if Step.APPROVE not in self.steps:
            return SettlementStatus.DRAWN_UP
        paid_out = self.refund_paid and not self.refund_due
        return SettlementStatus.REFUNDED if paid_out else SettlementStatus.APPROVED


def settlement_positions(view: View) -> list[SettlementPosition]:
    """In the order of Lease No."""
    latest: dict[int, int] = {}
    taken: defaultdict[int, dict[str, Taken]] = defaultdict(dict)
    for step in view.connection.execute(steps_taken(view)):
        taken[step.SettlementID][step.Step] = Taken(step.StepDate, step.RecordedBy, step.EventID)
        if step.Step == Step.SETTLE:
            latest[step.LeaseID] = step.SettlementID
        elif step.Step == Step.UNDO_HANDOVER:
            latest.pop(step.LeaseID, None)
    drawn_up = load(view.connection, Settlement, settlements.c.SettlementID, latest.values())
    of_lease = {each.lease_id: each for each in drawn_up}
    owed_back = defaultdict(list)
    for due in refunds_due(view):
        owed_back[due.first_lease_id].append(due)

    found = []
    for number, lease in lease_positions(view).items():
        if figures := of_lease.get(number):
            own, paid, left = taken[figures.id], ZERO, ZERO
            if Step.APPROVE in own and Step.VOID not in own:
                for due in owed_back[lease.signing.first_lease_id]:
                    paid += due.paid_after(own[Step.APPROVE].event_id)
                    left += due.left
            found.append(SettlementPosition(lease, figures, own, max(paid, ZERO), left))
    return found
