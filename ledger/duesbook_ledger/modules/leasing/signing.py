"""Signing a draft, and renewing a lease, which signs the next."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

from duesbook_ledger.core.journal.accounts import OPENING_BALANCES
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.core.values.records import ChargeKind
from duesbook_ledger.core.values.refusals import Refusal
from duesbook_ledger.core.values.settings import RentDue
from duesbook_ledger.core.values.text import counted, key, listed, spoken_date, stored_length
from duesbook_ledger.core.values.years import add_months
from duesbook_ledger.modules.leasing import accounts as journal
from duesbook_ledger.modules.leasing import deposits, staying_on
from duesbook_ledger.modules.leasing.act import Act
from duesbook_ledger.modules.leasing.billing import Billed, Billing
from duesbook_ledger.modules.leasing.drafts import add_draft
from duesbook_ledger.modules.leasing.estate import span
from duesbook_ledger.modules.leasing.fees import DAY
from duesbook_ledger.modules.leasing.records import Lease, Signing, Terms
from duesbook_ledger.modules.leasing.refusals import LeaseHold, LeaseRefusal
from duesbook_ledger.modules.leasing.states import State, Step
from duesbook_ledger.modules.leasing.tenancy import Stay, Tenancy


def sign(act: Act) -> str:
    lease, batch = act.tenancy.lease, act.batch
    first = lease.bill_from or lease.start
    tenant = act.accounts.households.members[act.tenant_id]
    if tenant.erased_at:
        raise Refusal.MEMBER_ERASED.error(member=tenant.member_no)
    batch.require_open(first, "To bring the lease in, put {open} or later in its Bill From.")
    if (cut_over := act.openings.cut_over(tenant)) and first < cut_over and not act.row.confirm:
        raise LeaseHold.RENT_BEFORE_CUT_OVER.error(
            start=spoken_date(first), cut_over=spoken_date(cut_over)
        )
    held = (lease.deposit if lease.deposit_held is None else lease.deposit_held) or ZERO
    brought_in = held if lease.bill_from else ZERO
    if brought_in or lease.arrears:
        act.require_finance()
    _require_room(act, act.tenancy)
    before = act.estate.staying(lease.room_id, lease.start - DAY)
    follows = before and before.lease.member_id == lease.member_id and not before.handover
    if before and follows and _holds_deposit(act, before) and not act.row.confirm:
        raise LeaseHold.FOLLOWS_ON.error(lease=lease.lease_no, before=before.number)
    if not act.row.confirm:
        _hold_if_last_tenant_has_paid(act)

    act.begin()
    deposit_day = lease.bill_from or min(act.day, lease.start)
    outcome, deposit = _record(act, lease.deposit or ZERO, deposit_day, None)
    if deposit and brought_in:
        deposits.bring_in(act, deposit, brought_in)
        outcome += f" {act.spoken(brought_in)} of deposit brought in."
    if owing := lease.arrears:
        account, words = OPENING_BALANCES, "arrears brought in"
        billed = act.raise_bill(ChargeKind.OTHER, account, words, owing, first, first)
        outcome += f" Arrears {act.spoken(owing)}, bill {billed.number}."
    return act.finish(outcome)


def renew(act: Act) -> str:
    old, estate = act.tenancy, act.estate
    signed = old.signed
    assert signed.end, "a lease with no End never expires"
    start = signed.end + DAY
    if old.terms[-1].day > signed.end:
        raise LeaseRefusal.CANNOT_RENEW.error(
            lease=old.number,
            problem=f"from {spoken_date(start)}, since its rent or room has changed after that",
            advice="Let it run on, or hand it over and sign a new lease.",
        )
    following = _draft_to_follow(act, start) or Tenancy(_same_again(act, start))
    lease = following.lease
    _require_room(act, following)
    staying_on.hold_if_billed_by_hand(act)
    replaced = act.past_end()
    if (reduced := [e.number for e in replaced if e.owed.adjustments]) and not act.row.confirm:
        raise LeaseHold.REDUCED_PAST_END.error(bills=listed(reduced))

    act.begin()
    estate.log(old, Step.RENEW, max(act.day, start))
    for each in replaced:
        act.annul(each)
    renewal = replace(act, tenancy=following if lease.id else add_draft(lease, act.row, estate))
    amount = _deposit_asked(act) if lease.deposit is None else lease.deposit
    outcome, deposit = _record(renewal, amount, act.day, signed)
    if carried := deposits.carry_over(act, renewal, deposit):
        outcome += f" {act.spoken(carried)} of deposit carried over."
    if replaced:
        outcome += f" {counted(len(replaced), 'bill')} for rent past the old End taken back."
    return renewal.finish(f"Renewed as {lease.lease_no}. {outcome}")


def _holds_deposit(act: Act, tenancy: Tenancy) -> bool:
    return any(
        each.allocated
        for each in act.accounts.of(act.tenant_id).charges
        if (each.charge.kind, each.charge.lease_id) == (ChargeKind.DEPOSIT, tenancy.lease.id)
    )


def _hold_if_last_tenant_has_paid(act: Act) -> None:
    """Whatever the signing's date, rent paid past End says that the room was not free."""
    lease = act.tenancy.lease
    for other in act.estate.staying_on_in(lease.room_id):
        if paid := [
            each.last
            for each in Billing(other, act.estate, act.accounts).past_end()
            if each.owed.allocated
            and max(each.first, lease.start) <= min(each.last, lease.end or date.max)
        ]:
            raise LeaseHold.LAST_TENANT_HAS_PAID.error(
                other=other.number,
                room=act.estate.rooms[lease.room_id].name,
                paid_to=spoken_date(max(paid)),
                lease=lease.lease_no,
                start=spoken_date(lease.start),
            )


