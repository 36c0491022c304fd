"""The rows of the shop's sheets, read but not yet judged. All amounts are in the book's currency.

A row's `version`, where given, is that of the record as its sender last saw it.
"""

from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from duesbook_ledger.core.values.roles import Role
from duesbook_ledger.core.values.rows import Row
from duesbook_ledger.modules.shop.records import (
    BookingAction,
    OrderAction,
    StockAction,
    ValueAction,
)


class Tendered(NamedTuple):
    name: str  # Balance, Points, Coupon or a payment method
    amount: Decimal | None = None  # of money, or a number of points. None means the rest
    code: str | None = None  # a coupon's, or a payment's reference


@dataclass(slots=True, kw_only=True)
class ShopRow(Row):
    role = Role.SECRETARY

    currency: str | None = None  # set only by a sign on an amount


@dataclass(slots=True, kw_only=True)
class ProductRow(ShopRow):
    sheet = "Products"

    product: str
    name: str
    price: Decimal
    parts: str | None = None  # `TIE x 2; PIN`
    stocked: bool | None = None
    version: int | None = None
    cleared: frozenset[str] = frozenset()


@dataclass(slots=True, kw_only=True)
class StockRow(ShopRow):
    sheet = "Stock"

    product: str
    day: date
    quantity: Decimal
    location: str | None = None
    reference: str | None = None
    action: StockAction | None = None  # a receipt or, below zero, an adjustment
    to_location: str | None = None
    reason: str | None = None
    unit_cost: Decimal | None = None
    batch: str | None = None


@dataclass(slots=True, kw_only=True)
class CounterRow(ShopRow):
    day: date
    method: str | None = None
    paid_into: str | None = None
    reference: str | None = None


@dataclass(slots=True, kw_only=True)
class SaleRow(CounterRow):
    sheet = "Sales"

    product: str
    quantity: Decimal  # below zero, a return
    member_no: str | None = None
    amount: Decimal | None = None  # for all of them
    unit_price: Decimal | None = None
    location: str | None = None
    batch: str | None = None


@dataclass(slots=True, kw_only=True)
class TakingsRow(CounterRow):
    sheet = "Takings"

    amount: Decimal


@dataclass(slots=True, kw_only=True)
class OrderRow(ShopRow):
    """One line of an order."""

    sheet = "Orders"

    order_no: str
    member_no: str
    day: date
    product: str
    quantity: int
    expires: date | None = None
    unit_price: Decimal | None = None


@dataclass(slots=True, kw_only=True)
class OrderActionRow(ShopRow):
    sheet = "Order Actions"

    order_no: str
    day: date
    action: OrderAction
    product: str | None = None
    quantity: int | None = None
    tenders: str | tuple[Tendered, ...] | None = None  # `Balance 40; Coupon SAVE30; Points 30`
    location: str | None = None
    method: str | None = None
    reason: str | None = None
    version: int | None = None
    batch: str | None = None


@dataclass(slots=True, kw_only=True)
class StoredValueRow(ShopRow):
    sheet = "Stored Value"

    member_no: str
    day: date
    action: ValueAction
    quantity: Decimal  # of money or points
    method: str | None = None
    reference: str | None = None
    reason: str | None = None


@dataclass(slots=True, kw_only=True)
class PointsRuleRow(ShopRow):
    sheet = "Points Rules"
    role = Role.FINANCE

    day: date
    earn: Decimal
    point_value: Decimal


class CouponAction(StrEnum):
    ISSUE = "Issue"
    VOID = "Void"


@dataclass(slots=True, kw_only=True)
class CouponRow(ShopRow):
    sheet = "Coupons"
    role = Role.FINANCE

    coupon: str
    day: date
    value: Decimal | None = None
    expires: date | None = None
    member_no: str | None = None
    action: CouponAction | None = None
    reason: str | None = None


@dataclass(slots=True, kw_only=True)
class FacilityRow(ShopRow):
    sheet = "Facilities"

    facility: str
    name: str | None = None
    capacity: int | None = None
    hourly_price: Decimal | None = None
    version: int | None = None


@dataclass(slots=True, kw_only=True)
class BookingRow(ShopRow):
    """A time with no offset is on the book's clock. An end of 24:00 is `time.max`."""

    sheet = "Bookings"

    booking_no: str
    facility: str
    member_no: str
    day: date
    start: time
    end: time
    end_day: date | None = None
    places: int | None = None
    hold_until: date | datetime | None = None  # without it, the booking is confirmed at once


@dataclass(slots=True, kw_only=True)
class BookingActionRow(ShopRow):
    sheet = "Booking Actions"

    booking_no: str
    day: date
    action: BookingAction
    tenders: str | tuple[Tendered, ...] | None = None
    method: str | None = None
    reason: str | None = None
    version: int | None = None
