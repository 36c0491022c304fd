"""A settlement's lines add up to its figures, and each step acts on the one that stands."""

from collections import Counter

from duesbook_ledger.core.verification.stored import Stored
from duesbook_ledger.modules.leasing.checks.files import File, Found, handover
from duesbook_ledger.modules.leasing.records import SettlementPart
from duesbook_ledger.modules.leasing.states import State, Step

_TOTALS = {
    SettlementPart.OPEN_BILL: "OpenBills",
    SettlementPart.DEPOSIT: "DepositHeld",
    SettlementPart.RENT: "UnusedRent",
}


def check(file: File) -> Found:
    for each in file.settlements:
        yield from _check_figures(each, file)
    unlogged = {each.EventID: each.SettlementID for each in file.settlements}
    standing = None
    for step in file.steps:
        if step.ToState == State.VOID:  # of the lease itself
            continue
        if step.Step == Step.SETTLE:
            standing = unlogged.pop(step.EventID, None)
        if step.Step in (Step.SETTLE, Step.APPROVE, Step.VOID) and (
            standing is None or step.SettlementID != standing
        ):
            yield step.EventID, f"its {step.Step} is not of the standing settlement of {file}."
        if step.Step == Step.VOID or step.ToState == State.REQUESTED:
            standing = None
    for event_id, number in unlogged.items():
        yield event_id, f"settlement {number} comes of no Settle step."


def _check_figures(settlement: Stored, file: File) -> Found:
    name, event_id = f"settlement {settlement.SettlementID}", settlement.EventID
    out = handover(each for each in file.steps if each.EventID < event_id)
    if not out or out.StepDate != settlement.MovedOutOn:
        yield event_id, f"{name} goes by {settlement.MovedOutOn}, which is not the handover's day."

    expected = Counter(dict.fromkeys(_TOTALS.values(), 0))
    for line in file.lines:
        if line.SettlementID == settlement.SettlementID:
            if line.EventID != event_id or line.Part not in _TOTALS:
                yield line.EventID, f"line {line[0]} is no part of {name}."
            else:
                expected[_TOTALS[line.Part]] += line.Amount
    for debt in file.other_debts:
        if debt.SettlementID == settlement.SettlementID:
            if debt.EventID != event_id or debt.ChargeID in file.charges:
                yield debt.EventID, f"charge {debt.ChargeID} is no other debt of {name}."
            expected["OpenBills"] += debt.Amount
    beyond_deposit = settlement.OpenBills - settlement.DepositHeld
    beyond_rent = max(beyond_deposit, 0) - settlement.UnusedRent
    expected.update(
        DepositRefund=max(-beyond_deposit, 0),
        RentRefund=max(-beyond_rent, 0),
        StillOwing=max(beyond_rent, 0),
    )
    for column, units in expected.items():
        if (found := getattr(settlement, column)) != units:
            should, does = file.spoken(units), file.spoken(found)
            yield event_id, f"{name} should have {should} as its {column}, not {does}."
