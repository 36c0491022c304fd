"""Meters. Each reading after a meter's first bills what was used since the last.

A shared meter is read once, under any of its leases. Each of them gets a record of the reading in
the same event, which says what share that lease has from then on.
"""

from datetime import date, timedelta
from decimal import Decimal

from rapidfuzz import fuzz

from duesbook_ledger.core.journal.batch import Batch
from duesbook_ledger.core.receivables.accounts import Accounts
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.amounts import check_amount, require_currency
from duesbook_ledger.core.values.bill_numbers import bill_no
from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.core.values.refusals import Refusal
from duesbook_ledger.core.values.results import Outcome, Status
from duesbook_ledger.core.values.text import figure, key, listed, spoken_date
from duesbook_ledger.modules.leasing import fees, shares, sharing
from duesbook_ledger.modules.leasing.billing import Billing, days
from duesbook_ledger.modules.leasing.estate import Estate
from duesbook_ledger.modules.leasing.events import LeaseEvent
from duesbook_ledger.modules.leasing.meter_names import billed_as, meter_name
from duesbook_ledger.modules.leasing.records import Reading
from duesbook_ledger.modules.leasing.refusals import LeaseHold, LeaseRefusal
from duesbook_ledger.modules.leasing.rows import ReadingRow
from duesbook_ledger.modules.leasing.states import Passing

_FINEST = Decimal("0.0001")
_ALIKE = 75  # out of 100, for two names that may be one meter's
_FINAL_READING_WITHIN = timedelta(days=7)  # of the move-out


def check_reading(row: ReadingRow, batch: Batch) -> tuple[date, None]:
    for column, value in (("Reading", row.reading), ("Unit Price", row.unit_price or Decimal(0))):
        if value < 0:
            raise Refusal.AMOUNT_NEGATIVE.error(column=column, amount=f"{value:f}")
        if value > limits.MAX_AMOUNT:
            raise Refusal.AMOUNT_TOO_LARGE.error(column=column, limit=f"{limits.MAX_AMOUNT:,}")
        if value % _FINEST:
            raise LeaseRefusal.READING_TOO_FINE.error(column=column, value=f"{value:f}")
    if row.corrects and row.reverses:
        raise Refusal.COLUMN_UNUSED.error(action="Reverses", column="Corrects")
    if row.shares:
        shares.parse(row.shares)
    batch.require_not_future(row.day)
    return row.day, None


