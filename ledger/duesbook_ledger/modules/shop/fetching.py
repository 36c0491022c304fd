"""Fetching the part of the shop that a post names. None of it reads a product's whole history."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.core.journal.batch import Batch
from duesbook_ledger.core.journal.holdings import Holdings
from duesbook_ledger.core.people.changes import ChangeLog
from duesbook_ledger.core.posting.fetching import changes_to
from duesbook_ledger.core.storage import schema
from duesbook_ledger.core.storage.loading import load, load_all
from duesbook_ledger.core.values.records import Entry, Holding
from duesbook_ledger.core.values.rows import PaymentRow, Row
from duesbook_ledger.core.values.text import key
from duesbook_ledger.modules.shop import records, stock, tables
from duesbook_ledger.modules.shop.accounts import Resource
from duesbook_ledger.modules.shop.catalogue import (
    FACILITY,
    PRODUCT,
    Catalogue,
    mentioned_in,
    parts_of,
)
from duesbook_ledger.modules.shop.rows import BookingRow, FacilityRow, OrderRow, ProductRow, ShopRow
from duesbook_ledger.modules.shop.shop import History, Shop
from duesbook_ledger.modules.shop.slots import start_of
from duesbook_ledger.modules.shop.tendered import coupon_keys

_MARGIN = timedelta(days=2)  # a typed offset can put a time on another day


def fetch_shop(
    connection: sa.Connection, batch: Batch, rows: Sequence[Row], product_ids: Collection[int] = ()
) -> Shop:
    """With any further products that are wanted."""
    about = [
        row
        for row in rows
        if isinstance(row, ShopRow) or (isinstance(row, PaymentRow) and row.for_order)
    ]
    if not (about or product_ids):
        return Shop(Catalogue(batch, (), (), (), ChangeLog(batch, ())), ())

    def cells(*fields: str) -> set[Any]:
        return {getattr(row, field, None) for row in about for field in fields} - {None}

    def keys(*fields: str) -> set[str]:
        return set(map(key, cells(*fields)))

    facilities = load(
        connection, records.Facility, tables.facilities.c.FacilityKey, keys("facility")
    )
    booked = tables.bookings.c
    bookings = load(connection, records.Booking, booked.BookingKey, keys("booking_no", "for_order"))
    if wanted := [row for row in about if isinstance(row, BookingRow)]:
        zone = batch.settings.zone
        first = start_of(min(row.day for row in wanted) - _MARGIN, zone)
        last = start_of(max(max(row.day, row.end_day or row.day) for row in wanted) + _MARGIN, zone)
        numbers, meets = (e.id for e in facilities), (booked.EndsAt > first, booked.StartsAt < last)
        bookings += load(connection, records.Booking, booked.FacilityID, numbers, *meets)

    product_keys = keys("product").union(*map(mentioned_in, cells("parts")))
    shop = shop_of(
        connection,
        batch,
        load(connection, records.Order, tables.orders.c.OrderKey, keys("order_no", "for_order")),
        bookings,
        load(connection, records.Product, tables.products.c.ProductKey, product_keys)
        + load(connection, records.Product, tables.products.c.ProductID, product_ids),
        facilities,
        keys("coupon").union(*map(coupon_keys, cells("tenders"))),
        edits=any(isinstance(row, ProductRow | FacilityRow) for row in about),
    )
    if cells("batch") or product_ids:
        moves, products = tables.stock_moves.c, shop.catalogue.products.by_id
        is_named = moves.BatchName.is_not(None)
        for each in load(connection, records.StockMove, moves.ProductID, products, is_named):
            shop.catalogue.batches.know(each)
    for row in reversed(about):
        if isinstance(row, OrderRow):
            shop.customers_to_come[row.sheet, key(row.order_no)] = row.member_no
        elif isinstance(row, BookingRow):
            shop.customers_to_come[row.sheet, key(row.booking_no)] = row.member_no
    return shop


def shop_of(
    connection: sa.Connection,
    batch: Batch,
    orders: Sequence[records.Order],
    bookings: Iterable[records.Booking],
    products: Iterable[records.Product] = (),
    facilities: Iterable[records.Facility] = (),
    coupon_codes: Collection[str] = (),
    *,
    edits: bool = False,
) -> Shop:
    order_ids, booked = [each.id for each in orders], sorted(set(bookings))
    lines = load(connection, records.OrderLine, tables.order_lines.c.OrderID, order_ids)
    parts = load(connection, records.OrderPart, tables.order_lines.c.OrderID, order_ids)
    booking_ids = (each.id for each in booked)
    steps = load(connection, records.BookingStep, tables.booking_steps.c.BookingID, booking_ids)
    charge_ids = [each.charge_id for each in orders] + [e.charge_id for e in steps if e.charge_id]
    tenders = load(connection, records.Tender, tables.tenders.c.ChargeID, charge_ids)
    used = filter(None, (each.coupon_id for each in tenders))
    coupons = {
        *load(connection, records.Coupon, tables.coupons.c.CouponKey, coupon_codes),
        *load(connection, records.Coupon, tables.coupons.c.CouponID, used),
    }
    coupon_ids = (each.id for each in coupons)
    history: list[History] = [
        *orders,
        *lines,
        *parts,
        *load(connection, records.OrderStep, tables.order_steps.c.OrderID, order_ids),
        *load(connection, records.OrderMove, tables.order_lines.c.OrderID, order_ids),
        *booked,
        *steps,
        *tenders,
        *coupons,
        *load(connection, records.CouponVoid, tables.coupon_voids.c.CouponID, coupon_ids),
        *load_all(connection, records.PointsRule),
    ]

    named = {each.id: each for each in products}
    sold = {each.product_id for each in lines} | {each.product_id for each in parts}
    others = load(connection, records.Product, tables.products.c.ProductID, sold - named.keys())
    found = with_parts(connection, [*named.values(), *others])
    facility_ids = {each.facility_id for each in booked}
    booked_at = load(connection, records.Facility, tables.facilities.c.FacilityID, facility_ids)
    places = {*facilities, *booked_at}
    changes = changes_to(connection, PRODUCT, found if edits else ())
    changes += changes_to(connection, FACILITY, (each.id for each in places if edits))
    locations = load_all(connection, records.Location)
    catalogue = Catalogue(batch, found.values(), places, locations, ChangeLog(batch, changes))
    codes = {Resource.PRODUCT.code(number): number for number in found if edits}
    held = load(connection, Holding, schema.holdings.c.ResourceCode, codes)
    catalogue.in_stock = {codes[each.resource] for each in held if each.quantity}
    return Shop(catalogue, history)


def with_parts(
    connection: sa.Connection, found: Sequence[records.Product]
) -> dict[int, records.Product]:
    """These products, and all that their bundles hold, by number."""
    known: dict[int, records.Product] = {}
    while found:
        known |= {each.id: each for each in found}
        missing = {part for each in found for part, _ in parts_of(each)} - known.keys()
        found = load(connection, records.Product, tables.products.c.ProductID, missing)
    return known


def fetch_holdings(
    connection: sa.Connection, shop: Shop, member_ids: Collection[int], since: date
) -> None:
    """Give the batch those of the shop's goods and of these members, exact from a day on."""
    since = _fetch_counts(connection, shop, since)
    held, entries = schema.holdings.c, schema.entries.c
    codes = {
        Resource.PRODUCT: [Resource.PRODUCT.code(n) for n in shop.catalogue.products.by_id],
        Resource.POINTS: [Resource.POINTS.value],
        Resource.BALANCE: [shop.batch.settings.currency],
    }
    coupons = map(Resource.COUPON.code, shop.coupons_by_id)
    stored = {
        *load(connection, Holding, held.ResourceCode, [*codes[Resource.PRODUCT], *coupons]),
        *load(connection, Holding, held.MemberID, member_ids),
    }
    later: list[Entry] = []
    for kind, wanted in codes.items():
        # Saying that it is not null lets SQL Server use the filtered index.
        of_kind = entries.ResourceKind == kind.value, entries.ResourceKind.is_not(None)
        recent = entries.EntryDate > since
        later += load(connection, Entry, entries.ResourceCode, wanted, *of_kind, recent)
    holdings = shop.batch.holdings = Holdings(sorted(stored), later)
    products, promised = shop.catalogue.products.by_id, tables.commitments.c
    after = promised.CommitmentDate > since
    for each in load(connection, records.Commitment, promised.ProductID, products, after):
        code = Resource.PRODUCT.code(each.product_id)
        holdings.date_change(code, stock.COMMITTED, each.day, Decimal(each.quantity))


def _fetch_counts(connection: sa.Connection, shop: Shop, since: date) -> date:
    """Those since the day, or since an order to be shipped. Give the first day that matters."""
    catalogue, moves = shop.catalogue, tables.stock_moves.c
    unshipped = (e.order.day for e in shop.sales.values() if e.all_there_is("to_ship"))
    actions = records.StockAction.COUNT.value, records.StockAction.ADJUST.value
    wanted = moves.ActionName.in_(actions), moves.MoveDate >= min([since, *unshipped])
    places = {each.id: each for each in catalogue.locations.values()}
    for each in load(
        connection, records.StockMove, moves.ProductID, catalogue.products.by_id, *wanted
    ):
        catalogue.shortfalls.know(each)
        if each.action == records.StockAction.COUNT:
            catalogue.counts[each.product_id, stock.at(places[each.location_id].name)].add(each.day)
            since = min(since, each.day)
    return since
