"""The rows of the lease sheets, read but not yet judged."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from duesbook_ledger.core.values.roles import Role
from duesbook_ledger.core.values.rows import Row
from duesbook_ledger.modules.leasing.states import Step


@dataclass(slots=True, kw_only=True)
class RoomRow(Row):
    sheet = "Rooms"
    role = Role.SECRETARY

    room: str
    monthly_rent: Decimal
    building: str | None = None
    currency: str | None = None
    cleared: frozenset[str] = frozenset()


@dataclass(slots=True, kw_only=True)
class LeaseRow(Row):
    sheet = "Leases"
    role = Role.SECRETARY

    lease_no: str
    room: str
    member_no: str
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
    currency: str | None = None
    cleared: frozenset[str] = frozenset()


@dataclass(slots=True, kw_only=True)
class ReadingRow(Row):
    sheet = "Readings"
    role = Role.SECRETARY

    lease_no: str
    day: date
    meter: str
    reading: Decimal
    unit_price: Decimal | None = None
    new_meter: bool = False  # this is the opening reading of a replacement
    corrects: str | None = None  # why the last reading was wrong; this takes its place
    reverses: str | None = None  # why this reading, posted before, should not be there
    shares: str | None = None  # who shares the meter from this reading on
    currency: str | None = None


@dataclass(slots=True, kw_only=True)
class LeaseActionRow(Row):
    sheet = "Lease Actions"
    role = Role.SECRETARY  # some steps need more

    lease_no: str
    day: date
    action: Step
    reason: str | None = None
    amount: Decimal | None = None
    monthly_rent: Decimal | None = None
    room: str | None = None
    new_lease_no: str | None = None
    bill: str | None = None
    method: str | None = None
    leaving_on: date | None = None
    currency: str | None = None
