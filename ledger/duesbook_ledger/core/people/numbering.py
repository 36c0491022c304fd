"""Whom a Members row is about, when it has no Member No.

It goes by the name, and among namesakes by birthday, email and phone. Wherever a row could be
either of two people, or a member under another spelling, a person decides.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from rapidfuzz.distance import OSA

from duesbook_ledger.core.people.refusals import MemberHold
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.names import name_parts, words
from duesbook_ledger.core.values.records import Member
from duesbook_ledger.core.values.refusals import RowError
from duesbook_ledger.core.values.rows import MemberRow
from duesbook_ledger.core.values.text import key, listed

_TELLING = frozenset({"born", "email", "phone"})
_SERIES = re.compile(r"(.*?)([0-9]{1,9})")
_FIRST_SERIES = "M", 4
_CHECK_BITS = 16
_MOST_SHOWN = 3
_MOST_NAMESAKES = 50  # that are compared; with more, each row is asked about
_SLIP = 2  # letters, in an email address

Marks = dict[str, str]


class Background(NamedTuple):
    """What the book knows that bears on it."""

    members: Sequence[Member]
    type_names: Mapping[int, str]
    former_names: Iterable[tuple[int, str]]
    by_row_id: Mapping[str, int]  # the member whom each row added
    from_this_file: Collection[int]


def name_key(name: str) -> str:
    """The same for `OKAFOR, Mrs Ada` and `Ada Okafor`."""
    return " ".join(sorted(word for word in words(name) if name_parts(word))) or key(name)


def name_check(name: str) -> int:
    """Countless names share each value, so it names nobody, yet it catches an old list's row."""
    return zlib.crc32(name_key(name).encode()) % (1 << _CHECK_BITS)


