"""Where a report's rows go on a tab that someone has written notes on.

A user's cells are never moved. Instead, a row with a note beside it stays where it is, and the
other rows fill the places around it in the report's order.
"""

from collections import defaultdict, deque
from collections.abc import Hashable, Mapping, Sequence


def place(keys: Sequence[Hashable], noted: Mapping[int, Hashable]) -> dict[int, int]:
    """For each place that gets a row, which row. Both count from 0.

    `keys` says what each row is about, and `noted` what was in each place that has a note. A noted
    place whose row has gone gets no other.
    """
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for at in sorted(noted):
        waiting[noted[at]].append(at)
    placed = {}
    free = 0
    for row, key in enumerate(keys):
        if waiting.get(key):
            placed[waiting[key].popleft()] = row
            continue
        while free in noted:
            free += 1
        placed[free] = row
        free += 1
    return placed
