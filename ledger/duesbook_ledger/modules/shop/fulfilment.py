"""The Order Actions sheet: paying, shipping, receiving, returning and cancelling.

A sale is made when it ships. That is when its price becomes income, and its points are earned.
"""

import math
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from duesbook_ledger.core.journal.batch import Batch
from duesbook_ledger.core.receivables.cuts import take
from duesbook_ledger.core.receivables.positions import ChargePosition
from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.core.values.records import AdjustmentKind
from duesbook_ledger.core.values.refusals import Refusal
from duesbook_ledger.core.values.results import Outcome, Status
from duesbook_ledger.core.values.rows import Origin
from duesbook_ledger.core.values.text import figure, key, listed, spoken_date
from duesbook_ledger.modules.shop import accounts as journal
from duesbook_ledger.modules.shop import requirements, stock, tenders
from duesbook_ledger.modules.shop.accounts import Resource
from duesbook_ledger.modules.shop.catalogue import MAIN_LOCATION
from duesbook_ledger.modules.shop.events import ShopEvent
from duesbook_ledger.modules.shop.purses import Purse, move_points
from duesbook_ledger.modules.shop.records import (
    EXPIRE,
    PICK,
    OrderAction,
    OrderMove,
    OrderStep,
    Product,
    Promise,
)
from duesbook_ledger.modules.shop.refusals import ShopHold, ShopRefusal
from duesbook_ledger.modules.shop.rows import OrderActionRow
from duesbook_ledger.modules.shop.sale import Picked, Sale, price_of, stock_of
from duesbook_ledger.modules.shop.shop import Checkout
from duesbook_ledger.modules.shop.shortfalls import Shortfall
from duesbook_ledger.modules.shop.status import OrderStatus, status_of


class _Rule(NamedTuple):
    take: Callable[[OrderActionRow, Sale, Checkout], str]
    uses: str  # fields of the row
    draws_on: str = ""  # the count of a line's tally, for a step that moves goods


def check_action(row: OrderActionRow, batch: Batch) -> tuple[date, Decimal | None]:
    uses = _RULES[row.action].uses.split()
    row.refuse_unused(row.action, "product quantity tenders location method batch", uses)
    if row.quantity is not None:
        requirements.whole("Quantity", row.quantity)
    batch.require_not_future(row.day)
    return row.day, Decimal(row.quantity) if row.quantity else None


def take_action(row: OrderActionRow, checkout: Checkout) -> Outcome:
    sale = checkout.shop.sale(row.order_no)
    checkout.batch.authorise(row)
    checkout.batch.require_open(row.day)
    if (lines := checkout.shop.unposted_lines.get(key(row.order_no))) and not row.confirm:
        tab, number = min(lines)
        raise ShopHold.ORDER_INCOMPLETE.error(tab=tab, number=number)
    requirements.require_version(sale.name, row.version, len(sale.steps))
    rule = _RULES[row.action]
    if rule.draws_on:
        requirements.require_from(row.day, sale.last_moved, "the order's last step")
    else:
        requirements.require_from(row.day, sale.order.day, "the order")
    outcome = rule.take(row, sale, checkout)
    return Outcome(Status.POSTED, f"{outcome} The order is {status(sale, checkout)}.")


def status(sale: Sale, checkout: Checkout) -> OrderStatus:
    owed = _owed(sale, checkout)
    tallies = (line.tally for line in sale.lines.values())
    return status_of(tallies, owed.allocated, owed.left)


def expire(sale: Sale, day: date, checkout: Checkout) -> None:
    """As part of the event that the batch is on."""
    picked = sale.all_there_is("to_ship")
    _log(sale, EXPIRE, day, picked, checkout)
    stock.commit(checkout.batch, sale.order.id, stock_of(picked), day, Promise.EXPIRED)
    kind = AdjustmentKind.CANCELLED
    tenders.give_back(_owed(sale, checkout), price_of(picked), kind, day, checkout, as_credit=True)


def _pay(row: OrderActionRow, sale: Sale, checkout: Checkout) -> str:
    owed = _owed(sale, checkout)
    if (state := status(sale, checkout)) in (OrderStatus.EXPIRED, OrderStatus.CANCELLED):
        advice = "Make a new order, or put the money on the Payments sheet, to be credit."
        raise ShopRefusal.ALREADY_OVER.error(
            subject=sale.name, state=state, step=row.action, advice=advice
        )
    planned, amount = tenders.plan(row, owed, sale.name, checkout), owed.left
    _begin(row, checkout)
    earning = owed.worth - tenders.paid_in_kind(owed)
    outcome = tenders.take(planned, owed, row.day, checkout)
    # What shipped before it was paid for earned points as though money would pay.
    in_kind = earning - (owed.worth - tenders.paid_in_kind(owed))
    unearned = math.floor(Fraction(sale.points_earned * in_kind) / Fraction(earning or 1))
    taken, words = _take_points_back(Decimal(unearned), sale.order.member_id, row.day, checkout)
    _log(sale, row.action, row.day, [], checkout, amount=amount, points=-taken)
    return outcome + words


