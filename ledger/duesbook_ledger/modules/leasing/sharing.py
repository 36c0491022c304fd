"""Whose a meter is: one tenancy's, or shared between several from one reading to the next."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple

from duesbook_ledger.core.values.amounts import require_currency
from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.core.values.text import figure, key, listed, spoken_date
from duesbook_ledger.modules.leasing import shares
from duesbook_ledger.modules.leasing.billing import Billing
from duesbook_ledger.modules.leasing.estate import Estate
from duesbook_ledger.modules.leasing.meter_names import meter_name
from duesbook_ledger.modules.leasing.records import Reading
from duesbook_ledger.modules.leasing.refusals import LeaseHold, LeaseRefusal
from duesbook_ledger.modules.leasing.rows import ReadingRow
from duesbook_ledger.modules.leasing.states import MACHINE, Passing
from duesbook_ledger.modules.leasing.tenancy import Tenancy


def standing(estate: Estate, tenancy: Tenancy, meter: str) -> list[Reading]:
    """A renewal goes on with the same meters."""
    run, wanted = estate.run_of(tenancy), key(meter_name(meter))
    readings = sorted(r for each in run for r in each.readings if key(r.meter) == wanted)
    reversed_ids = {each.reverses_id for each in readings}
    return [each for each in readings if not each.reverses_id and each.id not in reversed_ids]


class Sharing(NamedTuple):
    leases: dict[Tenancy, Decimal]
    in_all: Decimal

    @property
    def landlords(self) -> Decimal:
        return self.in_all - sum(self.leases.values())

    @property
    def is_shared(self) -> bool:
        return len(self.leases) > 1 or bool(self.landlords)

    @property
    def in_words(self) -> str:
        parts = [(each.number, share) for each, share in self.leases.items()]
        parts += [("the landlord", self.landlords)] * bool(self.landlords)
        return listed([f"{who} ({figure(share)} of {figure(self.in_all)})" for who, share in parts])


def left_by(reading: Reading | None, row: ReadingRow, billing: Billing) -> Sharing:
    """As a reading left it, less any tenant who has gone since."""
    if not (reading and reading.shares_in_all) or (row.new_meter and not reading.share):
        return Sharing({billing.tenancy: Decimal(1)}, Decimal(1))
    estate, leases = billing.estate, {}
    for each in estate.read_together[reading.event_id]:
        tenancy = _to_bill(estate.tenancies[each.lease_id], row.day, billing)
        has_gone = tenancy.state not in MACHINE[Passing.READ_METER] or bool(
            tenancy.handover and tenancy.last_day <= reading.day < row.day
        )
        if each.share and (tenancy is billing.tenancy or not has_gone):
            leases[tenancy] = each.share
        elif each.share and not (row.confirm or (row.shares and row.reading == reading.reading)):
            raise LeaseHold.SHARER_HAS_LEFT.error(
                lease=tenancy.number, reading=figure(reading.reading), day=spoken_date(reading.day)
            )
    return Sharing(leases, reading.shares_in_all)


def as_typed(row: ReadingRow, billing: Billing) -> Sharing:
    estate, typed, leases = billing.estate, shares.parse(row.shares or ""), {}
    for number, share in typed.items():
        if key(number) != shares.LANDLORD or estate.find(number):
            if not (named := estate.find(number)):
                raise LeaseRefusal.BAD_SHARES.error(
                    typed=f"{row.shares}, and there is no lease {number}"
                )
            estate.require_possible(named, Passing.READ_METER, row.day)
            require_currency(
                billing.tenancy.signed.currency, named.signed.currency, f"lease {named.number}"
            )
            if (tenancy := _to_bill(named, row.day, billing)) in leases:
                raise LeaseRefusal.BAD_SHARES.error(typed=row.shares)
            leases[tenancy] = share
    return Sharing(leases, sum(typed.values(), ZERO))


def _to_bill(tenancy: Tenancy, day: date, billing: Billing) -> Tenancy:
    """The row's own lease, or else whichever of another's renewals is running."""
    run = billing.estate.run_of(tenancy)
    if billing.tenancy in run:
        return billing.tenancy
    return next((each for each in reversed(run) if each.signed.start <= day), run[0])


def billed_others(reading: Reading, estate: Estate) -> bool:
    return any(each.previous is not None for each in estate.read_together[reading.event_id])


def read_apart(reading: Reading, estate: Estate, *, leavers_too: bool = False) -> Tenancy | None:
    """A lease that shared this reading, and has had another since."""
    for each in estate.read_together[reading.event_id]:
        tenancy = estate.tenancies[each.lease_id]
        if (each.share or leavers_too) and standing(estate, tenancy, each.meter)[-1] != each:
            return tenancy
    return None


def hold_if_doubtful(
    row: ReadingRow,
    last: Reading | None,
    amount: Decimal,
    old: Sharing,
    new: Sharing,
    billing: Billing,
) -> None:
    estate, tenancy = billing.estate, billing.tenancy
    joining = [each for each in new.leases if each not in old.leases]
    if last and amount and (early := [e.number for e in joining if e.signed.start <= last.day]):
        raise LeaseHold.SHARES_COUNT_LATER.error(
            leases=listed(early), reading=figure(last.reading), day=spoken_date(last.day)
        )
    for each in joining:
        for own in standing(estate, each, row.meter)[-1:]:
            if own.share != 0 and own.reading != row.reading and not row.corrects:
                raise LeaseHold.HAS_OWN_METER.error(lease=each.number, meter=own.meter.lower())
    if not (last and amount):
        return
    building = estate.rooms[last.room_id].building
    for twin in estate.read_alike[row.day, row.reading]:
        other = estate.tenancies[twin.lease_id]
        if (
            (key(twin.meter), twin.previous) == (key(last.meter), last.reading)
            and estate.rooms[twin.room_id].building == building
            and other not in (*estate.run_of(tenancy), *old.leases)
            and twin in standing(estate, other, twin.meter)
        ):
            raise LeaseHold.SAME_METER.error(
                lease=other.number, reading=figure(last.reading), day=spoken_date(last.day)
            )