def read(row: ReadingRow, estate: Estate, accounts: Accounts) -> Outcome:
    batch, tenancy = estate.batch, estate.tenancy(row.lease_no)
    batch.authorise(row)
    estate.require_possible(tenancy, Passing.READ_METER, row.day)
    billing, currency = Billing(tenancy, estate, accounts), tenancy.signed.currency
    require_currency(row.currency, currency, f"lease {tenancy.number}")
    standing = sharing.standing(estate, tenancy, row.meter)
    meter = standing[-1].meter if standing else str(meter_name(row.meter))
    prices = [row.unit_price, *(each.unit_price for each in reversed(standing))]
    price = next((each for each in prices if each is not None), None)
    wrong, day = None, row.day
    if row.corrects or row.reverses:
        wrong, day = _wrong(row, standing, billing), max(day, batch.first_open_day)
        if apart := sharing.read_apart(wrong, estate, leavers_too=True):
            raise LeaseRefusal.READ_APART.error(lease=apart.number, meter=meter.lower())
        standing.pop()
    if wrong and row.reverses:
        batch.begin_event(LeaseEvent.READING_REVERSED, day, row, row.reverses, wrong.event_id)
        return Outcome(Status.POSTED, billing.finish(_take_back(billing, wrong, day)))
    if standing and row.day < standing[-1].day:
        raise LeaseRefusal.READING_TOO_EARLY.error(day=spoken_date(standing[-1].day))
    if not (standing or wrong or row.confirm):
        _hold_if_misspelt(meter, billing)
    before = standing[-1] if standing else None
    opening = row.new_meter or not standing or (wrong is not None and wrong.previous is None)
    if before and before.share == 0 and not opening:
        raise LeaseRefusal.NO_LONGER_SHARES.error(lease=tenancy.number, meter=meter.lower())
    if wrong and wrong.previous is None and sharing.billed_others(wrong, estate):
        raise LeaseRefusal.JOINED_THEN.error(lease=tenancy.number)
    last = None if opening else before
    amount = _price(row, last, price, billing) if last else ZERO
    if before and not wrong and (apart := sharing.read_apart(before, estate)):
        if not (row.new_meter and row.shares):
            raise LeaseRefusal.READ_APART.error(lease=apart.number, meter=meter.lower())
        before = None
    old = sharing.left_by(before, row, billing)
    new = (
        sharing.as_typed(row, billing)
        if row.shares
        else sharing.left_by(wrong, row, billing)
        if wrong
        else old
    )
    if not row.confirm:
        sharing.hold_if_doubtful(row, last, amount, old, new, billing)

    batch.begin_event(
        LeaseEvent.METER_READING, day, row, row.corrects, wrong.event_id if wrong else None
    )
    outcome = f"{_take_back(billing, wrong, day)} " if wrong else ""
    parts = shares.divide(amount, [*old.leases.values(), old.landlords], currency)
    part_of, raised = dict(zip(old.leases, parts, strict=False)), []
    for each in sorted({tenancy, *old.leases, *new.leases}, key=lambda each: each.lease.id):
        own, billed = Billing(each, estate, accounts), None
        follows = last if each in old.leases else None
        if follows and part_of[each]:
            period = fees.Period(follows.day, row.day, whole=False)
            words = f"{meter.lower()} {days(period)}"
            if old.is_shared:
                words += f", share {figure(old.leases[each])} of {figure(old.in_all)}"
            billed = own.raise_bill(
                *billed_as(meter), words, part_of[each], row.day, row.day, period
            )
            raised.append((each, billed))
        room_id = each.terms_on(row.day).room_id
        estate.record(
            Reading,
            each.lease.id,
            last.room_id if last and each is tenancy else room_id,
            meter,
            row.day,
            row.reading,
            follows.reading if follows else None,
            price,
            billed.bill.id if billed else None,
            None,
            new.leases.get(each, ZERO) if old.is_shared or new.is_shared else None,
            new.in_all if old.is_shared or new.is_shared else None,
        )
        if each is not tenancy:
            accounts.settle(own.tenant_id)
    if last and raised:
        used = f"{figure(row.reading - last.reading)} units at {figure(price or ZERO)}"
        used += f", {billing.spoken(amount)}"
        each_pays = [f"{t.number} {billing.spoken(b.bill.amount)} ({b.number})" for t, b in raised]
        if old.is_shared:
            outcome += f"{used}: {listed(each_pays)}."
        else:
            outcome += f"Bill {raised[0][1].number}: {used}."
    else:
        outcome += "Nothing to bill." if last else "Opening reading."
    if new != old:
        outcome += f" From here on it is paid for by {new.in_words}."
    return Outcome(Status.POSTED, billing.finish(outcome))


def hold_if_unread(billing: Billing, moved_out: date) -> None:
    """A meter that was last read before the move-out has units that nobody has been billed for."""
    estate, tenancy = billing.estate, billing.tenancy
    names = {key(r.meter): r.meter for each in estate.run_of(tenancy) for r in each.readings}
    terms, unread = tenancy.terms_on(moved_out), []
    for name in names.values():
        for last in sharing.standing(estate, tenancy, name)[-1:]:
            is_left = last.share == 0 or (last.room_id != terms.room_id and last.day >= terms.day)
            if not is_left and (last.day < moved_out or last.previous is None):
                unread.append(f"{name.lower()} (last read on {spoken_date(last.day)})")
    if unread:
        raise LeaseHold.NO_FINAL_READING.error(
            lease=tenancy.number, meters=listed(unread), day=spoken_date(moved_out)
        )