def _ship(row: OrderActionRow, sale: Sale, checkout: Checkout) -> str:
    batch, catalogue, day = checkout.batch, checkout.shop.catalogue, row.day
    picked, member_id = _pick(row, sale, checkout), sale.order.member_id
    goods, price, owed = stock_of(picked), price_of(picked), _owed(sale, checkout)
    stock.require_batch(catalogue, row.batch, goods, day)
    plans = {}
    for number, quantity in goods.items():
        product = catalogue.products.by_id[number]
        explained = _shortfalls_explained(row, sale, product, checkout)
        plans[number] = stock.plan_leaving(
            catalogue, product, quantity, day, row.location, explained
        )
    points = ZERO
    if (rule := checkout.shop.points_rule(day)) and owed.worth:
        earning = 1 - Fraction(tenders.paid_in_kind(owed)) / Fraction(owed.worth)
        points = Decimal(math.floor(Fraction(price * rule.earn) * earning))

    _begin(row, checkout)
    first = None
    for number, plan in plans.items():
        place, _ = stock.leave(catalogue, number, plan, day, (journal.IN_TRANSIT, member_id))[0]
        first = first or place.id
        if row.batch:
            what = number, day, PICK, 0, place.id
            stock.log(catalogue, *what, counted=goods[number], batch_name=row.batch)
    _log(sale, row.action, day, picked, checkout, points=points, location_id=first)
    stock.commit(batch, sale.order.id, goods, day, Promise.FULFILLED)
    batch.enter(day, checkout.currency, price, (journal.SALES, None), (journal.UNSHIPPED, None))
    move_points(checkout, member_id, points, day, journal.POINTS_ISSUED)
    earned = f" {figure(points)} points earned." if points else ""
    return f"Shipped {_in_words(picked, checkout)}.{earned}"


def _shortfalls_explained(
    row: OrderActionRow, sale: Sale, product: Product, checkout: Checkout
) -> list[Shortfall]:
    """Counts that missed the goods because they had been handed over, and not yet typed as shipped.

    That is sure of a row dated the day of the count, and where the count lacked just what was on
    order. A till ships as the goods go, and has nobody to ask.
    """
    batch, owed, order = checkout.batch, _owed(sale, checkout), sale.order
    found = stock.shortfalls(checkout.shop.catalogue, product.id, order.day, row.day, row.location)
    promised = batch.holdings.of(Resource.PRODUCT.code(product.id), stock.COMMITTED)
    is_typed, explained = row.tab != Origin.TILL.tab, []
    paid_on = max((link.allocation.day for link in owed.links if link.amount), default=order.day)
    for each in () if row.confirm else found:
        was_paid = not owed.left and paid_on <= each.day
        is_exact = order.event_id < each.event_id and each.found == promised.left_on(each.day)
        if (is_typed and each.day == row.day) or (was_paid and is_exact):
            explained.append(each)
        elif was_paid and is_typed and not explained:
            raise ShopHold.PERHAPS_GONE.error(
                day=spoken_date(each.day), product=product.code, short=each.left
            )
    return explained


def _receive(row: OrderActionRow, sale: Sale, checkout: Checkout) -> str:
    picked, member_id = _pick(row, sale, checkout), sale.order.member_id
    _begin(row, checkout)
    _log(sale, row.action, row.day, picked, checkout)
    sides = (journal.IN_TRANSIT, member_id), (journal.CUSTOMERS, member_id)
    for number, quantity in stock_of(picked).items():
        stock.move(checkout.batch, number, Decimal(quantity), row.day, *sides)
    return f"Received {_in_words(picked, checkout)}."


def _return(row: OrderActionRow, sale: Sale, checkout: Checkout) -> str:
    picked, member_id, day = _pick(row, sale, checkout), sale.order.member_id, row.day
    kept = [(line, min(quantity, line.tally.kept)) for line, quantity in picked]
    on_the_way = [(line, all_ - some) for (line, all_), (_, some) in zip(picked, kept, strict=True)]
    price, out = price_of(picked), price_of(sale.all_there_is("to_return"))
    earned = Decimal(math.floor(Fraction(sale.points_earned * price) / Fraction(out or 1)))

    _begin(row, checkout)
    catalogue = checkout.shop.catalogue
    came_from = {e.location_id for e in sale.steps.values() if e.step == OrderAction.SHIP}
    places = sorted(catalogue.locations.values(), key=lambda each: each.id not in came_from)
    location = catalogue.location(row.location or (places[0].name if places else MAIN_LOCATION))
    for account, some in ((journal.CUSTOMERS, kept), (journal.IN_TRANSIT, on_the_way)):
        for number, quantity in stock_of(some).items():
            sides = (account, member_id), stock.at(location.name)
            stock.move(checkout.batch, number, Decimal(quantity), day, *sides)
            stock.keep_count(catalogue, number, location, Decimal(quantity), day)
    outcome = tenders.give_back(_owed(sale, checkout), price, AdjustmentKind.RETURN, day, checkout)
    taken, words = _take_points_back(earned, member_id, day, checkout)
    _log(sale, row.action, day, picked, checkout, points=-taken, location_id=location.id)
    return f"Returned {_in_words(picked, checkout)}.{outcome}{words}"


