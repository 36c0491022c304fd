"""Which lines of a statement the book has already, from the same file or an overlapping one.

Each line is paired with at most one earlier line of the same account and amount, so identical lines
in one statement stay separate money. A line that is only much like an earlier one, which this file
lacks, is for a person to decide. Two accounts never share a line. One file may give a sum before a
provider's fee, and another after it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal
from itertools import islice
from operator import attrgetter

from duesbook_ledger.core.values import limits, names
from duesbook_ledger.core.values.records import BankLine
from duesbook_ledger.modules.banking import wording

SHIFT = timedelta(days=limits.BANK_LINK_DAYS)  # how far a bank may move a line's date
_MOST_COMPARED = 200  # of one day and amount

_Sum = Callable[[BankLine], Decimal]

# What makes two lines one, surest first. A line with None has nothing of that kind.
_IDENTITIES: tuple[Callable[[BankLine], Hashable], ...] = (
    lambda line: line.bank_id and (line.layout, line.bank_id, line.day),
    lambda line: line.bank_id and (line.layout, line.bank_id, line.wording_key),
    lambda line: (line.day, line.wording_key),
    lambda line: None if line.balance is None else (line.balance, line.wording_key),
    lambda line: None if line.balance is None else (line.balance, line.day),
)


class Repeats:
    """By their positions in `lines`, which are one file's. `same` are known to be repeats."""

    def __init__(
        self, lines: Sequence[BankLine], earlier: Sequence[BankLine], same: Mapping[int, BankLine]
    ) -> None:
        self._lines = lines
        self.same = dict(same)
        self.perhaps: dict[int, BankLine] = {}
        self._taken = {each.id for each in same.values()}
        self._others, self._unsure = _by_balances(lines, earlier)
        self._days = {line.day for line in lines}
        self._unsure |= _mostly_unlike(lines, earlier)
        known = [each for each in earlier if each.statement_id not in self._others]
        self._pair(known, attrgetter("amount"))
        if any(each.fee for each in (*lines, *known)):
            self._pair(known, attrgetter("net"))
        self._pair_misread(known)

    def _pair(self, known: Sequence[BankLine], sum_of: _Sum) -> None:
        for identity in _IDENTITIES:
            self._pair_by(identity, known, sum_of)
        by_day: defaultdict[object, list[BankLine]] = defaultdict(list)
        for each in (each for each in known if each.id not in self._taken):
            by_day[each.day, sum_of(each), each.currency].append(each)
        if by_day:
            self._pair_alike(by_day, sum_of)

    def _left(self) -> Iterable[tuple[int, BankLine]]:
        return (
            (at, e)
            for at, e in enumerate(self._lines)
            if at not in self.same and at not in self.perhaps
        )

    def _pair_by(
        self, identity: Callable[[BankLine], Hashable], known: Sequence[BankLine], sum_of: _Sum
    ) -> None:
        waiting: defaultdict[Hashable, dict[int, BankLine]] = defaultdict(dict)
        for each in known:
            if each.id not in self._taken and (mark := identity(each)):
                waiting[mark, sum_of(each), each.currency][each.id] = each
        for at, line in self._left() if waiting else ():
            duplicates = waiting.get((identity(line), sum_of(line), line.currency), {})
            fitting = (
                e
                for e in duplicates.values()
                if could_be(line, e) and abs(e.day - line.day) <= SHIFT
            )
            if duplicate := next(fitting, None):
                del duplicates[duplicate.id]
                self._take(at, duplicate, is_sure=duplicate.statement_id not in self._unsure)

    def _pair_alike(self, by_day: dict[object, list[BankLine]], sum_of: _Sum) -> None:
        """In another format, under another ID or on a nearby day."""
        first, last = min(self._days), max(self._days)
        for away in sorted(range(-SHIFT.days, SHIFT.days + 1), key=abs):
            for needs_likeness in (True, False) if not away else (True,):
                for at, line in self._left():
                    day = line.day + timedelta(days=away)
                    near = by_day.get((day, sum_of(line), line.currency), ())
                    free = (e for e in near if e.id not in self._taken and same_account(line, e))
                    for other in islice(free, _MOST_COMPARED):
                        is_alike = _much_alike(line, other)
                        if not away and (
                            is_alike or (not needs_likeness and could_be(line, other))
                        ):
                            is_sure = is_alike and other.layout != line.layout
                            self._take(at, other, is_sure=is_sure and could_be(line, other))
                            break
                        # Or else it may be the same payer's order of the week before.
                        is_missed = (
                            first <= day <= last or other.layout != line.layout or abs(away) < 3
                        )
                        if away and is_alike and is_missed and not _follow_on(line, other):
                            self._take(at, other, is_sure=False)
                            break

    def _pair_misread(self, known: Sequence[BankLine]) -> None:
        """One of the two files was read with its days and months, or its signs, the wrong way.

        An order of 1 February may well have been paid on 2 January too, so one date proves nothing.
        """
        free: defaultdict[object, list[BankLine]] = defaultdict(list)
        for each in (each for each in known if each.id not in self._taken):
            free[each.day, each.amount, each.currency, each.wording_key].append(each)
        found: dict[int, BankLine] = {}
        for at, line in self._left() if free else ():
            for day, amount in ((line.day, -line.amount), (turned(line.day), line.amount)):
                alike = free.get((day, amount, line.currency, line.wording_key), [])
                if alike and could_be(line, alike[-1]) and not _follow_on(line, alike[-1]):
                    found[at] = alike.pop()
                    break
        met = {each.statement_id for each in self.same.values()}
        is_whole = len(found) == len(self._lines)
        is_often = len({each.day for each in found.values()}) > 1
        for at, other in found.items():
            if is_whole or is_often or other.statement_id in met or other.day in self._days:
                self._take(at, other, is_sure=False)

    def _take(self, at: int, earlier: BankLine, *, is_sure: bool) -> None:
        self._taken.add(earlier.id)
        (self.same if is_sure else self.perhaps)[at] = earlier


