"""Water and electricity. Each reading after a meter's first bills what was used since the last."""

from datetime import date
from decimal import Decimal

from duesbook_ledger.core.journal.batch import Batch
from duesbook_ledger.core.receivables.accounts import Accounts
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.amounts import check_amount, require_currency
from duesbook_ledger.core.values.bill_numbers import bill_no
from duesbook_ledger.core.values.records import ChargeKind
from duesbook_ledger.core.values.refusals import Refusal
from duesbook_ledger.core.values.results import Outcome, Status
from duesbook_ledger.core.values.text import figure, spoken_date
from duesbook_ledger.modules.leasing import accounts as journal
from duesbook_ledger.modules.leasing import fees
from duesbook_ledger.modules.leasing.billing import Billing, days
from duesbook_ledger.modules.leasing.estate import Estate
from duesbook_ledger.modules.leasing.events import LeaseEvent
from duesbook_ledger.modules.leasing.records import Meter, Reading
from duesbook_ledger.modules.leasing.refusals import LeaseRefusal
from duesbook_ledger.modules.leasing.rows import ReadingRow
from duesbook_ledger.modules.leasing.states import Passing

_FINEST = Decimal("0.0001")
_BILLED_AS = {
    Meter.WATER: (ChargeKind.WATER, journal.WATER),
    Meter.ELECTRICITY: (ChargeKind.ELECTRICITY, journal.ELECTRICITY),
}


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
    batch.require_not_future(row.day)
    return row.day, None


def read(row: ReadingRow, estate: Estate, accounts: Accounts) -> Outcome:
    batch, tenancy = estate.batch, estate.tenancy(row.lease_no)
    batch.authorise(row)
    estate.require_possible(tenancy, Passing.READ_METER, row.day)
    billing, currency = Billing(tenancy, estate, accounts), tenancy.signed.currency
    require_currency(row.currency, currency, f"lease {tenancy.number}")
    standing = _standing(billing, row.meter)
    prices = [row.unit_price, *(each.unit_price for each in reversed(standing))]
    price = next((each for each in prices if each is not None), None)
    wrong, day = None, row.day
    if row.corrects or row.reverses:
        wrong, day = _wrong(row, standing, billing), max(day, batch.first_open_day)
        standing.pop()
    if wrong and row.reverses:
        batch.begin_event(LeaseEvent.READING_REVERSED, day, row, row.reverses, wrong.event_id)
        return Outcome(Status.POSTED, billing.finish(_take_back(billing, wrong, day)))
    if standing and row.day < standing[-1].day:
        raise LeaseRefusal.READING_TOO_EARLY.error(day=spoken_date(standing[-1].day))
    opening = row.new_meter or not standing or (wrong is not None and wrong.previous is None)
    last = None if opening else standing[-1]
    amount = _price(row, last, price, billing) if last else None

    batch.begin_event(
        LeaseEvent.METER_READING, day, row, row.corrects, wrong.event_id if wrong else None
    )
    outcome = f"{_take_back(billing, wrong, day)} " if wrong else ""
    billed = None
    if last and amount:
        period = fees.Period(last.day, row.day, whole=False)
        words = f"{row.meter.lower()} {days(period)}"
        billed = billing.raise_bill(*_BILLED_AS[row.meter], words, amount, row.day, row.day, period)
        used = f"{figure(row.reading - last.reading)} units at {figure(price or Decimal(0))}"
        outcome += f"Bill {billed.number}: {used}, {billing.spoken(amount)}."
    else:
        outcome += "Nothing to bill." if last else "Opening reading."
    estate.record(
        Reading,
        tenancy.lease.id,
        last.room_id if last else tenancy.terms_on(row.day).room_id,
        row.meter.value,
        row.day,
        row.reading,
        last.reading if last else None,
        price,
        billed.bill.id if billed else None,
    )
    return Outcome(Status.POSTED, billing.finish(outcome))


def _standing(billing: Billing, meter: Meter) -> list[Reading]:
    """A renewal goes on with the same meters."""
    run = billing.estate.run_of(billing.tenancy)
    readings = sorted(each for tenancy in run for each in tenancy.readings if each.meter == meter)
    reversed_ids = {each.reverses_id for each in readings}
    return [each for each in readings if not each.reverses_id and each.id not in reversed_ids]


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
    estate, batch = billing.estate, billing.estate.batch
    estate.add(
        wrong._replace(
            id=batch.number(Reading), event_id=batch.event_id, bill_id=None, reverses_id=wrong.id
        )
    )
    outcome = f"The reading {figure(wrong.reading)} of {spoken_date(wrong.day)} is taken back"
    if wrong.bill_id is None:
        return f"{outcome}."
    own = Billing(estate.tenancies[wrong.lease_id], estate, billing.accounts)
    billed = own.billed(estate.bill(bill_no(wrong.bill_id)))
    if billed.owed.worth:
        own.cancel(billed, day)
    return f"{outcome}, with bill {billed.number}."
