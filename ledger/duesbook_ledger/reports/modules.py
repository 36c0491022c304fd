"""Which modules a book uses. The reports of the others stay out of its menus and its year-end."""

from datetime import date
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.modules import Module
from duesbook_ledger.store.lease_tables import rooms, signings
from duesbook_ledger.store.schema import charges, events


def modules_in_use(connection: sa.Connection) -> frozenset[Module]:
    """Those that the book is set up for."""
    return _shown_by(connection, [(Module.LEASES, sa.select(rooms.c.RoomID))])


def modules_active_by(connection: sa.Connection, day: date) -> frozenset[Module]:
    """Those with something posted by a day. Taking up a module later changes no closed year."""
    signed = sa.select(signings.c.LeaseID).join(events).where(events.c.EventDate <= day)
    billed = sa.select(charges.c.ChargeID).where(
        charges.c.LeaseID.is_not(None), charges.c.StartDate <= day
    )
    return _shown_by(connection, [(Module.LEASES, signed), (Module.LEASES, billed)])


def _shown_by(
    connection: sa.Connection, signs: list[tuple[Module, sa.Select[Any]]]
) -> frozenset[Module]:
    return frozenset(module for module, query in signs if connection.scalar(query.limit(1)))