def _require_room(act: Act, tenancy: Tenancy) -> None:
    lease = tenancy.lease
    stay = Stay(lease.room_id, lease.start, lease.end or date.max)
    act.estate.require_vacated(stay, act.tenancy, act.day)


def _record(
    act: Act, deposit: Decimal, deposit_day: date, renews: Signing | None
) -> tuple[str, Billed | None]:
    """Snapshot a draft's terms, and raise its bills."""
    batch, estate, lease = act.batch, act.estate, act.tenancy.lease
    room, first = estate.rooms[lease.room_id], lease.bill_from or lease.start
    rent = room.monthly_rent if lease.monthly_rent is None else lease.monthly_rent
    usual = renews.in_advance if renews else batch.settings.rent_due is RentDue.ADVANCE
    usual = usual or bool(lease.rent_day and not (renews and renews.rent_day))  # it is due that day
    estate.log(act.tenancy, Step.SIGN, act.day)
    estate.record(
        Signing,
        lease.id,
        lease.member_id,
        lease.start,
        lease.end,
        first,
        lease.pay_every or (renews.pay_every if renews else 1),
        usual if lease.in_advance is None else lease.in_advance,
        deposit,
        room.currency,
        lease.scheme or (renews.scheme if renews else None),
        renews.lease_id if renews else None,
        renews.first_lease_id if renews else lease.id,
        lease.rent_day or (renews.rent_day if renews else None),
    )
    estate.record(Terms, lease.id, lease.start, room.id, rent)

    outcome = f"Signed: {room.name} {span(lease.start, lease.end or date.max)}"
    outcome += f", at {act.spoken(rent)} a month."
    billed = None
    if deposit:
        words = f"deposit, lease {lease.lease_no}"
        billed = act.raise_bill(
            ChargeKind.DEPOSIT, journal.DEPOSITS, words, deposit, deposit_day, first
        )
        outcome += f" Deposit {act.spoken(deposit)}, bill {billed.number}."
    if lease.end:
        raised = [act.bill_period(period) for period in act.periods(first, lease.end)]
    else:
        raised = act.bill_started(max(first, batch.today))
    return f"{outcome} {counted(len(raised), 'rent bill')} from {raised[0].number}.", billed


def _deposit_asked(act: Act) -> Decimal:
    return sum((each.owed.worth for each in act.bills(ChargeKind.DEPOSIT)), ZERO)


def _draft_to_follow(act: Act, start: date) -> Tenancy | None:
    """The draft that the row names or, if it names none, the tenant's one for the same room."""
    row, estate, old = act.row, act.estate, act.tenancy
    person = act.accounts.households.person

    def refusal(problem: str, advice: str) -> Exception:
        return LeaseRefusal.CANNOT_RENEW.error(lease=old.number, problem=problem, advice=advice)

    if row.new_lease_no:
        found = [named] if (named := estate.find(row.new_lease_no)) else []
    else:
        drafts = [
            each
            for each in estate.drafts_for(old.terms[-1].room_id)
            if person(each.lease.member_id) == act.tenant_id and each.lease.start > old.signed.start
        ]
        found = [each for each in drafts if each.lease.start == start]
        if drafts and not found and not row.confirm:
            raise LeaseHold.DRAFT_DOES_NOT_FOLLOW.error(
                start=spoken_date(start),
                draft=drafts[0].number,
                other=spoken_date(drafts[0].lease.start),
            )
    if not found:
        return None
    if len(found) > 1:
        raise refusal("by several drafts", "Put the number of one in New Lease No.")
    lease = found[0].lease
    if (
        found[0].state is not State.DRAFT
        or (person(lease.member_id), lease.start, lease.bill_from) != (act.tenant_id, start, None)
        or estate.rooms[lease.room_id].currency != old.signed.currency
    ):
        raise refusal(
            f"as {lease.lease_no}",
            f"Name a draft of the same tenant and currency that starts on {spoken_date(start)} "
            "and has no Bill From, or a number not yet used.",
        )
    if row.monthly_rent is not None and row.monthly_rent != lease.monthly_rent:
        raise refusal(
            f"as {lease.lease_no} at that rent", "Give the rent on its row of the Leases sheet."
        )
    return found[0]


def _same_again(act: Act, start: date) -> Lease:
    """A lease as long as the last, on its latest terms."""
    old, run = act.tenancy, act.estate.run_of(act.tenancy)
    number = act.row.new_lease_no or f"{run[0].number}-R{len(run)}"
    if stored_length(number) > limits.CODE_LENGTH or act.estate.is_taken(number):
        raise LeaseRefusal.CANNOT_RENEW.error(
            lease=old.number, problem=f"as {number}", advice="Put another number in New Lease No."
        )
    began, terms = old.signed.start, old.terms[-1]
    months = (start.year - began.year) * 12 + start.month - began.month
    whole_months = add_months(began, months) == start
    following = add_months(began, 2 * months) if whole_months else start + (start - began)
    rent = terms.monthly_rent if act.row.monthly_rent is None else act.row.monthly_rent
    return Lease(0, number, key(number), terms.room_id, act.tenant_id, start, following - DAY, rent)
