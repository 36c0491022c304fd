"""A lease's steps follow the table of states, and its record still says what was signed."""

from duesbook_ledger.modules.leasing.checks.files import File, Found
from duesbook_ledger.modules.leasing.states import MACHINE, State, Step

_LEADS_TO: dict[tuple[str, str], str] = {
    (step, before): after for step, ways in MACHINE.items() for before, after in ways.items()
}
_SETTING_TERMS = (Step.SIGN, Step.CHANGE_RENT, Step.CHANGE_ROOM)


def check(file: File, first: File) -> Found:
    state: str = State.DRAFT
    for each in file.steps:
        if each.FromState != state:
            yield each.EventID, f"it takes {file} from {each.FromState}, but it was {state}."
        elif _LEADS_TO.get((each.Step, state)) != each.ToState:
            yield each.EventID, f"{each.Step} can't take {file} from {state} to {each.ToState}."
        state = each.ToState

    signing = file.signing
    signed_in = [each.EventID for each in file.steps if each.Step == Step.SIGN]
    stated_in = [signing.EventID] if signing else []
    if not signed_in == stated_in == [each.EventID for each in file.terms[:1]]:
        event_id = min(each.EventID for each in (*file.steps, *file.terms, signing) if each)
        yield event_id, f"{file} should have its Sign step, its signing and its terms together."
    elif signing:
        yield from _check_record(file, first)
    else:
        for each in (*file.bills, *file.readings, *file.settlements, *file.scheme_moves)[:1]:
            yield each.EventID, f"it posts to {file}, which was never signed."

    changed_in = {each.EventID for each in file.steps if each.Step in _SETTING_TERMS}
    for event_id in sorted(changed_in ^ {each.EventID for each in file.terms}):
        yield event_id, f"the terms of {file} should change with a step that changes them."


def check_renewals(run: list[File]) -> Found:
    """A lease has one renewal at most that is not void."""
    renewed = set()
    for file in run[1:]:
        if all(each.ToState != State.VOID for each in file.steps):
            if file.signing.RenewsLeaseID in renewed:
                yield file.signing.EventID, f"{file} renews a lease that has another renewal."
            renewed.add(file.signing.RenewsLeaseID)


def _check_record(file: File, first: File) -> Found:
    """Leases is outside the hash chain. A blank there was filled in at the signing."""
    typed, signed, terms = file.lease, file.signing, file.terms[0]
    agreed = signed._asdict() | {"RoomID": terms.RoomID, "MonthlyRent": terms.MonthlyRent}
    for column in sorted(agreed.keys() & typed._fields):
        found = getattr(typed, column)
        if found != agreed[column] and (found is not None or column == "EndDate"):
            yield signed.EventID, f"the {column} of {file} in Leases is not what it signed."
    if signed.FirstLeaseID != first.lease.LeaseID:
        yield signed.EventID, f"{file} should have {first} as the first of its renewals."
    for charge in file.charges.values():
        under = charge.LeaseID, charge.FirstLeaseID, charge.CurrencyCode
        if under != (signed.LeaseID, signed.FirstLeaseID, signed.CurrencyCode):
            yield charge.EventID, f"{file} has a bill for charge {charge[0]}, which is not its own."
