"""The Orders sheet. Each row is a line, priced when it is posted, and commits its stock."""

from datetime import date
from decimal import Decimal

from duesbook_ledger.core.journal.batch import Batch
from duesbook_ledger.core.values.amounts import check_amount
from duesbook_ledger.core.values.records import AdjustmentKind, ChargeKind
from duesbook_ledger.core.values.results import Outcome, Status
from duesbook_ledger.core.values.roles import Role
from duesbook_ledger.core.values.text import key, spoken_date
from duesbook_ledger.modules.shop import requirements, stock
from duesbook_ledger.modules.shop.events import ShopEvent
from duesbook_ledger.modules.shop.records import (
    ORDER,
    Order,
    OrderLine,
    OrderPart,
    OrderStep,
    Promise,
)
from duesbook_ledger.modules.shop.refusals import ShopRefusal
from duesbook_ledger.modules.shop.rows import OrderRow
from duesbook_ledger.modules.shop.sale import Sale
from duesbook_ledger.modules.shop.shop import Checkout


def check_order(row: OrderRow, batch: Batch) -> tuple[date, None]:
    requirements.check_currency(row, batch)
    requirements.whole("Quantity", row.quantity)
    if row.unit_price is not None:
        check_amount("Unit Price", row.unit_price, batch.settings.currency)
    requirements.require_from(row.expires or date.max, row.day, "Date", "Expires")
    batch.require_not_future(row.day)
    return row.day, None


def post_order(row: OrderRow, member_id: int, checkout: Checkout) -> Outcome:
    shop, batch, accounts = checkout.shop, checkout.batch, checkout.accounts
    batch.authorise(row)
    catalogue, sale = shop.catalogue, shop.sales.get(key(row.order_no))
    product = catalogue.products.named(row.product)
    price = product.price if row.unit_price is None else row.unit_price
    if price != product.price and not batch.actor.may(Role.FINANCE):
        raise ShopRefusal.OWN_PRICE.error(
            product=product.code, price=checkout.spoken(product.price)
        )
    amount = price * row.quantity
    check_amount("The line's price", amount, checkout.currency)
    if sale:
        _require_same_order(row, sale, member_id, checkout)
    parts = catalogue.stock_moved_by(product)
    wanted = {part_id: count * row.quantity for part_id, count in parts.items()}
    for part_id, quantity in wanted.items():
        stock.require_available(batch, catalogue.products.by_id[part_id], quantity, row.day)
        requirements.whole("The quantity of a part", quantity)

    batch.begin_event(ShopEvent.ORDER, row.day, row)
    if sale is None:
        sale = _open(row, member_id, amount, checkout)
    elif amount:
        owed = accounts.charge(sale.order.charge_id)
        accounts.adjust(owed, AdjustmentKind.ORDER_LINE, row.day, amount)
    order_id = sale.order.id
    line = shop.add(OrderLine, order_id, product.id, product.name, row.quantity, price)
    for part_id, count in parts.items():
        shop.add(OrderPart, line.id, part_id, count)
    shop.add(OrderStep, order_id, row.day, ORDER, amount)
    stock.commit(batch, order_id, wanted, row.day, Promise.ACTIVE)
    accounts.settle(member_id)

    owed = accounts.charge(sale.order.charge_id)
    words = f"{sale.name}: {row.quantity} {product.code} at {checkout.spoken(price)}"
    return Outcome(Status.POSTED, f"{words}; {checkout.spoken(owed.left)} to pay.")


def _open(row: OrderRow, member_id: int, amount: Decimal, checkout: Checkout) -> Sale:
    words, due = f"order {row.order_no}", row.expires or row.day
    owed = checkout.charge(member_id, ChargeKind.ORDER, words, amount, row.day, due)
    named = row.order_no, key(row.order_no)
    checkout.shop.add(Order, *named, member_id, row.day, row.expires, owed.charge.id)
    return checkout.shop.sale(row.order_no)


def _require_same_order(row: OrderRow, sale: Sale, member_id: int, checkout: Checkout) -> None:
    order = sale.order
    customer = checkout.person(order.member_id)
    if (customer, order.day) != (member_id, row.day) or row.expires not in (None, order.expires):
        whose = f"{checkout.member_no(customer)}'s of {spoken_date(order.day)}"
        whose += f", expiring {spoken_date(order.expires)}" if order.expires else ""
        raise ShopRefusal.NUMBER_TAKEN.error(subject=sale.name, whose=whose)
    if any(line.tally.expired for line in sale.lines.values()):
        raise ShopRefusal.ALREADY_OVER.error(
            subject=sale.name, state="expired", step="another line", advice="Make a new order."
        )