def hold_if_billed_after(billing: Billing, moved_out: date) -> None:
    """A move-out that is typed late may find the tenant billed for what others have used since."""
    metered = {r.bill_id for each in billing.estate.run_of(billing.tenancy) for r in each.readings}
    if late := [
        f"{each.owed.charge.description} ({billing.spoken(each.owed.worth)})"
        for each in billing.bills(whole_run=True)
        if each.bill.id in metered
        and not each.owed.adjustments  # or a person has dealt with it
        and (each.first >= moved_out < each.last or each.last - moved_out > _FINAL_READING_WITHIN)
    ]:
        raise LeaseHold.METERED_AFTER_LEAVING.error(
            lease=billing.tenancy.number, day=spoken_date(moved_out), bills=listed(late)
        )


def _hold_if_misspelt(meter: str, billing: Billing) -> None:
    """A misspelt name would open a meter, and so bill nothing."""
    run = billing.estate.run_of(billing.tenancy)
    for known in sorted({reading.meter for each in run for reading in each.readings}):
        is_alike = fuzz.partial_ratio(key(meter), key(known)) >= _ALIKE
        if is_alike and sharing.standing(billing.estate, billing.tenancy, known):
            raise LeaseHold.ANOTHER_METER.error(
                lease=billing.tenancy.number, typed=meter, known=known
            )


def _wrong(row: ReadingRow, standing: list[Reading], billing: Billing) -> Reading:
    """The reading to take back. It must be the last, since each is billed from the one before."""
    billing.estate.batch.require_finance("Taking a reading back")
    last = standing[-1] if standing else None
    if not last or row.day < last.day or (row.reverses and last.reading != row.reading):
        raise LeaseRefusal.NOT_THE_LAST_READING.error(
            lease=billing.tenancy.number,
            meter=row.meter.lower(),
            last=f"{figure(last.reading)} on {spoken_date(last.day)}" if last else "yet to come",
        )
    return last


def _price(row: ReadingRow, last: Reading, price: Decimal | None, billing: Billing) -> Decimal:
    tenancy, currency = billing.tenancy, billing.tenancy.signed.currency
    for moved in tenancy.terms:
        if moved.room_id != last.room_id and last.day <= moved.day < row.day:
            raise LeaseRefusal.READING_OF_WHICH_ROOM.error(
                lease=tenancy.number,
                room=billing.estate.rooms[moved.room_id].name,
                day=spoken_date(moved.day),
            )
    if row.reading < last.reading:
        raise LeaseRefusal.READING_TOO_LOW.error(
            reading=figure(row.reading), last=figure(last.reading), day=spoken_date(last.day)
        )
    if price is None:
        raise LeaseRefusal.NO_UNIT_PRICE.error()
    amount = fees.metered(row.reading - last.reading, price, currency)
    check_amount("The bill", amount, currency)
    return amount


def _take_back(billing: Billing, wrong: Reading, day: date) -> str:
    estate, batch, numbers = billing.estate, billing.estate.batch, []
    for each in estate.read_together[wrong.event_id]:
        estate.add(
            each._replace(
                id=batch.number(Reading), event_id=batch.event_id, bill_id=None, reverses_id=each.id
            )
        )
        if each.bill_id:
            own = Billing(estate.tenancies[each.lease_id], estate, billing.accounts)
            billed = own.billed(estate.bill(bill_no(each.bill_id)))
            if billed.owed.worth:
                own.cancel(billed, day)
            numbers.append(billed.number)
    outcome = f"The reading {figure(wrong.reading)} of {spoken_date(wrong.day)} is taken back"
    bills = f", with bill{'s' * (len(numbers) > 1)} {listed(numbers)}" if numbers else ""
    return f"{outcome}{bills}."