class Numbering:
    """The rows of one post. `typed` has the key of every Member No that the post names."""

    def __init__(self, rows: Sequence[MemberRow], typed: Collection[str], book: Background) -> None:
        self._book = book
        self._by_id = {each.id: each for each in book.members}
        self._found: dict[int, Member] = {}  # by the row's identity, as are the next two
        self._doubts: dict[int, RowError] = {}
        self.given: dict[int, str] = {}
        listed_keys = {key(row.member_no) for row in rows}
        self._listed = {each.id for each in book.members if each.member_key in listed_keys}
        self._free = _free_numbers(book.members, rows, typed)
        self._next = next(self._free)

        groups: defaultdict[str, list[MemberRow]] = defaultdict(list)
        for row in rows:
            groups[name_key(row.name)].append(row)
        namesakes = self._by_name()
        for name, group in groups.items():
            self._pair_by_details(group, namesakes.get(name, []))
        is_known_list = bool(self._found or self._listed)
        for name, group in groups.items():
            self._pair_the_last(group, namesakes.get(name, []), is_known_list)
        for row in self._left(rows):
            added = self._by_id.get(book.by_row_id.get(key(row.row_id or ""), 0))
            if added and added.id not in self._listed:
                self._pair(row, added)
        self._doubt_the_rest(groups, namesakes)

    @property
    def members(self) -> list[Member]:
        return list(self._found.values())

    def found(self, row: MemberRow) -> str | None:
        """None for someone new. Raises if a person must say."""
        if member := self._found.get(id(row)):
            return member.member_no
        if (doubt := self._doubts.get(id(row)) or row.doubt) and not row.confirm:
            raise doubt
        return None

    @property
    def next_number(self) -> str:
        return self._next

    def give(self, row: MemberRow) -> None:
        self.given[id(row)], self._next = self._next, next(self._free)

    def number_of(self, row: MemberRow) -> str | None:
        member = self._found.get(id(row))
        return member.member_no if member else self.given.get(id(row))

    def _by_name(self) -> dict[str, list[Member]]:
        """One record for each person: of two that were merged, the one that was kept."""
        people: defaultdict[str, dict[int, Member]] = defaultdict(dict)
        named = [(each, each.name) for each in self._book.members]
        named += [(self._by_id[number], name) for number, name in self._book.former_names]
        for member, name in sorted(named, key=lambda each: bool(each[0].merged_into_id)):
            if not member.erased_at:
                people[name_key(name)].setdefault(member.merged_into_id or member.id, member)
        return {name: list(found.values()) for name, found in people.items()}

    def _left(self, rows: Iterable[MemberRow]) -> list[MemberRow]:
        return [row for row in rows if not row.member_no and id(row) not in self._found]

    def _absent(self, members: Iterable[Member]) -> list[Member]:
        return [each for each in members if each.id not in self._listed]

    def _pair(self, row: MemberRow, member: Member) -> None:
        self._found[id(row)] = member
        self._listed.add(member.id)

    def _marks(self, of: Member | MemberRow) -> Marks:
        names = self._book.type_names
        kind = names.get(of.type_id or 0) if isinstance(of, Member) else of.membership_type
        values = {f: getattr(of, f) for f in ("born", "email", "address", "postcode", "joined")}
        values |= {"phone": re.sub(r"\D", "", of.phone or ""), "type": kind}
        return {field: key(str(value)) for field, value in values.items() if value}

    def _pair_by_details(self, rows: list[MemberRow], members: list[Member]) -> None:
        if not members or max(len(rows), len(members)) > _MOST_NAMESAKES:
            return
        theirs = {each.id: self._marks(each).items() for each in members}
        for row in sorted(self._left(rows), key=lambda row: -len(self._marks(row))):
            said = self._marks(row).items()
            same = [each for each in self._absent(members) if said <= theirs[each.id]]
            if len(same) == 1 or (same and len(rows) >= len(members)):
                self._pair(row, min(same, key=lambda each: len(theirs[each.id])))
        fits = [
            (row, member)
            for row in self._left(rows)
            for member in self._absent(members)
            if (compared := self._compare(row, member))[0] and "born" not in compared[1]
        ]
        per_row, per_member = Counter(id(r) for r, _ in fits), Counter(m.id for _, m in fits)
        for row, member in fits:
            if per_row[id(row)] == per_member[member.id] == 1:
                self._pair(row, member)

    def _compare(self, row: MemberRow, member: Member) -> tuple[set[str], set[str]]:
        """The telling details in which they agree, and those in which they differ."""
        ours, theirs = self._marks(row), self._marks(member)
        both = ours.keys() & theirs.keys() & _TELLING
        agreeing = {field for field in both if ours[field] == theirs[field]}
        return agreeing, both - agreeing

    def _pair_the_last(self, rows: list[MemberRow], members: list[Member], known: bool) -> None:
        """One row and one member are left of a name. In their own list, a detail may be new."""
        left, absent = self._left(rows), self._absent(members)
        if len(left) != 1 or len(absent) != 1:
            return
        row, member = left[0], absent[0]
        differing = self._compare(row, member)[1]
        is_slip = differing == {"email"} and (
            OSA.distance(key(row.email or ""), key(member.email or "")) <= _SLIP
        )
        is_own_list = member.id in self._book.from_this_file or known
        is_corrected = is_own_list and len(differing) == 1 and "born" not in differing
        if not differing or is_slip or (is_corrected and not (row.confirm and len(rows) == 1)):
            self._pair(row, member)

    def _doubt_the_rest(
        self, groups: Mapping[str, list[MemberRow]], namesakes: Mapping[str, list[Member]]
    ) -> None:
        if not any(map(self._left, groups.values())):
            return
        erased = {each.name_check: each for each in self._book.members if each.erased_at}
        alike: defaultdict[object, list[Member]] = defaultdict(list)
        for member in self._absent(self._book.members):
            for likeness in () if member.erased_at else self._likenesses(member):
                alike[likeness].append(member)
        for name, rows in groups.items():
            first = min(rows, key=lambda row: not row.member_no)
            for row in self._left(rows):
                others = namesakes.get(name) or [
                    member
                    for likeness in self._likenesses(row)
                    for member in alike.get(likeness, [])[:_MOST_NAMESAKES]
                    if (compared := self._compare(row, member))[0] or not compared[1]
                ]
                if others:
                    shown = sorted({f"{each.member_no} ({each.name})" for each in others})
                    doubt = MemberHold.PERHAPS_A_MEMBER.error(
                        others=listed(shown[:_MOST_SHOWN], "or")
                    )
                elif row is not first:
                    doubt = MemberHold.NAME_LISTED_TWICE.error(
                        other=f"{first.tab} row {first.number}"
                    )
                elif gone := erased.get(name_check(row.name)):
                    doubt = MemberHold.PERHAPS_ERASED.error(member=gone.member_no)
                else:
                    continue
                self._doubts[id(row)] = doubt

    def _likenesses(self, of: Member | MemberRow) -> set[object]:
        """What a name shares with its misspelling, its initial, or itself with a new surname."""
        given, surname = name_parts(of.name) or ("", of.name)
        plain = f"{given} {surname}"
        slips = {plain, *(plain[:at] + plain[at + 1 :] for at in range(len(plain)))}
        telling = [each for each in self._marks(of).items() if each[0] in _TELLING]
        parts = given or surname, (given[:1], surname)
        return {*slips, *((part, mark) for part in parts for mark in telling)}


def _free_numbers(
    members: Sequence[Member], rows: Sequence[MemberRow], typed: Collection[str]
) -> Iterator[str]:
    """They carry on the club's commonest series."""
    numbers = [*(each.member_no for each in members), *(row.member_no for row in rows)]
    parts = [match.groups() for match in map(_SERIES.fullmatch, numbers) if match]
    parts = [each for each in parts if len(each[0]) < limits.CODE_LENGTH // 2]
    (prefix, width), last = _FIRST_SERIES, 0
    if parts:
        prefix = Counter(each[0] for each in parts).most_common(1)[0][0]
        highest = max((digits for start, digits in parts if start == prefix), key=int)
        width, last = len(highest), int(highest)
    taken = {*typed, *map(key, numbers)}
    following = (f"{prefix}{number:0{width}}" for number in count(last + 1))
    return (each for each in following if key(each) not in taken)
