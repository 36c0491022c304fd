"""Fetching the rooms and leases that a post names, with those that bear on them."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.core.journal.batch import Batch
from duesbook_ledger.core.people.changes import ChangeLog
from duesbook_ledger.core.posting.fetching import changes_to
from duesbook_ledger.core.storage import inherited
from duesbook_ledger.core.storage.catalogue import TABLE_OF
from duesbook_ledger.core.storage.loading import load, values_where
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.bill_numbers import parse_bill_no
from duesbook_ledger.core.values.inherited import Inherited
from duesbook_ledger.core.values.rows import ChargeRow, PaymentRow, Row
from duesbook_ledger.core.values.text import key
from duesbook_ledger.modules.leasing import records
from duesbook_ledger.modules.leasing.drafts import LEASE, ROOM
from duesbook_ledger.modules.leasing.estate import Estate
from duesbook_ledger.modules.leasing.rows import LeaseActionRow, LeaseRow, ReadingRow, RoomRow
from duesbook_ledger.modules.leasing.shares import lease_numbers
from duesbook_ledger.modules.leasing.states import STAYING_ON, Step
from duesbook_ledger.modules.leasing.tables import (
    bills,
    leases,
    readings,
    rooms,
    signings,
    steps,
    terms,
)
from duesbook_ledger.modules.leasing.tenancy import History

_WHO_IS_WHERE = (records.Signing, records.Terms, records.LeaseStep)
_MONEY = (
    records.Bill,
    records.Reading,
    records.Settlement,
    records.SchemeMove,
    records.ServiceCharge,
)


def fetch_estate(connection: sa.Connection, batch: Batch, rows: Sequence[Row]) -> Estate:
    about = [
        row
        for row in rows
        if isinstance(row, RoomRow | LeaseRow | ReadingRow | LeaseActionRow)
        or (isinstance(row, PaymentRow) and (row.for_lease or row.for_bill))
        or (isinstance(row, ChargeRow) and row.lease_no)
    ]

    def typed(*fields: str) -> set[str]:
        return {key(text) for row in about for f in fields if (text := getattr(row, f, None))}

    def values(wanted: sa.Column[int], column: sa.Column[Any], given: Iterable[Any]) -> set[int]:
        return values_where(connection, wanted, column, given)

    numbers = typed("lease_no", "new_lease_no", "for_lease")
    named = values(leases.c.LeaseID, leases.c.LeaseKey, numbers)
    bill_ids = filter(None, map(parse_bill_no, typed("for_bill")))
    named |= values(bills.c.LeaseID, bills.c.BillID, bill_ids)
    if read := [row for row in about if isinstance(row, ReadingRow)]:
        sharers = {key(each) for row in read for each in lease_numbers(row.shares)}
        named |= values(leases.c.LeaseID, leases.c.LeaseKey, sharers)
        named |= _on_the_same_meters(connection, named, read)
    room_ids = values(rooms.c.RoomID, rooms.c.RoomKey, typed("room"))
    actions = [row for row in about if isinstance(row, LeaseActionRow)]
    neighbours: set[int] = set()
    if actions:
        room_ids |= values(leases.c.RoomID, leases.c.LeaseID, named)
        room_ids |= values(terms.c.RoomID, terms.c.LeaseID, named)
        neighbours = values(terms.c.LeaseID, terms.c.RoomID, room_ids)
        neighbours |= values(leases.c.LeaseID, leases.c.RoomID, room_ids)  # drafts of renewals
    if any(row.action is Step.SIGN for row in actions):  # the last tenant may have paid past End
        ran_on = sa.select(steps.c.LeaseID).where(steps.c.Step.in_(map(str, STAYING_ON)))
        named |= neighbours.intersection(connection.scalars(ran_on))

    estate = estate_of(connection, batch, named, neighbours, room_ids)
    estate.renewals_to_come = {
        key(row.new_lease_no): row.lease_no
        for row in actions
        if row.action is Step.RENEW and row.new_lease_no
    }
    return estate


def _on_the_same_meters(
    connection: sa.Connection, named: set[int], rows: Sequence[ReadingRow]
) -> set[int]:
    """The leases that have shared a meter with these, or that may have the same readings."""
    values, reading = partial(values_where, connection), readings.c
    runs = values(signings.c.FirstLeaseID, signings.c.LeaseID, named)
    own = values(signings.c.LeaseID, signings.c.FirstLeaseID, runs)
    sharers = values(
        reading.LeaseID, reading.EventID, values(reading.EventID, reading.LeaseID, own)
    )
    same_day = values(reading.LeaseID, reading.ReadingDate, {row.day for row in rows})
    storable = {e.reading for e in rows if abs(e.reading) <= limits.MAX_AMOUNT}
    same_figure = values(reading.LeaseID, reading.Reading, {round(e, 4) for e in storable})
    return sharers | (same_day & same_figure)


def estate_of(
    connection: sa.Connection,
    batch: Batch,
    lease_ids: Collection[int],
    neighbours: Collection[int] = (),
    room_ids: Collection[int] = (),
) -> Estate:
    """These leases and their renewals in full; of their neighbours, only who is where."""
    first = signings.c.FirstLeaseID
    runs = values_where(connection, first, signings.c.LeaseID, lease_ids)
    whole = {*lease_ids, *values_where(connection, signings.c.LeaseID, first, runs)}
    found = load(connection, records.Lease, leases.c.LeaseID, {*whole, *neighbours})
    history: list[History] = []
    for kinds, ids in ((_WHO_IS_WHERE, {*whole, *neighbours}), (_MONEY, whole)):
        for kind in kinds:
            history += load(connection, kind, TABLE_OF[kind].c.LeaseID, ids)
    used = {each.room_id for each in found}
    used |= {each.room_id for each in history if isinstance(each, records.Terms)}
    changes = changes_to(connection, ROOM, room_ids) + changes_to(connection, LEASE, lease_ids)
    return Estate(
        batch,
        load(connection, records.Room, rooms.c.RoomID, {*room_ids, *used}),
        found,
        history,
        ChangeLog(batch, changes),
        lambda number: bool(load(connection, records.Lease, leases.c.LeaseKey, [number])),
        inherited.load(connection) if found else Inherited(),
    )