def _by_balances(
    lines: Sequence[BankLine], earlier: Sequence[BankLine]
) -> tuple[set[int | None], set[int | None]]:
    """The earlier statements that are another account's, and those that may be.

    One account's files have a balance in common where they overlap. If several lines agree and no
    balance does, the bank may have put in a line before them.
    """
    balances = set().union(*map(_balances, lines))
    if not balances:
        return set(), set()
    said = {(line.day, line.amount, line.wording_key) for line in lines}
    is_named = all(line.account for line in lines)
    apart: dict[int | None, bool] = {}
    alike: Counter[int | None] = Counter()
    for each in earlier:
        if each.balance is not None and not (is_named and each.account):
            statement = each.statement_id
            apart[statement] = apart.get(statement, True) and balances.isdisjoint(_balances(each))
            alike[statement] += (each.day, each.amount, each.wording_key) in said
    found = {statement for statement, is_apart in apart.items() if is_apart}
    unsure = {statement for statement in found if alike[statement] > 1}
    return found - unsure, unsure


def _mostly_unlike(lines: Sequence[BankLine], earlier: Sequence[BankLine]) -> set[int | None]:
    """With nothing else to go by, a statement that differs over the same days may be another's."""
    if any(each.account or each.bank_id or each.balance is not None for each in lines):
        return set()
    by_statement: defaultdict[int | None, list[BankLine]] = defaultdict(list)
    for each in earlier:
        by_statement[each.statement_id].append(each)
    found = set()
    for statement, others in by_statement.items() if lines else ():
        first = max(min(e.day for e in each) for each in (lines, others))
        last = min(max(e.day for e in each) for each in (lines, others))
        ours, theirs = (
            Counter(e.amount for e in each if first <= e.day <= last) for each in (lines, others)
        )
        shared = (ours & theirs).total()
        if min((ours - theirs).total(), (theirs - ours).total()) >= shared:
            found.add(statement)
    return found


def turned(day: date) -> date:
    """With its day and month changed round, if they can be."""
    return day.replace(month=day.day, day=day.month) if day.day <= 12 else day


def _balances(line: BankLine) -> set[Decimal]:
    return set() if line.balance is None else {line.balance, line.balance - line.net}


def _follow_on(line: BankLine, other: BankLine) -> bool:
    """Whether their balances show them to be two."""
    if line.balance is None or other.balance is None:
        return False
    return line.balance != other.balance


def could_be(line: BankLine, other: BankLine) -> bool:
    has_ids = line.layout == other.layout and line.bank_id and other.bank_id
    return same_account(line, other) and not (has_ids and line.bank_id != other.bank_id)


def same_account(line: BankLine, other: BankLine) -> bool:
    both_say = line.account and other.account
    return not both_say or account_key(line.account) == account_key(other.account)


def account_key(account: str | None) -> str:
    """An IBAN ends in the account's own number."""
    return "".join(filter(str.isalnum, account or ""))[-8:]


def _much_alike(line: BankLine, other: BankLine) -> bool:
    if line.wording_key == other.wording_key:
        return True
    one, two = (set(names.words(wording.all_of(each))) for each in (line, other))
    return min(len(one), len(two)) > 1 and (one <= two or two <= one)
