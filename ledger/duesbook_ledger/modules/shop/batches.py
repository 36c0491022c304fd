"""Named batches, as far as a post judges them: a row may take from one no more than came in.

What is left of each after goods have gone oldest first is worked out by `costing`, for reports.
"""

from collections import defaultdict
from datetime import date

from duesbook_ledger.core.values.text import first_few, key, spoken_date
from duesbook_ledger.modules.shop.records import ARRIVALS, PICK, Product, StockMove
from duesbook_ledger.modules.shop.refusals import ShopRefusal

_MOST_NAMED = 10


class Batches:
    def __init__(self) -> None:
        self._left: defaultdict[tuple[int, str], int] = defaultdict(int)
        self._first: defaultdict[int, dict[str, StockMove]] = defaultdict(dict)  # by product

    def know(self, move: StockMove) -> None:
        if not move.batch_name:
            return
        name, first = key(move.batch_name), self._first[move.product_id]
        picked = (move.counted or 0) if move.action == PICK else 0
        self._left[move.product_id, name] += move.quantity - picked
        if move.action in ARRIVALS and (name not in first or move.day < first[name].day):
            first[name] = move

    def require(self, product: Product, name: str, day: date, wanted: int = 0) -> None:
        known = {k: e for k, e in self._first[product.id].items() if e.day <= day}
        if key(name) not in known:
            names = [each.batch_name or "" for each in reversed(known.values())]
            advice = f"There is {first_few(names, _MOST_NAMED)}." if names else "Clear Batch."
            raise ShopRefusal.NO_SUCH_BATCH.error(
                name=name, product=product.code, day=spoken_date(day), advice=advice
            )
        if wanted > (left := max(self._left[product.id, key(name)], 0)):
            raise ShopRefusal.BATCH_TOO_SMALL.error(
                wanted=wanted, product=product.code, name=name, left=left
            )
