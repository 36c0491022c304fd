"""How to tell that a book lets rooms, and the names that its drop-downs offer."""

from collections.abc import Iterator
from datetime import date

import sqlalchemy as sa

from duesbook_ledger.core.reporting.lists import NameList
from duesbook_ledger.core.reporting.modules import Usage
from duesbook_ledger.core.storage.schema import charges, events
from duesbook_ledger.modules.leasing.about import LEASES
from duesbook_ledger.modules.leasing.records import Meter
from duesbook_ledger.modules.leasing.tables import leases, readings, rooms, signings


def _posted_by(day: date) -> Iterator[sa.Select[int]]:
    yield sa.select(signings.c.LeaseID).join(events).where(events.c.EventDate <= day)
    billed = charges.c.LeaseID.is_not(None), charges.c.StartDate <= day
    yield sa.select(charges.c.ChargeID).where(*billed)


def _meters(connection: sa.Connection) -> set[str]:
    return {*map(str, Meter), *connection.scalars(sa.select(readings.c.Meter).distinct())}


DECLARED = (
    Usage(LEASES, (rooms,), _posted_by),
    NameList("rooms", rooms.c.RoomName),
    NameList("meters", _meters),
    NameList("leases", leases.c.LeaseNo),
)
