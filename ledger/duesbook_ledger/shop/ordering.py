"""The Orders sheet. Each row is a line, priced when it is posted, and commits its stock."""

from datetime import date
from decimal import Decimal

from duesbook_ledger.amounts import check_amount
from duesbook_ledger.journal import accounts as journal
from duesbook_ledger.journal.draft import Draft
from duesbook_ledger.records import AdjustmentKind, Charge, ChargeKind
from duesbook_ledger.results import Outcome, Status
from duesbook_ledger.roles import Role
from duesbook_ledger.shop import checks, stock
from duesbook_ledger.shop.records import ORDER, Order, OrderLine, OrderPart, OrderStep, Promise
from duesbook_ledger.shop.refusals import ShopRefusal
from duesbook_ledger.shop.rows import OrderRow
from duesbook_ledger.shop.sale import Sale
from duesbook_ledger.shop.shop import Till
from duesbook_ledger.text import key, spoken_date


def check_order(row: OrderRow, draft: Draft) -> tuple[date, None]:
    checks.check_currency(row, draft)
    checks.whole("Quantity", row.quantity)
    if row.unit_price is not None:
        check_amount("Unit Price", row.unit_price, draft.settings.currency)
    checks.require_from(row.expires or date.max, row.day, "Date", "Expires")
    draft.require_not_future(row.day)
    return row.day, None


def post_order(row: OrderRow, member_id: int, till: Till) -> Outcome:
    shop, draft, accounts = till.shop, till.draft, till.accounts
    draft.authorise(row)
    catalogue, sale = shop.catalogue, shop.sales.get(key(row.order_no))
    product = catalogue.products.named(row.product)
    price = product.price if row.unit_price is None else row.unit_price
    if price != product.price and not draft.actor.may(Role.FINANCE):
        raise ShopRefusal.OWN_PRICE.error(product=product.code, price=till.spoken(product.price))
    amount = price * row.quantity
    check_amount("The line's price", amount, till.currency)
    if sale:
        _require_same_order(row, sale, member_id, till)
    parts = catalogue.stock_moved_by(product)
    wanted = {part_id: count * row.quantity for part_id, count in parts.items()}
    for part_id, quantity in wanted.items():
        stock.require_available(draft, catalogue.products.by_id[part_id], quantity, row.day)
        checks.whole("The quantity of a part", quantity)

    draft.begin_event("order", row.day, row)
    if sale is None:
        sale = _open(row, member_id, amount, till)
    elif amount:
        owed = accounts.charge(sale.order.charge_id)
        accounts.adjust(owed, AdjustmentKind.ORDER_LINE, row.day, amount)
    order_id, event_id = sale.order.id, draft.event_id
    line = OrderLine(
        draft.number(OrderLine), event_id, order_id, product.id, product.name, row.quantity, price
    )
    shop.add(line)
    for part_id, count in parts.items():
        shop.add(OrderPart(draft.number(OrderPart), event_id, line.id, part_id, count))
    shop.add(OrderStep(draft.number(OrderStep), event_id, order_id, row.day, ORDER, amount))
    stock.commit(draft, order_id, wanted, row.day, Promise.ACTIVE)
    accounts.settle(member_id)

    owed = accounts.charge(sale.order.charge_id)
    words = f"{sale.name}: {row.quantity} {product.code} at {till.spoken(price)}"
    return Outcome(Status.POSTED, f"{words}; {till.spoken(owed.left)} to pay.")


def _open(row: OrderRow, member_id: int, amount: Decimal, till: Till) -> Sale:
    draft = till.draft
    charge = Charge(
        draft.number(Charge),
        draft.event_id,
        member_id,
        ChargeKind.ORDER.value,
        f"order {row.order_no}",
        None,
        journal.UNSHIPPED,
        amount,
        till.currency,
        row.day,
        row.expires or row.day,
    )
    till.accounts.raise_charge(charge)
    named = row.order_no, key(row.order_no)
    number = draft.number(Order)
    till.shop.add(Order(number, draft.event_id, *named, member_id, row.day, row.expires, charge.id))
    return till.shop.sale(row.order_no)


def _require_same_order(row: OrderRow, sale: Sale, member_id: int, till: Till) -> None:
    order = sale.order
    customer = till.accounts.households.person(order.member_id)
    if (customer, order.day) != (member_id, row.day) or row.expires not in (None, order.expires):
        whose = f"{till.member_no(customer)}'s of {spoken_date(order.day)}"
        whose += f", expiring {spoken_date(order.expires)}" if order.expires else ""
        raise ShopRefusal.NUMBER_TAKEN.error(subject=sale.name, whose=whose)
    if any(line.tally.expired for line in sale.lines.values()):
        raise ShopRefusal.ALREADY_OVER.error(
            subject=sale.name, state="expired", step="another line", advice="Make a new order."
        )
