"""How one order or booking stands now."""

from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.reporting import movements
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.people import people, records_of
from duesbook_ledger.core.storage import schema
from duesbook_ledger.core.storage.loading import load
from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.core.values.records import Charge, ChargeBalance
from duesbook_ledger.core.values.settings import Settings
from duesbook_ledger.modules.shop import records, tables
from duesbook_ledger.modules.shop.queries.by_code import named
from duesbook_ledger.modules.shop.status import LineTally, OrderStatus, status_of
from duesbook_ledger.modules.shop.till.facilities import state_of


class TenderStatus(NamedTuple):
    kind: str
    amount: Decimal  # negative was given back
    points: Decimal | None
    coupon: str | None


class SaleMoney(NamedTuple):
    total: Decimal = ZERO  # after cancellations and returns
    paid: Decimal = ZERO
    outstanding: Decimal = ZERO
    refund_due: Decimal = ZERO
    tenders: tuple[TenderStatus, ...] = ()


class LineStatus(NamedTuple):
    product: str
    name: str
    unit_price: Decimal
    quantity: int
    shipped: int
    received: int
    returned: int
    cancelled: int  # or expired
    to_ship: int


class OrderStanding(NamedTuple):
    order_no: str
    member_no: str
    expires: date | None
    date: date
    status: OrderStatus
    version: int
    lines: list[LineStatus]
    money: SaleMoney


class BookingStanding(NamedTuple):
    booking_no: str
    member_no: str
    facility: str
    starts: datetime
    ends: datetime
    places: int
    price: Decimal
    held_until: datetime | None
    status: records.BookingState
    version: int
    money: SaleMoney


def find_order(connection: sa.Connection, settings: Settings, number: str) -> OrderStanding:
    order = named(connection, records.Order, number)
    lines = load(connection, records.OrderLine, tables.order_lines.c.OrderID, [order.id])
    steps = load(connection, records.OrderStep, tables.order_steps.c.OrderID, [order.id])
    step_of = {each.id: each.step for each in steps}
    tallies = {each.id: LineTally(each.quantity) for each in lines}
    for move in load(connection, records.OrderMove, tables.order_moves.c.OrderLineID, tallies):
        tallies[move.line_id].count(step_of[move.step_id], move.quantity)
    sold = (each.product_id for each in lines)
    products = load(connection, records.Product, tables.products.c.ProductID, sold)
    codes = {each.id: each.code for each in products}
    person = _person(connection, order.member_id)
    money = _money(connection, settings, order.charge_id, person.PersonID)
    return OrderStanding(
        order.order_no,
        person.MemberNo,
        order.expires,
        order.day,
        status_of(tallies.values(), money.paid, money.outstanding),
        len(steps),
        [_line(each, codes[each.product_id], tallies[each.id]) for each in lines],
        money,
    )


def find_booking(
    connection: sa.Connection, settings: Settings, number: str, now: datetime
) -> BookingStanding:
    booking = named(connection, records.Booking, number)
    steps = load(connection, records.BookingStep, tables.booking_steps.c.BookingID, [booking.id])
    [facility] = load(connection, records.Facility, tables.facilities.c[0], [booking.facility_id])
    person = _person(connection, booking.member_id)
    charge_id = next((each.charge_id for each in steps if each.charge_id), None)
    return BookingStanding(
        booking.booking_no,
        person.MemberNo,
        facility.code,
        booking.starts,
        booking.ends,
        booking.places,
        booking.price,
        booking.held_until if steps[-1].state == records.BookingState.HELD else None,
        state_of(booking, steps[-1], now),
        len(steps),
        _money(connection, settings, charge_id, person.PersonID) if charge_id else SaleMoney(),
    )


def _line(line: records.OrderLine, code: str, tally: LineTally) -> LineStatus:
    moved = tally.shipped, tally.received, tally.returned, tally.cancelled + tally.expired
    return LineStatus(code, line.name, line.unit_price, line.quantity, *moved, tally.to_ship)


def _person(connection: sa.Connection, member_id: int) -> sa.Row[int, str]:
    who = people()
    query = sa.select(who.c.PersonID, who.c.MemberNo).where(who.c.MemberID == member_id)
    return connection.execute(query).one()


def _money(connection: sa.Connection, settings: Settings, charge_id: int, person: int) -> SaleMoney:
    [charge] = load(connection, Charge, schema.charges.c.ChargeID, [charge_id])
    [balance] = load(connection, ChargeBalance, schema.charge_balances.c.ChargeID, [charge_id])
    tenders = load(connection, records.Tender, tables.tenders.c.ChargeID, [charge_id])
    used = filter(None, (each.coupon_id for each in tenders))
    coupons = load(connection, records.Coupon, tables.coupons.c.CouponID, used)
    codes: dict[int | None, str] = {each.id: each.code for each in coupons}

    # Whoever paid is owed the refund, and that may be someone who has since left the household.
    credit, paid = schema.credits.c, schema.allocations
    payers = sa.select(credit.MemberID).join_from(paid, schema.credits)
    owed = {*connection.scalars(payers.where(paid.c.ChargeID == charge_id))}
    owed.update(records_of(connection, person, household=True))
    held = movements.in_hand(View(connection, settings, date.max, tuple(owed)))
    refunds = (
        sa.select(held.c.Amount)
        .join_from(held, schema.credits, credit.CreditID == held.c.Number)
        .where(credit.ForChargeID == charge_id, credit.IsRefundDue == sa.true())
    )
    total = charge.amount + balance.adjusted
    return SaleMoney(
        total,
        balance.paid,
        total - balance.paid,
        sum(connection.scalars(refunds), ZERO),
        tuple(TenderStatus(e.kind, e.amount, e.points, codes.get(e.coupon_id)) for e in tenders),
    )
