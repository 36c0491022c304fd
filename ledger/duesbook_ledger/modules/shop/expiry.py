"""Releasing what was promised to unpaid orders and expired holds. It is safe to repeat."""

from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.posting.fetching import fetch_accounts, fetch_register
from duesbook_ledger.core.posting.unit_of_work import UnitOfWork, in_unit_of_work
from duesbook_ledger.core.receivables.methods import Methods
from duesbook_ledger.core.storage import schema
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.storage.loading import load
from duesbook_ledger.core.values import records
from duesbook_ledger.core.values.roles import Actor
from duesbook_ledger.core.values.rows import Row
from duesbook_ledger.modules.shop import booking, fulfilment
from duesbook_ledger.modules.shop.events import ShopEvent
from duesbook_ledger.modules.shop.fetching import fetch_holdings, shop_of
from duesbook_ledger.modules.shop.records import EXPIRE, HOLD, Booking, Order
from duesbook_ledger.modules.shop.shop import Checkout
from duesbook_ledger.modules.shop.slots import start_of
from duesbook_ledger.modules.shop.tables import booking_steps, bookings, order_steps, orders

EXPIRY_TAB = "Expiry"

_PER_PAGE = 200  # each page is a transaction, so that nobody waits long to post


class Released(NamedTuple):
    orders: int = 0
    holds: int = 0


def release_expired(book: Book, day: date, actor: Actor) -> Released:
    with book.reading() as connection:
        order_ids, booking_ids = _unpaid_orders(connection, day), _old_holds(connection, book, day)
    pages = []
    for start in range(0, max(len(order_ids), len(booking_ids)), _PER_PAGE):
        page = slice(start, start + _PER_PAGE)
        work = partial(_release, order_ids[page], booking_ids[page], day)
        pages.append(in_unit_of_work(book, actor, None, work, check=False))
    return Released(sum(each.orders for each in pages), sum(each.holds for each in pages))


def _unpaid_orders(connection: sa.Connection, day: date) -> list[int]:
    charge, balance = schema.charges.c, schema.charge_balances.c
    adjusted = schema.charge_adjustments.c
    written_off = sa.exists().where(
        adjusted.ChargeID == charge.ChargeID,
        adjusted.Kind == records.AdjustmentKind.WRITE_OFF.value,
    )
    expired = sa.exists().where(
        order_steps.c.OrderID == orders.c.OrderID, order_steps.c.Step == EXPIRE
    )
    query = (
        sa.select(orders.c.OrderID)
        .select_from(orders.join(schema.charges).join(schema.charge_balances))
        .where(orders.c.ExpiresOn < day, ~expired)
        .where(sa.or_(charge.Amount + balance.Adjusted > balance.Paid, written_off))
    )
    return sorted(connection.scalars(query))


def _old_holds(connection: sa.Connection, book: Book, day: date) -> list[int]:
    moment = book.now() if day == book.today() else start_of(day, book.settings.zone)
    step = booking_steps.c
    decided = sa.exists().where(step.BookingID == bookings.c.BookingID, step.Step != HOLD)
    query = sa.select(bookings.c.BookingID).where(bookings.c.HeldUntil <= moment, ~decided)
    return sorted(connection.scalars(query))


def _release(order_ids: list[int], booking_ids: list[int], day: date, unit: UnitOfWork) -> Released:
    connection, batch = unit.connection, unit.batch
    if day < batch.first_open_day:
        return Released()
    found = load(connection, Order, orders.c.OrderID, order_ids)
    shop = shop_of(connection, batch, found, load(connection, Booking, bookings.c[0], booking_ids))
    members = load(connection, records.Member, schema.members.c.MemberID, shop.member_ids())
    register = fetch_register(connection, batch, members)
    accounts, _ = fetch_accounts(connection, register, {each.member_id for each in found})
    fetch_holdings(connection, shop, register.households.members, day)
    # An expiry takes no money.
    checkout = Checkout(shop, accounts, Methods(batch, ()), lambda *_: None)

    released = 0
    for sale in shop.sales.values():
        order, owed = sale.order, accounts.charge(sale.order.charge_id)
        if order.expires and owed.allocated < owed.worth and sale.all_there_is("to_ship"):
            expired = max(order.expires + timedelta(days=1), sale.last_moved, batch.first_open_day)
            batch.begin_event(ShopEvent.ORDER_EXPIRY, expired, Row(tab=EXPIRY_TAB, number=order.id))
            fulfilment.expire(sale, expired, checkout)
            released += 1
    holds = [e for e in shop.bookings.values() if e.has_expired(booking.moment(day, batch))]
    for each in holds:
        batch.begin_event(ShopEvent.HOLD_EXPIRY, day, Row(tab=EXPIRY_TAB, number=each.booking.id))
        booking.expire(each, day, checkout)
    accounts.project()
    batch.project_holdings()
    return Released(released, len(holds))
