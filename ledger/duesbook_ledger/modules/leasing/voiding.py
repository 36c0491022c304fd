"""Voiding a lease that was signed by mistake, and withdrawing a renewal, which voids the next.

Its bills are taken back and its room is free. What was paid is the tenant's credit again, so it
pays whichever lease is the right one.
"""

from dataclasses import replace

from duesbook_ledger.core.journal.accounts import OPENING_BALANCES
from duesbook_ledger.core.receivables.cuts import plan_cut
from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.core.values.records import AdjustmentKind, ChargeKind, CreditKind
from duesbook_ledger.core.values.text import counted, listed, spoken_date
from duesbook_ledger.modules.leasing import deposits, settlement, staying_on
from duesbook_ledger.modules.leasing.act import Act
from duesbook_ledger.modules.leasing.billing import Billed
from duesbook_ledger.modules.leasing.refusals import LeaseHold, LeaseRefusal
from duesbook_ledger.modules.leasing.states import MACHINE, State, Step

_OF_THE_LEASE = (ChargeKind.RENT, ChargeKind.DEPOSIT)


def void(act: Act) -> str:
    """Of whatever stands: a draft, a signed lease or a settlement."""
    tenancy = act.tenancy
    if not tenancy.signing or MACHINE[Step.VOID][tenancy.state] is not State.VOID:
        return settlement.void(act)
    act.require_finance()
    signed, bills = tenancy.signed, _bills_to_take_back(act)
    paid = sum((each.owed.allocated for each in act.bills(ChargeKind.RENT)), ZERO)
    if paid and not act.row.confirm:
        raise LeaseHold.RENT_WAS_PAID.error(lease=tenancy.number, paid=act.spoken(paid))
    if signed.renews_id:
        return _withdraw(replace(act, tenancy=act.estate.tenancies[signed.renews_id]), act)
    brought_in = [
        each
        for each in act.accounts.of(act.tenant_id).credits
        if (each.credit.event_id, each.credit.kind) == (signed.event_id, CreditKind.DEPOSIT)
    ]
    lodged_before = sum(each.credit.amount for each in brought_in) if signed.scheme else ZERO
    if tenancy.lodged > lodged_before:
        raise LeaseRefusal.DEPOSIT_IS_LODGED.error(lease=tenancy.number)

    act.step()
    for each in bills:
        act.annul(each)
    for money in brought_in:  # the lease brought it into the book, and takes it out again
        if amount := money.left + money.allocated:
            cut = plan_cut(money, amount)
            act.accounts.cut(cut, AdjustmentKind.VOID, max(act.day, cut.earliest_day))
    if tenancy.lodged:
        deposits.move(act, -tenancy.lodged, OPENING_BALANCES, max(act.day, tenancy.last_lodged))
    return act.finish(
        f"The lease is void, with {counted(len(bills), 'bill')} taken back. Anything paid is the "
        "tenant's credit. To let the room after all, give the lease a new number."
    )


def withdraw_renewal(act: Act) -> str:
    run = act.estate.run_of(act.tenancy)
    renewal = [each for each in run if each.signed.renews_id == act.tenancy.lease.id][-1]
    if MACHINE[Step.VOID].get(renewal.state) is not State.VOID:
        raise LeaseRefusal.RENEWAL_HAS_MOVED_ON.error(
            lease=renewal.number, state=renewal.state.words
        )
    if (last := renewal.milestone) and act.day < last.day:
        raise LeaseRefusal.STEP_TOO_EARLY.error(step=last.step, day=spoken_date(last.day))
    return _withdraw(act, replace(act, tenancy=renewal))


def _withdraw(old: Act, new: Act) -> str:
    bills, estate = _bills_to_take_back(new), old.estate
    old.begin()
    estate.log(new.tenancy, Step.VOID, old.day)
    estate.log(old.tenancy, Step.WITHDRAW_RENEWAL, old.day)
    outcome = f"The renewal {new.tenancy.number} is void, and {old.tenancy.number} is as it was."
    for each in bills:
        if each.owed.charge.kind != ChargeKind.DEPOSIT:
            new.annul(each)
    if carried := deposits.carry_back(new, old):
        outcome += f" {old.spoken(carried)} of deposit carried back."
    staying_on.run_on(old, old.day)
    return old.finish(outcome)


def _bills_to_take_back(act: Act) -> list[Billed]:
    """Those that its signing raised, and its rent. A person must decide on any other."""
    bills = [each for each in act.bills() if each.owed.worth]
    if others := [
        each.number
        for each in bills
        if each.owed.charge.kind not in _OF_THE_LEASE
        and each.bill.event_id != act.tenancy.signed.event_id
    ]:
        raise LeaseRefusal.HAS_OTHER_BILLS.error(lease=act.tenancy.number, bills=listed(others))
    return bills
