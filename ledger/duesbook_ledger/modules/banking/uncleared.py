"""Spending, other income and transfers that no bank line shows yet, and those that a line may be.

A line is one item of its account and amount, or several of one date and payee that add up to it.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from operator import attrgetter
from typing import NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.exactly_once.look_alikes import is_distinctive
from duesbook_ledger.core.exactly_once.serials import Series, Way, serial_in, way_banked
from duesbook_ledger.core.module import declared
from duesbook_ledger.core.posting.cash_items import CashItem, CashItems
from duesbook_ledger.core.storage.chart_tables import clearings
from duesbook_ledger.core.storage.loading import load
from duesbook_ledger.core.storage.schema import bank_lines
from duesbook_ledger.core.values import limits, names
from duesbook_ledger.core.values.chart_records import Clearing, ClearingKind
from duesbook_ledger.core.values.records import BankLine
from duesbook_ledger.core.values.text import key, listed, spoken_date
from duesbook_ledger.modules.banking import wording
from duesbook_ledger.modules.banking.placing import account_of

CLOSE = timedelta(days=limits.BANK_LINK_DAYS)
TYPED_LATE = timedelta(days=limits.BANK_DOUBT_DAYS)
PAID_LATE = timedelta(days=60)  # a bill may be typed on the day that it comes
CHEQUE_LASTS = timedelta(days=400)
_MOST_PARTS = 10
_MOST_COMPARED = 50
_day = attrgetter("day")


class Fit(NamedTuple):
    """How well some items could be a line."""

    items: tuple[CashItem, ...]
    apart: timedelta
    likeness: float  # the share of their payee's words that the line has
    is_quoted: bool  # the line has their reference
    is_contradicted: bool  # by another cheque's number, or by another payee's name

    @property
    def is_sure(self) -> bool:
        return not self.is_contradicted and (self.is_quoted or self.apart <= CLOSE)

    @property
    def rank(self) -> tuple[object, ...]:
        return not self.is_quoted, -self.likeness, len(self.items) > 1, self.apart


class Uncleared:
    """What is only paired provisionally is still among them."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self._span: tuple[date, date] | None = None
        self._by_event: dict[tuple[int, str], CashItem] = {}
        self._by_amount: defaultdict[object, list[CashItem]] = defaultdict(list)
        self._by_day: defaultdict[object, defaultdict[str, list[CashItem]]] = defaultdict(
            lambda: defaultdict(list)
        )
        self._payees: defaultdict[str, set[frozenset[str]]] = defaultdict(set)  # by first word
        self._taken: set[tuple[int, str]] = set()
        self._undone: set[tuple[int, int]] = set()  # lines and events that have been parted

    def load_for(self, days: Iterable[date]) -> bool:
        """Say whether there is anything that a line of these days could be."""
        if days := list(days):
            first, last = min(days) - CHEQUE_LASTS, max(days) + TYPED_LATE
            known = self._span or (first, first - timedelta(days=1))
            self._load(first, known[0] - timedelta(days=1))
            self._load(known[1] + timedelta(days=1), last)
            self._span = min(first, known[0]), max(last, known[1])
        return bool(self._by_event)

    def take(self, items: Iterable[CashItem]) -> None:
        self._taken.update((each.event_id, each.account) for each in items)

    def are_free(self, items: Iterable[CashItem]) -> bool:
        return self._taken.isdisjoint((each.event_id, each.account) for each in items)

    def of_event(self, event_id: int, line: BankLine) -> CashItem | None:
        found = self._by_event.get((event_id, account_of(line)))
        return (
            found if found and self.are_free([found]) and found.currency == line.currency else None
        )

    def fits(self, line: BankLine, amount: Decimal | None = None) -> list[Fit]:
        """The best first. `amount` is some of the line, if not all of it."""
        amounts = {amount} if amount else {line.net, line.amount}
        found = [
            self._fit(line, items)
            for each in amounts
            for items in (*self._singles(line, each), *self._sums(line, each))
            if self._undone.isdisjoint((line.id, item.event_id) for item in items)
        ]
        return sorted(filter(None, found), key=attrgetter("rank"))

    def _singles(self, line: BankLine, amount: Decimal) -> list[tuple[CashItem, ...]]:
        dated = self._by_amount.get((account_of(line), line.currency, amount), [])
        first = bisect_left(dated, line.day - CHEQUE_LASTS, key=_day)
        near = dated[first : bisect_right(dated, line.day + TYPED_LATE, key=_day)]
        free = sorted((e for e in near if self.are_free([e])), key=lambda e: abs(e.day - line.day))
        return [(each,) for each in free[:_MOST_COMPARED]]

    def _sums(self, line: BankLine, amount: Decimal) -> Iterator[tuple[CashItem, ...]]:
        """Only where the line names their payee may some of the day's rows be left out."""
        said = set(names.words(wording.all_of(line)))
        for away in range(-PAID_LATE.days, TYPED_LATE.days + 1):
            day = account_of(line), line.currency, line.day + timedelta(days=away)
            for payee, rows in self._by_day[day].items() if day in self._by_day else ():
                if len(rows) < 2:
                    continue
                free = tuple(each for each in rows if self.are_free([each]))
                sums = {sum((each.amount for each in free), Decimal(0)): free}
                if payee and len(free) <= _MOST_PARTS and said.issuperset(names.words(payee)):
                    sums = _subset_sums(free)
                if len(parts := sums.get(amount, ())) > 1:
                    yield parts

    def _fit(self, line: BankLine, items: tuple[CashItem, ...]) -> Fit | None:
        item, text = items[0], wording.all_of(line)
        said, payee = set(names.words(text)), set(names.words(item.party or ""))
        typed = serial_in(item.reference or "", Way.UNKNOWN, "")
        shown = serial_in(line.text, way_banked(line.text), "")
        is_cheque = typed is not None and typed.series in (Series.CHEQUE, Series.BARE)
        numbers = {key(item.reference or "")} if is_distinctive(item.reference or "") else set()
        numbers.update([typed.number] if typed and len(typed.number) > 2 else [])
        is_quoted = not numbers.isdisjoint(wording.quoted_numbers(text))
        # A reference that is on every month's line says nothing of which month's this is.
        by_cheque = is_cheque and shown is not None and shown.series is Series.CHEQUE
        if line.day - item.day > PAID_LATE and not (
            is_cheque and way_banked(line.text) is Way.CHEQUE
        ):
            return None
        if by_cheque and typed and typed.series is Series.CHEQUE and not is_quoted:
            return None
        likeness = len(payee & said) / len(payee) if payee else 0
        others = (each for word in said for each in self._payees.get(word, ()))
        is_anothers = bool(payee) and likeness < 1 and any(each <= said for each in others)
        is_own_number = is_quoted and (by_cheque or bool(typed and typed.series is Series.INVOICE))
        return Fit(
            items, abs(line.day - item.day), likeness, is_own_number, is_anothers and not is_quoted
        )

    def _load(self, first: date, last: date) -> None:
        kinds = declared(CashItems) if first <= last else ()
        items = [item for each in kinds for item in each.between(self._connection, first, last)]
        events = (each.event_id for each in items)
        made = load(self._connection, Clearing, clearings.c.ClearedEventID, events)
        undone = {each.undoes_id for each in made}
        lines = load(self._connection, BankLine, bank_lines.c[0], (each.line_id for each in made))
        accounts = {line.id: account_of(line) for line in lines}
        for each in (each for each in made if each.kind != ClearingKind.PROVISIONAL):
            if each.undoes_id:
                self._undone.add((each.line_id, each.event_id))
            elif each.id not in undone:
                self._taken.add((each.event_id, accounts[each.line_id]))
                if each.kind == ClearingKind.PAID_IN:  # the money was never at the other end
                    self._taken.add((each.event_id, each.other_account))
        for item in items:
            if words := names.words(item.party or ""):
                self._payees[words[0]].add(frozenset(words))
            if self.are_free([item]):
                whose = item.account, item.currency
                self._by_event[item.event_id, item.account] = item
                self._by_amount[*whose, item.amount].append(item)
                self._by_day[*whose, item.day][key(item.party or "")].append(item)
        for dated in self._by_amount.values() if items else ():
            dated.sort(key=_day)


def _subset_sums(items: Sequence[CashItem]) -> dict[Decimal, tuple[CashItem, ...]]:
    sums: dict[Decimal, tuple[CashItem, ...]] = {Decimal(0): ()}
    for item in items:
        for total, used in list(sums.items()):
            sums.setdefault(total + item.amount, (*used, item))
    return sums


def labels(items: Iterable[CashItem]) -> str:
    return ", ".join(f"E{each.event_id}" for each in items)


def in_words(items: Sequence[CashItem]) -> str:
    return f"{listed([f'E{each.event_id}' for each in items])} of {spoken_date(items[0].day)}"
