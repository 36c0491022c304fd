"""What one product's stock cost: it arrives in batches, and leaves oldest first.

It is worked out from the dated moves, and never posted. So a delivery that is typed late takes its
place by its date, and a closed year, which can gain no move, keeps its value. A product has one
queue of batches over all locations, so a transfer changes nothing.
"""

from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from enum import Enum, auto
from fractions import Fraction
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from duesbook_ledger.core.values.money import ZERO, round_half_up
from duesbook_ledger.core.values.text import key


class Why(Enum):
    BROUGHT_IN = auto()
    BOUGHT = auto()
    REVALUED = auto()
    SOLD = auto()  # or returned
    DIFFERENCE = auto()  # lost or found


class Change(NamedTuple):
    day: date
    event_id: int
    why: Why
    quantity: int  # onto the shelves; or how many are revalued
    unit_cost: Decimal | None = None
    batch_name: str | None = None
    order_id: int | None = None  # none at the counter
    undoes_id: int | None = None  # the event that it reverses


class Costed(NamedTuple):
    change: Change
    value: Decimal  # added to the stock, in whole minor units
    not_valued: int  # how many of its quantity have no cost


@dataclass(slots=True, eq=False)
class Lot:
    """Goods that came together at one cost."""

    rank: int
    day: date
    name: str | None
    unit_cost: Decimal | None
    left: int = 0


class _Gone(NamedTuple):
    event_id: int
    lot: Lot
    quantity: int


class Shelf:
    def __init__(self, currency: str) -> None:
        self.lots: list[Lot] = []  # with some left, the oldest first
        self._currency = currency
        self._gone: defaultdict[Hashable, list[_Gone]] = defaultdict(list)  # the latest last
        self._latest_cost: Decimal | None = None
        self._count = self._not_valued = self._ranks = 0
        self._exact = self.value = ZERO

    def apply(self, changes: Iterable[Change]) -> Iterator[Costed]:
        """They come in the order of their dates, and then of their events."""
        for _, own in groupby(changes, attrgetter("day")):
            waiting = []
            for change in sorted(_netted(list(own)), key=_turn):
                if change.why is not Why.REVALUED and self._count + change.quantity < 0:
                    waiting.append(change)  # for a return later that day
                else:
                    yield self._cost(change)
            yield from map(self._cost, waiting)

    def _cost(self, change: Change) -> Costed:
        """The running total is what is rounded, so that the parts always add up to it."""
        value, not_valued = self.value, self._not_valued
        if change.why is Why.REVALUED:
            self._revalue(change)
        elif change.why in (Why.BROUGHT_IN, Why.BOUGHT) and change.quantity > 0:
            self._arrive(change, change.quantity, change.unit_cost)
            self._latest_cost = change.unit_cost
        elif change.quantity > 0:
            self._come_back(change)
        else:
            self._leave(change)
        self.value = round_half_up(Fraction(self._exact), self._currency)
        return Costed(change, self.value - value, self._not_valued - not_valued)

    def _arrive(self, change: Change, quantity: int, cost: Decimal | None) -> None:
        self._ranks += 1
        self._shift(Lot(self._ranks, change.day, change.batch_name, cost), quantity)

    def _leave(self, change: Change) -> None:
        """A batch that has all gone by then gives way to the oldest."""
        wanted, gone = -change.quantity, self._gone[change.why, change.order_id]
        for lots in (self._meant_by(change), self.lots):
            for lot, quantity in _draw(wanted, lots):
                self._shift(lot, -quantity)
                gone.append(_Gone(change.event_id, lot, quantity))
                wanted -= quantity

    def _meant_by(self, change: Change) -> list[Lot]:
        if change.batch_name:
            return [lot for lot in self.lots if _is_of(lot, change.batch_name)]
        if change.unit_cost is not None:  # as when too many were typed for a delivery
            return [lot for lot in reversed(self.lots) if lot.unit_cost == change.unit_cost]
        return []

    def _come_back(self, change: Change) -> None:
        """At the cost at which they left. More than ever left takes the latest delivery's."""
        wanted, gone = change.quantity, self._gone[change.why, change.order_id]
        tests: list[Callable[[_Gone], bool]] = []
        if change.undoes_id:
            tests.append(lambda each: each.event_id == change.undoes_id)
        if name := change.batch_name:
            tests.append(lambda each: _is_of(each.lot, name))
        tests.append(lambda _: True)
        for fits in tests if change.unit_cost is None else ():
            for at in reversed(range(len(gone))):
                if not wanted:
                    return
                if fits(each := gone[at]):
                    self._shift(each.lot, quantity := min(wanted, each.quantity))
                    rest = each._replace(quantity=each.quantity - quantity)
                    gone[at : at + 1] = [rest] * bool(rest.quantity)
                    wanted -= quantity
        if wanted:
            cost = self._latest_cost if change.unit_cost is None else change.unit_cost
            self._arrive(change, wanted, cost)

    def _revalue(self, change: Change) -> None:
        name = change.batch_name
        newest = [lot for lot in reversed(self.lots) if not name or _is_of(lot, name)]
        for lot, quantity in _draw(change.quantity, newest):
            self._shift(lot, -quantity)
            self._shift(replace(lot, unit_cost=change.unit_cost, left=0), quantity)
            if lot.rank == self._ranks:
                self._latest_cost = change.unit_cost

    def _shift(self, lot: Lot, quantity: int) -> None:
        if not lot.left:
            insort(self.lots, lot, key=attrgetter("rank"))
        lot.left += quantity
        if not lot.left:
            self.lots.remove(lot)
        self._count += quantity
        self._exact += quantity * (lot.unit_cost or ZERO)
        self._not_valued += quantity * (lot.unit_cost is None)


def _draw(wanted: int, lots: Iterable[Lot]) -> list[tuple[Lot, int]]:
    drawn = []
    for lot in lots:
        if not wanted:
            break
        drawn.append((lot, min(wanted, lot.left)))
        wanted -= drawn[-1][1]
    return drawn


def _is_of(lot: Lot, name: str) -> bool:
    return key(lot.name or "") == key(name)


def _netted(days: Sequence[Change]) -> Iterator[Change]:
    """A sale that is reversed from its own date never was, and a day's differences are one."""
    undone: set[int | None] = set()
    events, differences, kept = {each.event_id for each in days}, [], []
    for each in reversed(days):
        is_plain = each.unit_cost is None and not each.batch_name
        if each.why is Why.DIFFERENCE and is_plain:
            differences.append(each)
        elif each.why is Why.SOLD and each.event_id in undone:
            continue
        elif each.why is Why.SOLD and each.undoes_id in events:
            undone.add(each.undoes_id)
        else:
            kept.append(each)
    yield from reversed(kept)
    if quantity := sum(each.quantity for each in differences):
        yield differences[0]._replace(quantity=quantity)


def _turn(change: Change) -> int:
    """Within a day: what arrives or is found, then new costs, then sales, and last what is lost."""
    if change.why is Why.DIFFERENCE:
        return 1 if change.quantity > 0 else 4
    return {Why.REVALUED: 2, Why.SOLD: 3}.get(change.why, 0)
