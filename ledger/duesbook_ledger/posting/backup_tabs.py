"""Rows that a copied tab would post a second time.

A backup made before its rows had Row IDs, or without them, can be known only by what it holds and
by its name. So a row that another tab has too is held. So is one that may be an edit, made on
either side, of a row that only the other copy has.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from itertools import combinations

from duesbook_ledger.posting.fingerprints import Claim
from duesbook_ledger.refusals import Hold, RowError
from duesbook_ledger.text import key

_WORD = r"(?<![a-z])(?:back ?up|bak|copy|old)(?![a-z])"
# As Excel or LibreOffice names a copy, or as people do, who may add the date.
_MARKS = [
    re.compile(mark, re.IGNORECASE)
    for mark in (r"(?:\(\d\)|_\d)$", rf"{_WORD}(?: of\b)?", rf"{_WORD}[\W\d_]*$")
]
_LONGEST_NAME = 31  # Excel shortens a tab's name to make room for its mark


def on_several_tabs(claims: Sequence[Claim]) -> bool:
    return any(claim.row.tab != claims[0].row.tab for claim in claims)


class Tabs:
    """One sheet's rows, of which some are `new` and some `posted`."""

    def __init__(
        self,
        claims: Sequence[Claim],
        new: Collection[Claim],
        posted: Collection[Claim],
        content: Callable[[Claim], Hashable],
    ) -> None:
        tabs: defaultdict[str, list[Claim]] = defaultdict(list)
        places: defaultdict[Hashable, set[str]] = defaultdict(set)
        for claim in claims:
            tabs[claim.row.tab].append(claim)
            places[_outline(claim)].add(claim.row.tab)
        self._named_after = _named_after(tabs)
        # The likeliest original comes first, and its rows are the ones that post.
        order = sorted(tabs, key=lambda t: (t in self._named_after, _is_marked(t), -len(tabs[t])))
        self._tabs = {name: tabs[name] for name in order}
        self._shared = {
            claim: content(claim)
            for rows in self._tabs.values()
            for claim in rows
            if len(places[_outline(claim)]) > 1
        }
        self._new, self._posted = set(new), set(posted)
        self._held: dict[Claim, RowError] = {}

    def holds(self) -> dict[Claim, RowError]:
        twins: defaultdict[Hashable, list[Claim]] = defaultdict(list)
        for claim, content in self._shared.items():
            twins[content].append(claim)
        for group in twins.values():
            self._hold_twins(group)
        for original, copy, agreeing, certain in self._copies(twins.values()):
            ours, theirs = self._only_on(original, copy), self._only_on(copy, original)
            known = [c for c in theirs if c not in self._new and c not in self._held]
            self._hold_edits(ours, known if certain else self._stopped(theirs), agreeing)
            standing = [c for c in ours if c not in self._held]
            self._hold_edits(theirs, standing if certain else self._stopped(ours), agreeing)
        return self._held

    def _hold_twins(self, group: list[Claim]) -> None:
        """As many post as any one tab has. A Confirm that was copied along says nothing new."""
        for confirmed in (False, True):
            rows = [claim for claim in group if bool(claim.row.confirm) is confirmed]
            room = max(Counter(claim.row.tab for claim in rows).values(), default=0)
            room -= len({claim.row_id or claim for claim in rows if claim in self._posted})
            remedy = "give it its own Reference or Reason" if confirmed else "put yes in Confirm"
            on_tab = {claim.row.tab: claim for claim in reversed(rows)}
            for claim in rows:
                if claim in self._new and (room := room - 1) < 0 and len(on_tab) > 1:
                    other = next(c for c in reversed(on_tab.values()) if c.row.tab != claim.row.tab)
                    self._hold(claim, "is the same as", other, remedy)

    def _copies(self, twins: Collection[list[Claim]]) -> Iterator[tuple[str, str, int, bool]]:
        """Original, copy, how many of member, date and amount an edited row must still have, and
        whether there is more to go on than one shared row.
        """
        shared: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for first, *others in twins:
            for claim in others:
                if claim.row.tab != first.row.tab and claim.row.confirm == first.row.confirm:
                    shared[claim.row.tab][first.row.tab] += 1
        for name, rows in self._tabs.items():
            original, count = next(iter(shared[name].most_common(1)), (name, 0))
            named = self._named_after.get(name)
            alike = 2 * count >= min(len(rows), len(self._tabs[original]))
            certain = alike and (count > 1 or named == original)
            if alike:
                yield original, name, 1, certain
            if named and not certain:
                yield named, name, 2, True

    def _stopped(self, rows: list[Claim]) -> list[Claim]:
        """Those refused or held already, such as an edit whose first wording a backup still has."""
        return [c for c in rows if not (c in self._new or c in self._posted or c in self._held)]

    def _only_on(self, tab: str, other: str) -> list[Claim]:
        theirs = {self._shared.get(claim, claim) for claim in self._tabs[other]}
        ids = {claim.row_id for claim in self._tabs[other] if claim.row_id}
        return [
            c for c in self._tabs[tab] if self._shared.get(c) not in theirs and c.row_id not in ids
        ]

    def _hold_edits(self, rows: list[Claim], others: list[Claim], agreeing: int) -> None:
        def parts(claim: Claim) -> Iterator[Hashable]:
            return combinations(enumerate(_outline(claim)), agreeing)

        near = {part: claim for claim in others for part in parts(claim)}
        referenced = {(part, _reference(c)): c for c in others for part in parts(c)}

        def likes(claim: Claim) -> Iterator[Claim | None]:
            """Rows whose References differ are different payments."""
            reference = _reference(claim)
            for part in parts(claim):
                if reference:
                    yield referenced.get((part, reference)) or referenced.get((part, ""))
                else:
                    yield near.get(part)

        for claim in rows:
            other = next(filter(None, likes(claim)), None)
            if other and claim in self._new and not claim.row.confirm:
                self._hold(claim, "may be an edit of", other, "put yes in Confirm")

    def _hold(self, claim: Claim, likeness: str, other: Claim, remedy: str) -> None:
        self._new.remove(claim)
        self._held[claim] = Hold.LOOKS_LIKE_BACKUP.error(
            likeness=likeness, other=f"{other.row.tab} row {other.row.number}", remedy=remedy
        )


def _outline(claim: Claim) -> tuple[Hashable, ...]:
    return claim.party, claim.day, claim.amount


def _reference(claim: Claim) -> str:
    return key(getattr(claim.row, "reference", None) or "")


def _is_marked(tab: str) -> bool:
    return any(mark.search(tab) for mark in _MARKS)


def _named_after(tabs: Collection[str]) -> dict[str, str]:
    """Each tab whose name is another's with the mark of a copy, and that other."""

    def bare(name: str) -> str:
        return re.sub(r"[\W_]+", "", key(name))

    plain = {bare(tab): tab for tab in sorted(tabs, key=len, reverse=True)}
    found = {}
    for tab in tabs:
        rests = [bare(mark.sub("", tab)) for mark in _MARKS if mark.search(tab)]
        originals = [plain[rest] for rest in rests if rest in plain]
        if rests and len(tab) == _LONGEST_NAME and _MARKS[0].search(tab):
            longer = (each for each in tabs if bare(each).startswith(rests[0]))
            originals += [each for each in longer if not _is_marked(each)]
        if originals:
            found[tab] = originals[0]
    return found
