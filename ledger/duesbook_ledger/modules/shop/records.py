"""The rows that the book stores about the shop."""

from datetime import date, datetime
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

# Editable records. They are outside the hash chain, and each change is logged.


class Product(NamedTuple):
    id: int
    code: str
    code_key: str
    name: str
    price: Decimal
    stocked: bool  # False for a bundle, and for what is never counted, such as a service
    parts: str | None  # of a bundle, as JSON: [[product's id, how many], ...]
    version: int


class Location(NamedTuple):
    id: int
    name: str
    name_key: str


class Facility(NamedTuple):
    id: int
    code: str
    code_key: str
    name: str
    capacity: int  # how many places it has at one time
    hourly_price: Decimal  # of one place
    version: int


# Posted rows. Each belongs to one event, and is covered by that event's hash.


class StockAction(StrEnum):
    RECEIVE = "Receive"
    TRANSFER = "Transfer"
    COUNT = "Count"
    ADJUST = "Adjust"
    BRING_IN = "Bring In"
    REVALUE = "Revalue"


SELL = "Sell"  # at the counter or, above zero, back from it
PICK = "Pick"  # moves nothing: it names the batch that its event's shipment came from
ARRIVALS = (StockAction.RECEIVE, StockAction.BRING_IN)


class StockMove(NamedTuple):
    id: int
    event_id: int
    product_id: int
    day: date
    action: str
    quantity: int  # into the location, so negative for a transfer; for a count, the difference
    location_id: int
    to_location_id: int | None
    counted: int | None  # or how many were revalued, or picked
    reference: str | None
    unit_cost: Decimal | None = None
    batch_name: str | None = None


class CounterSale(NamedTuple):
    """Goods handed over and paid for at once or, with no product, takings. A refund is negative."""

    id: int
    event_id: int
    day: date
    product_id: int | None
    quantity: int | None
    amount: Decimal
    method_id: int
    account: str  # that the money landed in
    member_id: int | None
    reference: str | None


class Order(NamedTuple):
    id: int
    event_id: int
    order_no: str
    order_key: str
    member_id: int
    day: date
    expires: date | None  # the last day for which it keeps its stock unpaid
    charge_id: int


class OrderLine(NamedTuple):
    id: int
    event_id: int
    order_id: int
    product_id: int
    name: str
    quantity: int
    unit_price: Decimal


class OrderPart(NamedTuple):
    """The stock that one unit of a line moves: the product itself, or a bundle's parts."""

    id: int
    event_id: int
    line_id: int
    product_id: int
    quantity: int


class OrderAction(StrEnum):
    """What people type on the Order Actions sheet."""

    PAY = "Pay"
    SHIP = "Ship"
    RECEIVE = "Receive"
    RETURN = "Return"
    CANCEL = "Cancel"
    REFUND = "Refund"


ORDER = "Order"
EXPIRE = "Expire"


class OrderStep(NamedTuple):
    """An order's version is how many of these it has."""

    id: int
    event_id: int
    order_id: int
    day: date
    step: str  # an `OrderAction`, `ORDER` or `EXPIRE`
    amount: Decimal  # the price of the goods concerned, or the money paid or refunded
    points: Decimal | None = None  # earned by a shipment; negative, taken back
    location_id: int | None = None  # that goods were returned to, or first shipped from
    method_id: int | None = None  # by which a refund was paid


class OrderMove(NamedTuple):
    """How much of a line a step shipped, received, returned, cancelled or let expire."""

    id: int
    event_id: int
    step_id: int
    line_id: int
    quantity: int


class Promise(StrEnum):
    ACTIVE = "active"
    FULFILLED = "fulfilled"
    CANCELLED = "cancelled"
    EXPIRED = "expired"


class Commitment(NamedTuple):
    """Stock promised to an order or, below zero, no longer promised."""

    id: int
    event_id: int
    order_id: int
    product_id: int
    day: date
    quantity: int
    state: str  # a `Promise`: what became of it


class TenderKind(StrEnum):
    MONEY = "money"
    BALANCE = "balance"
    POINTS = "points"
    COUPON = "coupon"


class Tender(NamedTuple):
    """One part of paying for an order or a booking or, below zero, of giving it back."""

    id: int
    event_id: int
    charge_id: int
    credit_id: int
    day: date
    kind: str
    amount: Decimal
    points: Decimal | None = None
    coupon_id: int | None = None  # that was used, or that is issued in its place


class ValueAction(StrEnum):
    TOP_UP = "Top Up"
    FROM_CREDIT = "From Credit"
    TO_CREDIT = "To Credit"
    BRING_IN = "Bring In"
    GIVE_POINTS = "Give Points"
    TAKE_POINTS = "Take Points"


OF_POINTS = (ValueAction.GIVE_POINTS, ValueAction.TAKE_POINTS)


class ValueMove(NamedTuple):
    """A change to a member's balance or points that is no purchase."""

    id: int
    event_id: int
    member_id: int
    day: date
    action: str
    amount: Decimal  # of money or points; negative takes away


class PointsRule(NamedTuple):
    id: int
    event_id: int
    day: date  # from which it holds, until the next. Of two for one day, the later holds
    earn: Decimal  # points for each whole unit of the currency
    point_value: Decimal


class Coupon(NamedTuple):
    id: int
    event_id: int
    code: str
    code_key: str
    member_id: int | None  # empty if anyone may use it
    day: date
    value: Decimal
    expires: date | None  # its last day
    replaces_id: int | None = None  # it gives back a share of that one


class CouponVoid(NamedTuple):
    id: int
    event_id: int
    coupon_id: int
    day: date


class Booking(NamedTuple):
    id: int
    event_id: int
    booking_no: str
    booking_key: str
    facility_id: int
    member_id: int
    starts: datetime
    ends: datetime  # the first instant that is no longer booked
    places: int
    price: Decimal
    held_until: datetime | None


class BookingAction(StrEnum):
    CONFIRM = "Confirm"
    PAY = "Pay"
    FULFIL = "Fulfil"
    CANCEL = "Cancel"
    REFUND = "Refund"


HOLD = "Hold"


class BookingState(StrEnum):
    HELD = "held"
    CONFIRMED = "confirmed"
    FULFILLED = "fulfilled"
    CANCELLED = "cancelled"
    EXPIRED = "expired"

    @property
    def takes_a_place(self) -> bool:
        return self not in (BookingState.CANCELLED, BookingState.EXPIRED)


class BookingStep(NamedTuple):
    """A booking's version is how many of these it has."""

    id: int
    event_id: int
    booking_id: int
    day: date
    step: str  # a `BookingAction`, `HOLD` or `EXPIRE`
    state: str  # that it leaves the booking in
    charge_id: int | None = None  # raised by confirming it
    method_id: int | None = None  # by which a refund was paid
