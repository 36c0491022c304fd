"""Recurring service charges. Each is billed beside the rent, for the same periods."""

from dataclasses import replace
from datetime import date

from rapidfuzz import fuzz

from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.core.values.records import ChargeKind
from duesbook_ledger.core.values.text import counted, key, listed, spoken_date, stored_length
from duesbook_ledger.modules.leasing.act import Act
from duesbook_ledger.modules.leasing.estate import span
from duesbook_ledger.modules.leasing.records import ServiceCharge
from duesbook_ledger.modules.leasing.refusals import LeaseHold, LeaseRefusal

_ALIKE = 75  # out of 100, for two names that may be one service's


def change(act: Act) -> str:
    """Start it, reprice it or, with no Amount, stop it."""
    tenancy, since, monthly = act.tenancy, act.row.day, act.row.amount or ZERO
    known = act.services()
    name = _name(act, {name: changes[-1] for name, changes in known.items()})
    before = known[name][-1] if name in known else None
    first = before.day if before else tenancy.signed.bill_from
    if since < first:
        raise LeaseRefusal.OUTSIDE_LEASE.error(step=act.row.action, span=span(first, date.max))
    if not (more := monthly - (before.monthly if before else ZERO)):
        raise LeaseRefusal.NO_CHANGE.error(lease=tenancy.number, what="service charge")

    act.step()
    act.estate.record(ServiceCharge, tenancy.lease.id, name, since, monthly)
    count = 0
    for own in (replace(act, tenancy=each) for each in act.estate.run_of(tenancy)):
        for rent in own.bills(ChargeKind.RENT):
            is_billed = any(each.stands for each in own.of_period(rent))
            if not rent.bill.supplement and rent.last >= since and is_billed:
                own.supplement(rent, since, more, act.day, name)
                count += 1
    what = f"is {act.spoken(monthly)} a month" if monthly else "stops"
    outcome = f"{name} {what} from {spoken_date(since)}."
    return act.finish(outcome + f" {counted(count, 'period')} repriced." * bool(count))


def _name(act: Act, latest: dict[str, ServiceCharge]) -> str:
    """As it was first typed. Any other wording would bill the service twice."""
    typed, running = act.reason, [name for name, each in latest.items() if each.monthly]
    about = {"lease": act.tenancy.number, "typed": typed, "known": listed(running) or "none"}
    name = next((each for each in latest if key(each) == key(typed)), None)
    if not act.row.amount and name not in running:
        raise LeaseRefusal.UNKNOWN_SERVICE.error(**about)
    if name:
        return name
    if stored_length(typed) > limits.CODE_LENGTH:
        raise LeaseRefusal.SERVICE_NAME.error(most=limits.CODE_LENGTH)
    if not act.row.confirm and any(
        fuzz.partial_ratio(key(typed), key(e)) >= _ALIKE for e in running
    ):
        raise LeaseHold.ANOTHER_SERVICE.error(**about)
    return typed
