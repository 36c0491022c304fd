"""Which rows need a new Row ID: those with none, and changed copies of other rows.

Position says nothing about which of two rows with one ID is the original, since either may have
been sorted above the other. The ledger knows which one it has.
"""

import re
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from duesbook_addin.entry_tabs import EntryTab, Snapshot
from duesbook_addin.grid import cell_at
from duesbook_ledger.refusals import Refusal
from duesbook_ledger.results import PostResult, RowResult, Status
from duesbook_workbooks.cells import is_blank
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

    if doubled := [places for places in holders.values() if len(places) > 1]:
        results = {(each.tab, each.row - 1): each for each in check().rows}
        for places in doubled:
            answers = [(p, results.get((p.entry.tab.name or "", p.row))) for p in places]
            needy += _copies([(place, answer) for place, answer in answers if answer])

    new: NewIds = defaultdict(dict)
    for entry, row in needy:
        new[entry][row] = f"r{secrets.token_hex(8)}"
    return dict(new)


def _copies(rows: Sequence[tuple[_Place, RowResult]]) -> Iterator[_Place]:
    originals = [
        place
        for status in (Status.ALREADY_POSTED, Status.POSTED)
        for place, result in rows
        if result.status is status
    ]
    for place, result in rows:
        if not originals:
            # If all differ from what was posted, one is an edit, and nothing says which.
            if result.code == _SHARED:
                yield place
        elif result.status is not Status.ALREADY_POSTED and place.content != originals[0].content:
            yield place
