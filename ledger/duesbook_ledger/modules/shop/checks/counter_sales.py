"""A sale's money lands in bank or cash, its goods go with it, and a reversal is its opposite."""

from collections import Counter
from collections.abc import Iterable, Iterator

import sqlalchemy as sa

from duesbook_ledger.core.journal.accounts import is_cash
from duesbook_ledger.core.storage.schema import events
from duesbook_ledger.core.verification import stored
from duesbook_ledger.core.verification.chain import Posting
from duesbook_ledger.core.verification.declaring import Move
from duesbook_ledger.core.verification.faults import Faults, Layer
from duesbook_ledger.core.verification.stored import Stored
from duesbook_ledger.modules.shop.accounts import SALES
from duesbook_ledger.modules.shop.records import SELL
from duesbook_ledger.modules.shop.tables import counter_sales, stock_moves


def earned(sale: Stored, currency: str) -> Move | None:
    sides = (SALES, None), (sale.Account, None)
    return Move(sale.SaleDate, currency, sale.Amount, *sides) if sale.Amount else None


def of_events(connection: sa.Connection, page: list[Posting], _: str, faults: Faults) -> None:
    own = [(event, rows) for event, rows in page if "CounterSales" in rows]
    targets = {event.ReversesEventID for event, _rows in own} - {None}
    sales, moves = (
        stored.grouped(connection, table, "EventID", targets)
        for table in (counter_sales, stock_moves)
    )
    for event, rows in own:
        made, moved = rows["CounterSales"], rows.get("StockMoves", ())
        found = [text for sale in made for text in _faults(sale, event, _goods(moved, 1))]
        if (target := event.ReversesEventID) and (
            _money(made, 1) != _money(sales.get(target, ()), -1)
            or _goods(moved, 1) != _goods(moves.get(target, ()), -1)
        ):
            found.append(f"it is not the opposite of event {target}.")
        for text in found:
            faults.add(Layer.RULES, event.EventID, text)


def of_book(connection: sa.Connection, faults: Faults) -> None:
    reversal, undoing = events.alias("reversal"), events.alias("undoing")
    twice = (
        sa.select(sa.func.max(reversal.c.EventID))
        .where(reversal.c.ReversesEventID.in_(sa.select(counter_sales.c.EventID)))
        .where(~sa.exists().where(undoing.c.ReversesEventID == reversal.c.EventID))
        .group_by(reversal.c.ReversesEventID)
        .having(sa.func.count() > 1)
    )
    for number in connection.scalars(twice).all():
        faults.add(Layer.RULES, number, "it reverses a sale that was reversed already.")


def _faults(sale: Stored, event: Stored, goods: Counter[tuple[int, int]]) -> Iterator[str]:
    count = sale.Quantity or 0
    if sale.SaleDate != event.EventDate:
        yield "its sale should have its own date."
    if not is_cash(sale.Account):
        yield f"its money went to {sale.Account!r}, which is no bank, cash or provider account."
    if (sale.ProductID is None) != (sale.Quantity is None) or sale.Amount * count < 0:
        yield "its sale's product, quantity and amount don't go together."
    by_product: Counter[int] = Counter()
    for (product, _), quantity in goods.items():
        by_product[product] += quantity
    if any(each * count >= 0 or each % count for each in by_product.values()):
        yield f"its goods are not those of a sale of {count}."


def _money(sales: Iterable[Stored], sign: int) -> list[tuple[object, ...]]:
    return [
        (e.ProductID, sign * (e.Quantity or 0), sign * e.Amount, e.PaymentMethodID, e.Account)
        for e in sales
    ]


def _goods(moves: Iterable[Stored], sign: int) -> Counter[tuple[int, int]]:
    goods: Counter[tuple[int, int]] = Counter()
    for each in (each for each in moves if each.ActionName == SELL):
        goods[each.ProductID, each.LocationID] += sign * each.Quantity
    return goods
