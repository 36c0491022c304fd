"""Each receipt, transfer, count and adjustment of stock has its entry."""

from collections.abc import Iterator

from duesbook_ledger.core.journal.accounts import Agent
from duesbook_ledger.core.verification.chain import Rows
from duesbook_ledger.modules.shop import accounts, records
from duesbook_ledger.modules.shop.accounts import Resource
from duesbook_ledger.modules.shop.checks.page import Expected, Page
from duesbook_ledger.modules.shop.records import StockAction
from duesbook_ledger.store.columns import SCALE


def check(page: Page, rows: Rows, expected: Expected) -> Iterator[str]:
    for move in rows.get("StockMoves", ()):
        other: Agent
        match move.ActionName:
            case StockAction.RECEIVE if move.Quantity > 0:
                other = accounts.SUPPLIERS, None
            case StockAction.BRING_IN if move.Quantity > 0:
                other = accounts.STOCK_BROUGHT_IN, None
            case records.SELL if "CounterSales" in rows:
                other = accounts.CUSTOMERS, None
            case StockAction.REVALUE | records.PICK if not move.Quantity:
                continue
            case StockAction.TRANSFER if move.Quantity < 0:
                other = page.location(move.ToLocationID)
            case StockAction.COUNT | StockAction.ADJUST:
                other = accounts.STOCK_DIFFERENCES, None
            case _:
                yield f"stock move {move[0]} can't {move.ActionName} {move.Quantity}."
                continue
        code = Resource.PRODUCT.code(move.ProductID)
        expected.move(
            move.MoveDate, code, move.Quantity * SCALE, other, page.location(move.LocationID)
        )
