"""Past its End, a lease's rent runs on until the handover, unless the room is let to another.

A lease with no deposit closes instead, once all is paid up to its End. A lease that had ended
before its book was upgraded waits for a person. Stay On says that the tenant is there after all.
"""

from datetime import date

from duesbook_ledger.core.values.inherited import Inherited
from duesbook_ledger.core.values.records import ChargeKind
from duesbook_ledger.core.values.text import counted, listed, spoken_date
from duesbook_ledger.modules.leasing.act import Act
from duesbook_ledger.modules.leasing.billing import Billed, Billing
from duesbook_ledger.modules.leasing.fees import DAY
from duesbook_ledger.modules.leasing.records import Signing
from duesbook_ledger.modules.leasing.refusals import LeaseHold, LeaseRefusal
from duesbook_ledger.modules.leasing.states import LIVING, Passing, State, Step
from duesbook_ledger.modules.leasing.tenancy import Stay


def ended_before_upgrade(signing: Signing, inherited: Inherited) -> bool:
    was_there = signing.event_id <= inherited.last_event_id
    return was_there and (signing.end or date.max) < inherited.upgraded_on


def rent_runs_to(billing: Billing, day: date) -> date:
    """The last day, up to this one, on which a period may start and be billed unasked."""
    tenancy, estate = billing.tenancy, billing.estate
    in_question = ended_before_upgrade(tenancy.signed, estate.inherited) and not tenancy.stays_on
    if tenancy.state not in LIVING or in_question:
        return date.min
    return min(day, estate.room_is_free_to(tenancy))


def run_on(billing: Billing, day: date) -> list[Billed]:
    """Bill the periods that have started by a day, as part of the current event."""
    tenancy, end = billing.tenancy, billing.tenancy.signed.end
    raised = billing.bill_started(rent_runs_to(billing, day))
    if raised and end and not tenancy.stays_on:
        billing.estate.log(tenancy, Passing.RUN_ON, end + DAY)
    return raised


def may_close(billing: Billing) -> bool:
    """A tenant who was behind at End and has gone on to pay later rent has plainly stayed.

    One who was square at End has not shown that, in whatever order the rows were posted.
    """
    tenancy, end, later = billing.tenancy, billing.tenancy.signed.end, billing.past_end()
    if tenancy.state is not State.EXPIRED or not end or tenancy.last(Step.STAY_ON):
        return False
    if tenancy.terms[-1].day > end:  # a person has given it a new rent or room since
        return False
    bills = [each for each in billing.bills(whole_run=True) if each not in later]
    if any(each.owed.left for each in bills):
        return False
    if billing.deposit_held() or billing.refund_due() or tenancy.lodged:
        return False
    rent = (each for each in bills if each.owed.charge.kind == ChargeKind.RENT)
    was_behind = any(link.credit.credit.day > end for e in rent for link in e.owed.links)
    credits = billing.accounts.of(billing.tenant_id).credits
    paid_more = any(e.owed.allocated for e in later) or any(e.left for e in credits)
    return not (was_behind and paid_more)


def closing_day(billing: Billing) -> date:
    """The day on which a nightly job would have closed it."""
    end = billing.tenancy.signed.end
    assert end
    owed = [each.owed for each in billing.bills(whole_run=True) if each.first <= end]
    days = [link.allocation.day for each in owed for link in each.links]
    days += [adjustment.day for each in owed for adjustment in each.adjustments]
    return max(end + DAY, billing.accounts.batch.first_open_day, *days)


def close(billing: Billing, day: date) -> None:
    for each in billing.past_end():
        billing.annul(each)
    billing.estate.log(billing.tenancy, Passing.CLOSE, day)
    billing.accounts.settle(billing.tenant_id)


def hold_if_billed_by_hand(act: Act) -> None:
    """For a step that starts to bill the days past End. A person may have charged for them."""
    tenancy, end = act.tenancy, act.tenancy.signed.end
    if not end or act.day <= end or tenancy.stays_on or act.row.confirm:
        return
    if by_hand := [
        f"{each.owed.charge.description} ({act.spoken(each.owed.worth)})"
        for each in act.bills(ChargeKind.OTHER)
        if each.owed.worth and not each.bill.period_start and each.first > end
    ]:
        raise LeaseHold.BILLED_BY_HAND.error(
            lease=tenancy.number, start=spoken_date(end + DAY), bills=listed(by_hand)
        )


def stay_on(act: Act) -> str:
    tenancy, end = act.tenancy, act.tenancy.signed.end
    if not end or act.day <= end:
        problem = f"runs until {spoken_date(end)}" if end else "has no End"
        raise LeaseRefusal.NOT_PAST_END.error(lease=tenancy.number, problem=problem)
    first_day = Stay(tenancy.terms[-1].room_id, end + DAY, end + DAY)
    act.estate.require_free(first_day, tenancy, staying=True)
    hold_if_billed_by_hand(act)
    act.step()
    raised = run_on(act, act.batch.today)
    return act.finish(
        f"Rent runs on from {spoken_date(end + DAY)} until the Handover. "
        f"{counted(len(raised), 'rent bill')} raised."
    )
