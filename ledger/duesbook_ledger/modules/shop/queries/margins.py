"""What the goods that were sold had cost, under the product that they were sold as."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

import sqlalchemy as sa

from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.values.money import ZERO, in_proportion
from duesbook_ledger.modules.shop.costing import Why
from duesbook_ledger.modules.shop.queries.stock_value import Valued, shipped
from duesbook_ledger.modules.shop.tables import counter_sales, order_lines


@dataclass(slots=True)
class Cost:
    amount: Decimal = ZERO
    not_valued: int = 0  # items of stock, net of returns


def costs_of_sales(view: View, first_day: date, stock: Mapping[int, Valued]) -> dict[int, Cost]:
    """One shipment's cost of a part is shared among the lines that have it, by their quantities."""
    sold, goods = counter_sales.c, shipped(view)
    query = sa.select(*sold["EventID", "ProductID"])
    query = query.where(sold.SaleDate.between(first_day, view.as_of))
    at_counter = {row[0]: row[1] for row in view.connection.execute(query)}
    lines: defaultdict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    of_orders = (
        sa.select(*goods.c["EventID", "ProductID", "N"], order_lines.c.ProductID.label("SoldAs"))
        .join_from(goods, order_lines, order_lines.c.OrderLineID == goods.c.OrderLineID)
        .where(goods.c.StepDate >= first_day)
        .order_by(goods.c.OrderLineID)
    )
    for each in view.connection.execute(of_orders):
        lines[each.EventID, each.ProductID].append((each.SoldAs, abs(each.N)))

    costs: defaultdict[int, Cost] = defaultdict(Cost)
    for part, own in stock.items():
        for change, value, not_valued in (e for e in own.since if e.change.why is Why.SOLD):
            event, sign = change.event_id, 1 if change.quantity < 0 else -1
            sold_as = [(at_counter[event], 1)] if event in at_counter else lines.get((event, part))
            if sold_as:
                weights = [Decimal(count) for _, count in sold_as]
                shares = in_proportion(abs(value), weights, view.settings.currency)
                for (product, count), share in zip(sold_as, shares, strict=True):
                    costs[product].amount += sign * share
                    items = abs(not_valued) if len(sold_as) == 1 else min(abs(not_valued), count)
                    costs[product].not_valued += sign * items
    return dict(costs)
