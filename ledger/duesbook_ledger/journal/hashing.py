"""The hash chain. Each event's hash covers the one before it, so history can't change unseen.

Version 1 is the SHA-256, in hex, of this JSON, written as ASCII with no spaces:

    [previous hash, event, {table name: [row, ...], ...}]

The event is its row without the hash. Tables go in alphabetical order, and one with no rows in the
event is left out; rows go in the order of their numbers. A row is the list of its values in column
order, less any NULLs at the end. Money is a whole number of ten-thousandths, a date `2026-04-03`,
an instant `2026-04-03 09:30:00` in UTC, and a flag 0 or 1.

Leaving out what is empty lets a later release add tables and columns without a new version.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence

HASH_VERSION = 1
GENESIS = "0" * 64

CanonicalRow = tuple[int | str | None, ...]

_encode = json.JSONEncoder(separators=(",", ":"), sort_keys=True, check_circular=False).encode


def event_hash(
    previous: str, event: CanonicalRow, rows: Mapping[str, Sequence[CanonicalRow]]
) -> str:
    """Hash an event's whole row, whose own hash is ignored, with the rows written with it."""
    content = {table: [_trimmed(row) for row in each] for table, each in rows.items()}
    text = _encode((previous, _trimmed(event[:1] + event[2:]), content))
    return hashlib.sha256(text.encode()).hexdigest()


def _trimmed(row: CanonicalRow) -> CanonicalRow:
    while row[-1] is None:
        row = row[:-1]
    return row
