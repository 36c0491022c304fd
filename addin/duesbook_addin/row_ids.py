"""Which rows need a new Row ID: those with none, and changed copies of other rows.

Position says nothing about which of two rows with one ID is the original, since either may have
been sorted above the other. The ledger knows which one it has.

A changed row whose original is on another tab may instead be an edit, and that tab a backup. In
any doubt it keeps its ID, so the ledger refuses it and says how to post it if it is new.
"""

import re
import secrets
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from duesbook_addin.entry_tabs import EntryTab, Snapshot
from duesbook_addin.grid import cell_at
from duesbook_ledger.refusals import Refusal
from duesbook_ledger.results import PostResult, RowResult, Status
from duesbook_workbooks.cells import Cell, is_blank
from duesbook_workbooks.sheets import ROW_ID

NewIds = dict[EntryTab, dict[int, str]]

# Letters at the front keep Excel from ever taking one for a number.
_OURS = re.compile(r"r[0-9a-f]{16}")
_SHARED = Refusal.ROW_ID_SHARED.error(other="").code


class _Place(NamedTuple):
    entry: EntryTab
    row: int

    @property
    def content(self) -> object:
        return self.entry.records[self.row].content

    @property
    def day(self) -> Cell:
        places = (at for column, at in self.entry.layout.columns.items() if column.title == "Date")
        return next((cell_at(self.entry.tab, self.row, at) for at in places), None)


_TabTest = Callable[[EntryTab, EntryTab], bool]


def new_row_ids(snapshot: Snapshot, check: Callable[[], PostResult]) -> NewIds:
    """`check` previews the workbook as it stands. It is called only if some ID is doubled."""
    needy: list[_Place] = []
    holders: defaultdict[tuple[str, str], list[_Place]] = defaultdict(list)
    for entry in snapshot.postable:
        at = entry.layout.columns.get(ROW_ID)
        for row, record in entry.records.items():
            if at is None or is_blank(cell_at(entry.tab, row, at)):
                needy.append(_Place(entry, row))
            elif record.row_id and _OURS.fullmatch(record.row_id):  # a club's own are left alone
                holders[entry.layout.sheet.name, record.row_id].append(_Place(entry, row))

    mirrors = cache(_mirrors)
    if doubled := [places for places in holders.values() if len(places) > 1]:
        results = {(each.tab, each.row - 1): each for each in check().rows}
        for places in doubled:
            answers = [(p, results.get((p.entry.tab.name or "", p.row))) for p in places]
            needy += _copies([(place, answer) for place, answer in answers if answer], mirrors)
    return _issue(needy, mirrors)


def _issue(needy: Sequence[_Place], mirrors: _TabTest) -> NewIds:
    """A row that was backed up before it was posted is one row, so both get the same ID."""
    new: NewIds = defaultdict(dict)
    seen: Counter[tuple[EntryTab, object]] = Counter()
    twins: defaultdict[tuple[object, int], list[_Place]] = defaultdict(list)
    for place in needy:
        entry, row = place
        seen[entry, place.content] += 1
        others = twins[place.content, seen[entry, place.content]]
        twin = next((o for o in others if mirrors(o.entry, entry) or mirrors(entry, o.entry)), None)
        new[entry][row] = new[twin.entry][twin.row] if twin else f"r{secrets.token_hex(8)}"
        others.append(place)
    return dict(new)


def _copies(rows: Sequence[tuple[_Place, RowResult]], mirrors: _TabTest) -> Iterator[_Place]:
    originals = [
        place
        for status in (Status.ALREADY_POSTED, Status.POSTED)
        for place, result in rows
        if result.status is status
    ]
    if originals:
        content = originals[0].content
        originals = [
            p for p, r in rows if r.status is Status.ALREADY_POSTED or p.content == content
        ]
        changed = [place for place, _ in rows]
    else:
        # If all differ from what was posted, one is an edit, and nothing says which.
        originals = [place for place, result in rows if result.code != _SHARED]
        changed = [place for place, result in rows if result.code == _SHARED]
    kept = set(originals)
    one_on = {place.entry: place for place in originals}
    for place in changed:
        if place not in kept and (
            place.entry in one_on
            or not any(_may_be_edit(place, each, mirrors) for each in one_on.values())
        ):
            yield place


def _may_be_edit(changed: _Place, original: _Place, mirrors: _TabTest) -> bool:
    """Of rows on different tabs. One copied for next month has a date of its own."""
    same_day = changed.day is not None and changed.day == original.day
    return same_day or mirrors(changed.entry, original.entry)


def _mirrors(one: EntryTab, other: EntryTab) -> bool:
    """Whether the tabs may be copies: `one` has a row of `other` unchanged, or half its IDs."""
    ours, theirs = ({r for r in tab.records.values() if r.row_id} for tab in (one, other))
    their_ids = {record.row_id for record in theirs}
    shared = their_ids & {record.row_id for record in ours}
    if one.layout.sheet is not other.layout.sheet or not shared:
        return False
    return not ours.isdisjoint(theirs) or 2 * len(shared) >= len(their_ids)
