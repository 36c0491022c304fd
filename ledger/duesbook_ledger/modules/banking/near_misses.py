"""Money in the book that a line may be, though the two don't fit.

A category for such a line would count the money twice, so nothing gives it one unasked. The money
has the line's category or its payee, and is uncleared. It differs as slips do: it is on another
account, long before, the wrong way round, a little out, or several rows of different dates.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator
from decimal import Decimal
from operator import attrgetter

from duesbook_ledger.core.journal.accounts import is_cash
from duesbook_ledger.core.posting.cash_items import CashItem
from duesbook_ledger.core.values import names
from duesbook_ledger.core.values.records import BankLine
from duesbook_ledger.modules.banking import wording
from duesbook_ledger.modules.banking.placing import account_of
from duesbook_ledger.modules.banking.uncleared import (
    CHEQUE_LASTS,
    CLOSE,
    PAID_LATE,
    TYPED_LATE,
    Uncleared,
    subset_sums,
)

_A_LITTLE = Decimal("0.1")
_MOST_COMPARED = 10
_day = attrgetter("day")


class NearMisses:
    def __init__(self, uncleared: Uncleared) -> None:
        self._uncleared = uncleared
        self._filed = 0
        # By category or by a word of the payee, then by account, in the order of their dates.
        self._items: defaultdict[object, defaultdict[str, list[CashItem]]] = defaultdict(
            lambda: defaultdict(list)
        )

    def of(
        self, line: BankLine, categories: Collection[str], after: int = 0
    ) -> tuple[CashItem, ...]:
        """Only among the events `after` that one."""
        self._file_for(line)
        said = set(names.words(wording.all_of(line)))
        named = {
            each
            for word in said
            for each in self._near(line, ("word", word), after)
            if _is_named(each, said)
        }
        alike = {each for name in categories for each in self._near(line, name, after)}
        for each in sorted(named | alike, key=lambda e: (abs(line.day - e.day), e.event_id)):
            if _is_a_slip(line, each, is_named=each in named):
                return (each,)
        for group in named, alike:
            own = [
                e for e in group if e.account == account_of(line) and line.day - e.day <= PAID_LATE
            ]
            latest = sorted(own, key=attrgetter("day", "event_id"))[-_MOST_COMPARED:]
            if parts := subset_sums(latest).get(line.amount):
                return parts
        return ()

    def _near(self, line: BankLine, clue: object, after: int) -> Iterator[CashItem]:
        for dated in self._items.get((line.currency, clue), {}).values():
            first = bisect_left(dated, line.day - CHEQUE_LASTS, key=_day)
            last = bisect_right(dated, line.day + CLOSE, key=_day)
            for each in dated[max(first, last - 2 * _MOST_COMPARED) : last]:
                if each.event_id > after and self._uncleared.may_be_tied(line, each):
                    yield each

    def _file_for(self, line: BankLine) -> None:
        self._uncleared.load_for([line.day])
        if self._filed != len(items := self._uncleared.loaded()):
            self._filed = len(items)
            self._items.clear()
            for each in sorted((e for e in items if not is_cash(e.other_account)), key=_day):
                words = (("word", word) for word in set(names.words(each.party or "")))
                for clue in (each.other_account, *words):
                    self._items[each.currency, clue][each.account].append(each)


def _is_named(item: CashItem, said: set[str]) -> bool:
    payee = set(names.words(item.party or ""))
    return 2 * len(payee & said) > len(payee)


def _is_a_slip(line: BankLine, item: CashItem, *, is_named: bool) -> bool:
    apart = abs(line.day - item.day)
    if item.account != account_of(line):
        return item.amount == line.amount and apart <= TYPED_LATE
    is_little_out = abs(item.amount - line.amount) <= abs(line.amount) * _A_LITTLE
    is_mistyped = is_little_out or _digits(item.amount) == _digits(line.amount)
    return item.amount == line.amount or (
        is_mistyped and apart <= (TYPED_LATE if is_named else CLOSE)
    )


def _digits(amount: Decimal) -> list[str]:
    """Whatever their order, the sign, or the place of the decimal point."""
    return sorted(each for each in f"{amount:f}" if each in "123456789")
