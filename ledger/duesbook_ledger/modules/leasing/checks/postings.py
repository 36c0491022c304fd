"""Within one event, bills agree with the money rows, and an approval moves what was drawn up."""

from collections import Counter
from collections.abc import Iterator

import sqlalchemy as sa

from duesbook_ledger.core.storage import schema
from duesbook_ledger.core.values.records import AdjustmentKind, ChargeKind
from duesbook_ledger.core.verification import stored
from duesbook_ledger.core.verification.chain import Posting, Rows
from duesbook_ledger.core.verification.faults import Faults, Layer, amount
from duesbook_ledger.core.verification.stored import Stored
from duesbook_ledger.modules.leasing import tables
from duesbook_ledger.modules.leasing.states import Step

_BILLED_KINDS = frozenset(
    (
        ChargeKind.RENT,
        ChargeKind.DEPOSIT,
        ChargeKind.WATER,
        ChargeKind.ELECTRICITY,
        ChargeKind.OTHER,
    )
)


def check(connection: sa.Connection, page: list[Posting], _currency: str, faults: Faults) -> None:
    approvals = []
    for event, rows in page:
        if "Charges" in rows or "Bills" in rows or "ChargeAdjustments" in rows:
            for text in _bills(rows):
                faults.add(Layer.RULES, event.EventID, text)
        if "LeaseSteps" in rows:
            approvals += [(s, rows) for s in rows["LeaseSteps"] if s.Step == Step.APPROVE]

    numbers = {step.SettlementID for step, _ in approvals} - {None}
    settlements = stored.numbered(connection, tables.settlements, numbers)
    allocations = (each for _, rows in approvals for each in rows.get("PaymentAllocations", ()))
    charges = stored.numbered(connection, schema.charges, {each.ChargeID for each in allocations})
    for step, rows in approvals:
        if settlement := settlements.get(step.SettlementID):
            for text in _approval(settlement, rows, charges):
                faults.add(Layer.RULES, step.EventID, text)


def _bills(rows: Rows) -> Iterator[str]:
    raised = (e for e in rows.get("Charges", ()) if e.LeaseID or e.Kind in _BILLED_KINDS)
    cuts = (e for e in rows.get("ChargeAdjustments", ()) if e.Kind == AdjustmentKind.NEGATIVE_BILL)
    charged = sorted((each.ChargeID, each.Amount) for each in (*raised, *cuts))
    billed = sorted((each.ChargeID, each.Amount) for each in rows.get("Bills", ()))
    if billed != charged:
        differing = (Counter(billed) - Counter(charged)) + (Counter(charged) - Counter(billed))
        number, _ = min(differing)
        yield f"Bills does not agree with what it charges, or takes off, as charge {number}."


def _approval(settlement: Stored, rows: Rows, charges: dict[int, Stored]) -> Iterator[str]:
    allocations = rows.get("PaymentAllocations", [])

    def freed(kind: ChargeKind) -> int:
        undone = (each for each in allocations if each.AllocatedAmount < 0)
        of_kind = (e for e in undone if e.ChargeID in charges and charges[e.ChargeID].Kind == kind)
        return -sum(int(each.AllocatedAmount) for each in of_kind)

    held = {each.CreditID: each.Amount for each in rows.get("Credits", ()) if each.IsRefundDue}
    spent = sum(each.AllocatedAmount for each in allocations if each.CreditID in held)
    refund = settlement.DepositRefund + settlement.RentRefund
    for words, drawn_up, moved in (
        ("free {} of deposit", settlement.DepositHeld, freed(ChargeKind.DEPOSIT)),
        ("free {} of rent", settlement.UnusedRent, freed(ChargeKind.RENT)),
        ("pay {} of open bills", settlement.OpenBills - settlement.StillOwing, spent),
        ("leave {} to be refunded", refund, sum(held.values()) - spent),
    ):
        if drawn_up != moved:
            should, does = (amount(each, settlement.CurrencyCode) for each in (drawn_up, moved))
            yield f"approving settlement {settlement[0]} should {words.format(should)}, not {does}."
