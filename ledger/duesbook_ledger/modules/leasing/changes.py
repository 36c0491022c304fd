"""Changes to a running lease and its bills. Each leaves what was billed before as it was."""

from datetime import date
from decimal import Decimal

from duesbook_ledger.core.journal.events import CoreEvent
from duesbook_ledger.core.receivables.sundries import income_account
from duesbook_ledger.core.receivables.wording import paid_from_credit
from duesbook_ledger.core.values.amounts import require_currency
from duesbook_ledger.core.values.bill_numbers import bill_no
from duesbook_ledger.core.values.records import ChargeKind
from duesbook_ledger.core.values.refusals import Refusal
from duesbook_ledger.core.values.results import Outcome, Status
from duesbook_ledger.core.values.rows import ChargeRow
from duesbook_ledger.core.values.text import counted, spoken_date
from duesbook_ledger.modules.leasing import accounts as journal
from duesbook_ledger.modules.leasing import staying_on
from duesbook_ledger.modules.leasing.act import Act
from duesbook_ledger.modules.leasing.billing import Billed, Billing
from duesbook_ledger.modules.leasing.estate import span
from duesbook_ledger.modules.leasing.records import Room, Terms
from duesbook_ledger.modules.leasing.refusals import LeaseRefusal
from duesbook_ledger.modules.leasing.states import Step
from duesbook_ledger.modules.leasing.tenancy import Stay


def change_rent(act: Act) -> str:
    terms = act.tenancy.terms[-1]
    assert act.row.monthly_rent is not None
    if act.row.monthly_rent == terms.monthly_rent:
        raise LeaseRefusal.NO_CHANGE.error(lease=act.tenancy.number, what="rent")
    return _change_terms(act, act.estate.rooms[terms.room_id], act.row.monthly_rent)


def change_room(act: Act) -> str:
    """The rent stays as agreed, unless the row gives another."""
    row, tenancy = act.row, act.tenancy
    room, terms = act.estate.room(row.room or ""), tenancy.terms[-1]
    if room.id == terms.room_id:
        raise LeaseRefusal.NO_CHANGE.error(lease=tenancy.number, what="room")
    require_currency(room.currency, tenancy.signed.currency, f"lease {tenancy.number}")
    act.estate.require_vacated(Stay(room.id, row.day, _last_day(act)), tenancy, act.day)
    rent = terms.monthly_rent if row.monthly_rent is None else row.monthly_rent
    return _change_terms(act, room, rent)


def _last_day(act: Act) -> date:
    """A change that is dated after End, once that has passed, is for a tenant who has stayed on."""
    tenancy, end = act.tenancy, act.tenancy.signed.end or date.max
    if end < act.day and not tenancy.leaving_on:
        return max(end, staying_on.rent_runs_to(act, date.max))
    return tenancy.last_day


def _change_terms(act: Act, room: Room, rent: Decimal) -> str:
    tenancy, since = act.tenancy, act.row.day
    before = tenancy.terms[-1]
    first = max(before.day, tenancy.signed.bill_from)
    last = _last_day(act)
    if not first <= since <= last:
        raise LeaseRefusal.OUTSIDE_LEASE.error(step=act.row.action, span=span(first, last))
    act.step()
    act.estate.record(Terms, tenancy.lease.id, since, room.id, rent)
    outcome = f"{room.name} at {act.spoken(rent)} a month from {spoken_date(since)}."
    if more := rent - before.monthly_rent:
        affected = [
            each
            for each in act.bills(ChargeKind.RENT)
            if each.last >= since and each.stands and not each.bill.supplement
        ]
        for each in affected:
            untouched = not (each.owed.allocated or each.owed.adjustments)
            # A bill for nothing can't be voided, and would stand beside its replacement.
            alone = each.bill.amount and len(act.of_period(each)) == 1
            if each.first >= since and untouched and alone:
                act.void(each, act.day)
                act.bill_period(act.period_of(each))
            else:
                act.supplement(each, since, more, act.day)
        outcome += f" {counted(len(affected), 'period')} repriced."
    return act.finish(outcome)


def charge(act: Act) -> str:
    """A one-off charge or, after the handover, a deduction for damage."""
    row = act.row
    assert row.amount
    account = journal.DAMAGE if row.action is Step.DEDUCT else journal.LEASE_CHARGES
    act.step()
    return _one_off(act, account, act.reason, row.amount, act.day, row.day)


def bill_sundry(row: ChargeRow, billing: Billing) -> Outcome:
    """A late fee on a bill is a bill too, so that the deposit covers it."""
    billing.estate.batch.authorise(row)
    billing.estate.batch.begin_event(CoreEvent.CHARGE, row.day, row)
    message = _one_off(billing, income_account(row), row.description, row.amount, row.day, row.day)
    return Outcome(Status.POSTED, message)


def _one_off(
    billing: Billing, account: str, words: str, amount: Decimal, day: date, due_date: date
) -> str:
    billed = billing.raise_bill(ChargeKind.OTHER, account, words, amount, day, due_date)
    billing.accounts.settle(billing.tenant_id)
    return f"Bill {billed.number}: {billing.spoken(amount)}.{paid_from_credit(billed.owed)}"


def void_bill(act: Act) -> str:
    billed = _named_bill(act)
    if paid := billed.owed.allocated:
        raise LeaseRefusal.BILL_IS_PAID.error(bill=billed.number, paid=act.spoken(paid))
    act.step()
    act.void(billed, act.day)
    return act.finish(f"Bill {billed.number} voided.")


def negative_bill(act: Act) -> str:
    """Also a concession, which comes off the current rent unless it names a bill."""
    billed = _named_bill(act) if act.row.bill else _current_rent(act)
    amount = act.row.amount or billed.owed.worth
    if amount > billed.owed.worth:
        raise Refusal.MORE_THAN_OWED.error(
            verb="take off",
            amount=act.spoken(amount),
            subject=f"bill {billed.number}",
            limit=act.spoken(billed.owed.worth),
        )
    act.step()
    bill = act.negative(billed, amount, act.day)
    return act.finish(f"Bill {bill_no(bill.id)}: {act.spoken(amount)} off {billed.number}.")


def _named_bill(act: Act) -> Billed:
    billed = act.billed(act.estate.bill(act.row.bill or "", act.tenancy))
    if not billed.owed.worth:
        raise LeaseRefusal.NOTHING_BILLED.error(subject=f"Bill {billed.number}")
    return billed


def _current_rent(act: Act) -> Billed:
    ahead = [e for e in act.bills(ChargeKind.RENT) if e.last >= act.row.day and e.owed.worth]
    if not ahead:
        day = spoken_date(act.row.day)
        raise LeaseRefusal.NO_RENT_AHEAD.error(lease=act.tenancy.number, day=day)
    return min(ahead, key=lambda each: (each.last, each.bill.id))
