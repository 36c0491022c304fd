"""Which events stand reversed. A reversal that has itself been reversed no longer counts."""

from collections.abc import Iterable

import sqlalchemy as sa

from duesbook_ledger.core.storage.loading import load
from duesbook_ledger.core.storage.schema import events
from duesbook_ledger.core.values.records import Event

_reversal, _undoing = events.alias("reversal"), events.alias("undoing")


def is_reversed(event_id: sa.ColumnElement[int]) -> sa.ColumnElement[bool]:
    is_undone = sa.exists().where(_undoing.c.ReversesEventID == _reversal.c.EventID)
    return sa.exists().where(_reversal.c.ReversesEventID == event_id, ~is_undone)


def reversals_of(connection: sa.Connection, event_ids: Iterable[int]) -> dict[int, Event]:
    """By the event that each reverses."""
    stands = ~sa.exists().where(_undoing.c.ReversesEventID == events.c.EventID)
    found = load(connection, Event, events.c.ReversesEventID, event_ids, stands)
    return {each.reverses_event_id or 0: each for each in found}
