"""What stocktakes found missing. Some of it may be sales that the book had not yet been told of."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from duesbook_ledger.modules.shop.records import StockAction, StockMove


@dataclass(slots=True, eq=False)
class Shortfall:
    """Of one product, in one location, at the end of one day."""

    day: date
    location_id: int
    event_id: int
    found: int = 0  # by counting
    left: int = 0  # once later rows have explained some


class Shortfalls:
    def __init__(self) -> None:
        self._of: defaultdict[int, dict[tuple[date, int], Shortfall]] = defaultdict(dict)

    def know(self, move: StockMove) -> None:
        """In the order of posting."""
        own, where = self._of[move.product_id], (move.day, move.location_id)
        if move.action == StockAction.COUNT:
            own.setdefault(where, Shortfall(*where, move.event_id)).found -= move.quantity
        if where in own and move.action in (StockAction.COUNT, StockAction.ADJUST):
            own[where].left -= move.quantity

    def between(self, product_id: int, first: date, last: date) -> Iterator[Shortfall]:
        own = self._of[product_id].values()
        return (each for each in own if first <= each.day <= last and each.left > 0)
