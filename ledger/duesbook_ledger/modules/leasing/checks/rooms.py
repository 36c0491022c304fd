"""No room is let twice on one day."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.verification import stored
from duesbook_ledger.core.verification.stored import Stored
from duesbook_ledger.modules.leasing import tables
from duesbook_ledger.modules.leasing.checks import files
from duesbook_ledger.modules.leasing.states import State, Step


class _Stay(NamedTuple):
    first: int  # days are ordinals
    last: int
    event_id: int  # the later of those that set the two days
    terms: Stored


def check(connection: sa.Connection) -> files.Found:
    for page in files.small_pages(connection, tables.rooms):
        yield from _check(connection, page)


def _check(connection: sa.Connection, rooms: list[Stored]) -> files.Found:
    lettings = stored.grouped(connection, tables.terms, "RoomID", [each[0] for each in rooms])
    numbers = {terms.LeaseID for each in lettings.values() for terms in each}
    leases, signings, terms, steps = (
        stored.grouped(connection, table, "LeaseID", numbers)
        for table in (tables.leases, tables.signings, tables.terms, tables.steps)
    )
    stays = defaultdict(list)
    for number, (signing, *_) in signings.items():
        for stay in _stays(signing, terms[number], steps[number]):
            stays[stay.terms.RoomID].append(stay)
    for room in rooms:
        longest = None
        for stay in sorted(stays[room.RoomID]):
            if longest and stay.first <= longest.last:
                one, other = (leases[each.terms.LeaseID][0].LeaseNo for each in (longest, stay))
                yield (
                    max(longest.event_id, stay.event_id),
                    f"leases {one} and {other} both have room {room.RoomName} "
                    f"on {date.fromordinal(stay.first)}.",
                )
            if not longest or stay.last > longest.last:
                longest = stay


def _stays(signing: Stored, terms: list[Stored], steps: list[Stored]) -> Iterator[_Stay]:
    if any(each.ToState == State.VOID for each in steps):
        return
    until, set_in = signing.EndDate, 0
    for each in steps:
        if each.Step in (Step.REQUEST_MOVE_OUT, Step.WITHDRAW_REQUEST):
            until = each.LeavingOn or signing.EndDate
    if handover := files.handover(steps):
        until, set_in = handover.StepDate, handover.EventID
    last = (date.fromisoformat(until) if until else date.max).toordinal()
    for each in reversed(terms):
        first = date.fromisoformat(each.EffectiveFrom).toordinal()
        if first <= last:
            yield _Stay(first, last, max(each.EventID, set_in), each)
            last, set_in = first - 1, 0
