"""Adding and editing rooms and draft leases. A row updates by name, and a blank erases nothing."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal

from duesbook_ledger.core.people.changes import Cause, describe, edits_between
from duesbook_ledger.core.people.register import Register
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.amounts import check_amount, require_currency
from duesbook_ledger.core.values.money import plain, spoken
from duesbook_ledger.core.values.refusals import Refusal
from duesbook_ledger.core.values.results import Outcome, Status
from duesbook_ledger.core.values.rows import Row
from duesbook_ledger.core.values.text import differences, key, spoken_date
from duesbook_ledger.modules.leasing.estate import Estate
from duesbook_ledger.modules.leasing.records import RENT_DAYS, Lease, Room
from duesbook_ledger.modules.leasing.refusals import LeaseHold, LeaseRefusal
from duesbook_ledger.modules.leasing.rows import LeaseRow, RoomRow
from duesbook_ledger.modules.leasing.states import State
from duesbook_ledger.modules.leasing.tenancy import Tenancy

ROOM = "room"
LEASE = "lease"

_OPTIONAL_COLUMNS = {
    "end": "End",
    "monthly_rent": "Monthly Rent",
    "deposit": "Deposit",
    "pay_every": "Pay Every",
    "in_advance": "In Advance",
    "bill_from": "Bill From",
    "deposit_held": "Deposit Held",
    "scheme": "Deposit Scheme",
    "arrears": "Arrears",
    "rent_day": "Rent Day",
}
_MONTHS_IN_YEAR = 12
_UNCHANGED = Outcome(Status.ALREADY_POSTED, "No change.")

_Shown = Mapping[str, str | None]


def post_room(row: RoomRow, estate: Estate) -> Outcome:
    batch, known = estate.batch, estate.find_room(row.room)
    currency = known.currency if known else row.currency or batch.settings.currency
    require_currency(row.currency, currency, f"the rent of {row.room}")
    check_amount("Monthly Rent", row.monthly_rent, currency)
    building = row.building or (known.building if known and not row.cleared else None)
    if known is None:
        batch.authorise(row)
        room = Room(
            batch.number(Room), row.room, key(row.room), building, row.monthly_rent, currency
        )
        batch.add(room)
        estate.changes.log((ROOM, room.id), row, {"Room": (None, room.name)}, Cause.ADDED)
        outcome = Outcome(Status.POSTED, f"New room, at {spoken(room.monthly_rent, currency)}.")
    else:
        room = known._replace(building=building, monthly_rent=row.monthly_rent)
        outcome = _UNCHANGED
        if edits := edits_between(_room_shown(known), _room_shown(room)):
            if "Building" in edits and known.building and building and not row.confirm:
                raise LeaseHold.ANOTHER_BUILDING.error(
                    room=known.name, known=known.building, typed=building
                )
            estate.changes.check((ROOM, room.id), room.name, row, edits)
            batch.authorise(row)
            batch.change(room)
            estate.changes.log((ROOM, room.id), row, edits)
            outcome = Outcome(Status.POSTED, f"{describe(edits)}. No signed lease changes.")
    estate.know_room(room)
    estate.changes.state((ROOM, room.id), row, _room_shown(room))
    return outcome


def post_lease(row: LeaseRow, estate: Estate, register: Register) -> Outcome:
    room, member = estate.room(row.room), register.member(row.member_no)
    require_currency(row.currency, room.currency, f"the rent of {room.name}")
    known = estate.find(row.lease_no)
    blank = Lease(0, row.lease_no, key(row.lease_no), room.id, member.id, row.start)
    before = _as_agreed(known) if known else blank
    typed = {
        field: getattr(row, field)
        for field in _OPTIONAL_COLUMNS
        if getattr(row, field) is not None or field in row.cleared
    }
    lease = before._replace(room_id=room.id, member_id=member.id, start=row.start, **typed)
    now = _lease_shown(lease, estate, register)

    if known is None:
        _check(lease, room.currency)
        known = add_draft(lease, row, estate)
        outcome = Outcome(Status.POSTED, "New draft. Sign it on the Lease Actions sheet.")
    elif not (edits := edits_between(was := _lease_shown(before, estate, register), now)):
        outcome = _UNCHANGED
    elif known.state is not State.DRAFT:
        raise LeaseRefusal.NO_LONGER_A_DRAFT.error(
            lease=known.number, state=known.state.words, differences=differences(was, now)
        )
    else:
        _check(lease, room.currency)
        estate.changes.check((LEASE, lease.id), lease.lease_no, row, edits)
        estate.batch.authorise(row)
        estate.batch.change(lease)
        estate.know_lease(lease)
        estate.changes.log((LEASE, lease.id), row, edits)
        outcome = Outcome(Status.POSTED, f"{describe(edits)}.")
    estate.changes.state((LEASE, known.lease.id), row, now)
    return outcome


def add_draft(lease: Lease, row: Row, estate: Estate) -> Tenancy:
    estate.batch.authorise(row)
    lease = lease._replace(id=estate.batch.number(Lease))
    estate.batch.add(lease)
    estate.changes.log((LEASE, lease.id), row, {"Lease No": (None, lease.lease_no)}, Cause.ADDED)
    return estate.know_lease(lease)


def _as_agreed(tenancy: Tenancy) -> Lease:
    """With the blanks that signing filled in, so that typing those values is no change."""
    if not (signing := tenancy.signing):
        return tenancy.lease
    return tenancy.lease._replace(
        monthly_rent=tenancy.terms[0].monthly_rent,
        deposit=signing.deposit,
        pay_every=signing.pay_every,
        in_advance=signing.in_advance,
        rent_day=signing.rent_day,
    )


def _check(lease: Lease, currency: str) -> None:
    for field in ("monthly_rent", "deposit", "deposit_held", "arrears"):
        if (amount := getattr(lease, field)) is not None:
            check_amount(_OPTIONAL_COLUMNS[field], amount, currency)
    if lease.pay_every is not None and not 1 <= lease.pay_every <= _MONTHS_IN_YEAR:
        raise LeaseRefusal.PAY_EVERY.error(months=lease.pay_every)
    if lease.rent_day is not None and lease.rent_day not in RENT_DAYS:
        raise LeaseRefusal.RENT_DAY.error(day=lease.rent_day)
    if lease.deposit_held and not (lease.bill_from and lease.deposit_held <= (lease.deposit or 0)):
        raise LeaseRefusal.DEPOSIT_HELD.error()
    if lease.arrears and not lease.bill_from:
        raise Refusal.COLUMN_NEEDED.error(action="Arrears", columns="a Bill From")

    def wrong(column: str, day: date, problem: str) -> Exception:
        return LeaseRefusal.LEASE_DATES.error(column=column, day=spoken_date(day), problem=problem)

    if lease.end and lease.end < lease.start:
        raise wrong("End", lease.end, "before Start")
    if lease.end and lease.end.year - lease.start.year > limits.MAX_CONTRACT_YEARS:
        raise wrong("End", lease.end, f"more than {limits.MAX_CONTRACT_YEARS} years after Start")
    if lease.bill_from and not lease.start <= lease.bill_from <= (lease.end or date.max):
        raise wrong("Bill From", lease.bill_from, "not between Start and End")


def _room_shown(room: Room) -> _Shown:
    return {"Monthly Rent": plain(room.monthly_rent, room.currency), "Building": room.building}


def _lease_shown(lease: Lease, estate: Estate, register: Register) -> _Shown:
    room, households = estate.rooms[lease.room_id], register.households
    shown: dict[str, str | None] = {
        "Room": room.name,
        "Member No": households.kept(lease.member_id).member_no,
        "Start": spoken_date(lease.start),
    }
    for field, column in _OPTIONAL_COLUMNS.items():
        match value := getattr(lease, field):
            case bool():
                shown[column] = "yes" if value else "no"
            case Decimal():
                shown[column] = plain(value, room.currency)
            case date():
                shown[column] = spoken_date(value)
            case _:
                shown[column] = None if value is None else str(value)
    return shown
