"""The rows that the book stores about leases."""

from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

RENT_DAYS = range(1, 29)  # which every month has

# Editable records. They are outside the hash chain, and each change is logged.


class Room(NamedTuple):
    id: int
    name: str
    name_key: str
    building: str | None
    monthly_rent: Decimal  # the list rent, which no signed lease follows
    currency: str


class Lease(NamedTuple):
    """A lease as typed. It can be edited until it is signed or voided."""

    id: int
    lease_no: str
    lease_key: str
    room_id: int
    member_id: int
    start: date
    end: date | None = None
    monthly_rent: Decimal | None = None
    deposit: Decimal | None = None
    pay_every: int | None = None
    in_advance: bool | None = None
    bill_from: date | None = None
    deposit_held: Decimal | None = None
    scheme: str | None = None
    arrears: Decimal | None = None
    rent_day: int | None = None


# Posted rows. Each belongs to one event, and is covered by that event's hash.


class Signing(NamedTuple):
    """What was agreed. The room and the rent can change, and are in `Terms`."""

    id: int
    event_id: int
    lease_id: int
    member_id: int
    start: date
    end: date | None
    bill_from: date  # later than the start, for a lease that was running before the book had it
    pay_every: int  # months
    in_advance: bool
    deposit: Decimal
    currency: str
    scheme: str | None
    renews_id: int | None  # the lease before it
    first_lease_id: int  # of the run of renewals that it is in, which may be itself
    rent_day: int | None = None  # of the month, on which periods start


class Terms(NamedTuple):
    """The room and rent from a day until the lease's next terms, or its last day."""

    id: int
    event_id: int
    lease_id: int
    day: date
    room_id: int
    monthly_rent: Decimal


class LeaseStep(NamedTuple):
    """The log of a lease. Who took the step, and why, are on its event."""

    id: int
    event_id: int
    lease_id: int
    day: date  # of a Handover, the move-out day
    step: str
    from_state: str
    to_state: str
    settlement_id: int | None = None  # that it draws up, approves, voids or pays out
    method_id: int | None = None  # by which a refund was paid
    leaving_on: date | None = None  # the last day, as a notice gives it


class Bill(NamedTuple):
    """A charge under a lease. A negative bill is an adjustment of the charge that it corrects."""

    id: int
    event_id: int
    lease_id: int
    charge_id: int
    amount: Decimal
    period_start: date | None = None
    period_end: date | None = None
    monthly_rent: Decimal | None = None  # what its days are priced from
    supplement: bool = False  # the difference that a new rent makes to a period already billed
    service: str | None = None  # a service charge is a supplement to the rent, under its own name


class ServiceCharge(NamedTuple):
    """What a service costs from a day on, through renewals too. Zero stops it."""

    id: int
    event_id: int
    lease_id: int
    name: str
    day: date
    monthly: Decimal


class Meter(StrEnum):
    """Those that have an income account of their own. A meter may have any other name."""

    WATER = "Water"
    ELECTRICITY = "Electricity"


class Reading(NamedTuple):
    id: int
    event_id: int
    lease_id: int
    room_id: int
    meter: str
    day: date
    reading: Decimal
    previous: Decimal | None  # empty for a meter's opening reading
    unit_price: Decimal | None
    bill_id: int | None
    reverses_id: int | None = None  # a row with this only takes back the reading that it copies
    # A shared meter's reading has a row for each lease. These two count from this reading on.
    share: Decimal | None = None  # nothing, once the lease has stopped sharing
    shares_in_all: Decimal | None = None


class Settlement(NamedTuple):
    """The figures of a move-out, as drawn up. Nothing moves until it is approved."""

    id: int
    event_id: int
    lease_id: int
    moved_out: date
    open_bills: Decimal
    deposit_held: Decimal
    unused_rent: Decimal  # that was paid
    deposit_refund: Decimal  # what the open bills leave of the deposit
    rent_refund: Decimal  # and of the unused rent
    still_owing: Decimal
    currency: str


class SettlementPart(StrEnum):
    OPEN_BILL = "open bill"
    DEPOSIT = "deposit"
    RENT = "rent"


class SettlementLine(NamedTuple):
    """The lines of each part add up to Open Bills, Deposit Held and Unused Rent."""

    id: int
    event_id: int
    settlement_id: int
    part: str
    bill_id: int
    amount: Decimal


class SettlementCharge(NamedTuple):
    """An open bill of a settlement that is not the lease's own, such as one from Charges."""

    id: int
    event_id: int
    settlement_id: int
    charge_id: int
    amount: Decimal


class SchemeMove(NamedTuple):
    """A deposit going to a protection scheme. It is still owed to the tenant."""

    id: int
    event_id: int
    lease_id: int
    day: date
    amount: Decimal  # negative brings it back
    currency: str
    account: str  # where it came from, or goes back to