def _take_points_back(
    earned: Decimal, member_id: int, day: date, checkout: Checkout
) -> tuple[Decimal, str]:
    """As many as the member still has."""
    drawn = take(earned, Purse(checkout, member_id, Resource.POINTS).spare(day))
    for record_id, part in drawn:
        move_points(checkout, record_id, -part, day, journal.POINTS_ISSUED)
    taken = sum((part for _, part in drawn), ZERO)
    spent = f", and {figure(earned - taken)} more had been spent" if taken < earned else ""
    return taken, f" {figure(taken)} earned points taken back{spent}." if earned else ""


def _cancel(row: OrderActionRow, sale: Sale, checkout: Checkout) -> str:
    picked = _pick(row, sale, checkout)
    _begin(row, checkout)
    _log(sale, row.action, row.day, picked, checkout)
    stock.commit(checkout.batch, sale.order.id, stock_of(picked), row.day, Promise.CANCELLED)
    kind = AdjustmentKind.CANCELLED
    outcome = tenders.give_back(_owed(sale, checkout), price_of(picked), kind, row.day, checkout)
    return f"Cancelled {_in_words(picked, checkout)}.{outcome}"


def _refund(row: OrderActionRow, sale: Sale, checkout: Checkout) -> str:
    outcome, amount, method_id = tenders.refund(row, _owed(sale, checkout), sale.name, checkout)
    _log(sale, row.action, row.day, [], checkout, amount=amount, method_id=method_id)
    return outcome


_RULES = {
    OrderAction.PAY: _Rule(_pay, "tenders"),
    OrderAction.SHIP: _Rule(_ship, "product quantity location batch", "to_ship"),
    OrderAction.RECEIVE: _Rule(_receive, "product quantity", "in_transit"),
    OrderAction.RETURN: _Rule(_return, "product quantity location", "to_return"),
    OrderAction.CANCEL: _Rule(_cancel, "product quantity", "to_ship"),
    OrderAction.REFUND: _Rule(_refund, "method"),
}


def _pick(row: OrderActionRow, sale: Sale, checkout: Checkout) -> Picked:
    """What the row is about. A blank means every line, or all that there is."""
    products, lines = checkout.shop.catalogue.products, list(sale.lines.values())
    codes = list(dict.fromkeys(products.by_id[line.record.product_id].code for line in lines))
    if row.product:
        product = products.find(row.product)
        lines = [line for line in lines if product and line.record.product_id == product.id]
        if not lines:
            raise ShopRefusal.NOT_ON_ORDER.error(
                order=sale.order.order_no, product=row.product, products=listed(codes)
            )
    elif row.quantity and len(codes) > 1:
        raise Refusal.COLUMN_NEEDED.error(action="A Quantity", columns="a Product")
    there = [(line, Decimal(getattr(line.tally, _RULES[row.action].draws_on))) for line in lines]
    total = int(sum(quantity for _, quantity in there))
    if not 0 < (wanted := row.quantity or total) <= total:
        counts = ("ordered", "shipped", "received", "returned", "cancelled", "expired")
        sums = {count: sum(getattr(line.tally, count) for line in lines) for count in counts}
        raise ShopRefusal.MORE_THAN_THERE_IS.error(
            verb=row.action.lower(),
            wanted=f"{wanted or 'any'} {row.product or 'of this order'}",
            figures=listed([f"{n} {c}" for c, n in sums.items() if n or c == "shipped"]),
        )
    return [(line, int(quantity)) for line, quantity in take(Decimal(wanted), there)]


def _begin(row: OrderActionRow, checkout: Checkout) -> None:
    checkout.batch.begin_event(ShopEvent(f"order {row.action.lower()}"), row.day, row, row.reason)


def _log(
    sale: Sale,
    step: str,
    day: date,
    picked: Picked,
    checkout: Checkout,
    *,
    amount: Decimal | None = None,
    points: Decimal | None = None,
    location_id: int | None = None,
    method_id: int | None = None,
) -> None:
    about = price_of(picked) if amount is None else amount, points or None, location_id, method_id
    logged = checkout.shop.add(OrderStep, sale.order.id, day, str(step), *about)
    for line, quantity in picked:
        checkout.shop.add(OrderMove, logged.id, line.record.id, quantity)


def _owed(sale: Sale, checkout: Checkout) -> ChargePosition:
    return checkout.accounts.charge(sale.order.charge_id)


def _in_words(picked: Picked, checkout: Checkout) -> str:
    products = checkout.shop.catalogue.products.by_id
    return listed([f"{n} {products[line.record.product_id].code}" for line, n in picked])
