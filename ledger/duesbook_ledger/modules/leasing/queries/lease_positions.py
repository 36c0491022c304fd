"""Where each signed lease stood on a date: its state, its room and its rent.

Only what had happened by the date counts, so nothing done later changes a closed year.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.ordering import natural
from duesbook_ledger.core.reporting.table import MEMBER_NO, NAME, ReportColumn
from duesbook_ledger.core.storage.schema import events
from duesbook_ledger.modules.leasing.records import Signing
from duesbook_ledger.modules.leasing.states import LIVING, NOT_STAYING_ON, STAYING_ON, State, Step
from duesbook_ledger.modules.leasing.tables import leases, rooms, signings, steps, terms

LEASE_NO = ReportColumn("Lease No")
TENANT_COLUMNS = (LEASE_NO, MEMBER_NO, NAME)


class Letting(NamedTuple):
    """A room and a rent, from a day."""

    since: date
    room_id: int
    room: str
    building: str | None
    monthly_rent: Decimal


@dataclass(frozen=True, slots=True)
class LeasePosition:
    signing: Signing
    lease_no: str
    member_no: str
    name: str
    as_of: date
    state: State  # a draft, if it was signed after the date
    moved_out: date | None
    lettings: list[Letting]  # in date order, with any change that is agreed and still to come
    leaving_on: date | None = None  # by the notice that stands
    stays_on: bool = False  # past its End
    free_to: date = date.max  # the day before the next lease has its room

    @property
    def tenant(self) -> tuple[str, str, str]:
        """The cells under `TENANT_COLUMNS`."""
        return self.lease_no, self.member_no, self.name

    @property
    def letting(self) -> Letting:
        """That of the date, or the first for a lease that has not started."""
        begun = [each for each in self.lettings if each.since <= self.as_of]
        return begun[-1] if begun else self.lettings[0]

    @property
    def last_day(self) -> date | None:
        return self.moved_out or self.signing.end

    @property
    def is_running(self) -> bool:
        """Whether the tenant has the room. One who has asked to leave has it until the handover."""
        if self.state in (State.DRAFT, State.VOID) or self.as_of < self.signing.start:
            return False
        if self.state is State.REQUESTED or self.stays_on:
            return self.as_of <= self.free_to
        return self.as_of <= (self.last_day or date.max)

    @property
    def let_until(self) -> date:
        """As far as is known on the date."""
        if self.moved_out:
            return self.moved_out
        last = self.leaving_on or (date.max if self.stays_on else self.signing.end) or date.max
        return min(max(last, self.as_of) if self.is_running else last, self.free_to)

    def stays(self) -> list[tuple[int, date, date]]:
        """Each room that it takes, with the first and last day. With no end, that is `date.max`."""
        if self.state in (State.DRAFT, State.VOID):
            return []
        last = self.let_until
        ends = [each.since - timedelta(days=1) for each in self.lettings[1:]]
        spans = (
            (each.room_id, each.since, min(end, last))
            for each, end in zip(self.lettings, [*ends, last], strict=True)
        )
        return [span for span in spans if span[1] <= span[2]]


def lease_positions(view: View) -> dict[int, LeasePosition]:
    """Every lease that has been signed, at any date, by LeaseID and in the order of Lease No."""
    states, handovers, notices, stayed = {}, {}, {}, {}
    for step in view.connection.execute(steps_taken(view)):
        if step.FromState != step.ToState:
            states[step.LeaseID] = State(step.ToState)
        if step.Step == Step.HANDOVER:
            handovers[step.LeaseID] = step.StepDate
        elif step.Step == Step.UNDO_HANDOVER:
            handovers.pop(step.LeaseID, None)
        elif step.Step in (Step.REQUEST_MOVE_OUT, Step.WITHDRAW_REQUEST):
            notices[step.LeaseID] = step.LeavingOn
        elif step.Step in (*STAYING_ON, *NOT_STAYING_ON):
            stayed[step.LeaseID] = step.Step in STAYING_ON
    lettings, who = _lettings(view), view.people()
    query = (
        sa.select(signings, leases.c.LeaseNo, *who.c["MemberNo", "MemberName"])
        .join_from(signings, leases, leases.c.LeaseID == signings.c.LeaseID)
        .join(who, who.c.MemberID == signings.c.MemberID)
        .where(view.covers(signings.c.MemberID))
    )
    found = {}
    for row in sorted(view.connection.execute(query), key=lambda row: natural(row.LeaseNo)):
        signing = Signing(*row[: len(Signing._fields)])
        state = states.get(row.LeaseID, State.DRAFT)
        if state is State.ACTIVE and signing.end and signing.end < view.as_of:
            state = State.EXPIRED
        tenant = row.LeaseNo, row.MemberNo, row.MemberName
        standing = state, handovers.get(row.LeaseID), lettings[row.LeaseID]
        staying = notices.get(row.LeaseID), state in LIVING and stayed.get(row.LeaseID, False)
        found[signing.lease_id] = LeasePosition(signing, *tenant, view.as_of, *standing, *staying)
    return _with_next_tenants(found)


def _with_next_tenants(found: dict[int, LeasePosition]) -> dict[int, LeasePosition]:
    arrivals = defaultdict(list)
    for lease in found.values():
        for room_id, first, _ in lease.stays():
            arrivals[room_id].append(first)
    for number, lease in found.items():
        if lease.state in LIVING:
            latest = lease.lettings[-1]
            if later := [day for day in arrivals[latest.room_id] if day > latest.since]:
                found[number] = replace(lease, free_to=min(later) - timedelta(days=1))
    return found


def steps_taken(view: View) -> sa.Select[*tuple[Any, ...]]:
    """The steps of signed leases that counted by the date, oldest first, with who took them."""
    return (
        sa.select(steps, events.c.RecordedBy)
        .join_from(steps, events)
        .join(signings, signings.c.LeaseID == steps.c.LeaseID)
        .where(steps.c.StepDate <= view.as_of, events.c.EventDate <= view.as_of)
        .where(view.covers(signings.c.MemberID))
        .order_by(steps.c.LeaseStepID)
    )


def _lettings(view: View) -> dict[int, list[Letting]]:
    query = (
        sa.select(terms, *rooms.c["RoomName", "Building"])
        .select_from(terms.join(rooms).join(events, events.c.EventID == terms.c.EventID))
        .join(signings, signings.c.LeaseID == terms.c.LeaseID)
        .where(sa.or_(events.c.EventDate <= view.as_of, terms.c.EventID == signings.c.EventID))
        .where(view.covers(signings.c.MemberID))
        .order_by(terms.c.EffectiveFrom, terms.c.LeaseTermID)
    )
    found = defaultdict(list)
    for t in view.connection.execute(query):
        found[t.LeaseID].append(
            Letting(t.EffectiveFrom, t.RoomID, t.RoomName, t.Building, t.MonthlyRent)
        )
    return found
