"""The estate: the rooms and leases that a post names, and the leases that they bear on."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal
from typing import Concatenate, ParamSpec, cast

from duesbook_ledger.core.journal.batch import Batch
from duesbook_ledger.core.people.changes import ChangeLog
from duesbook_ledger.core.values.bill_numbers import parse_bill_no
from duesbook_ledger.core.values.inherited import Inherited
from duesbook_ledger.core.values.text import key, listed, spoken_date
from duesbook_ledger.modules.leasing.fees import DAY
from duesbook_ledger.modules.leasing.records import (
    Bill,
    Lease,
    LeaseStep,
    Reading,
    Room,
    Signing,
    Terms,
)
from duesbook_ledger.modules.leasing.refusals import LeaseRefusal
from duesbook_ledger.modules.leasing.states import MACHINE, Passing, State, Step, possible
from duesbook_ledger.modules.leasing.tenancy import History, Stay, Tenancy

P = ParamSpec("P")

_RENEWAL_ENDING = re.compile(r"-r[0-9]+$")


class Estate:
    def __init__(
        self,
        batch: Batch,
        rooms: Iterable[Room],
        leases: Iterable[Lease],
        history: Iterable[History],
        changes: ChangeLog,
        is_stored: Callable[[str], bool],
        inherited: Inherited,
    ) -> None:
        self.batch = batch
        self.changes = changes
        self.inherited = inherited
        self.rooms: dict[int, Room] = {}
        self.tenancies: dict[int, Tenancy] = {}
        self.renewals_to_come: dict[str, str] = {}  # by New Lease No, the lease that each renews
        self._is_stored = is_stored
        self._room_ids: dict[str, int] = {}
        self._lease_ids: dict[str, int] = {}
        self._bills: dict[int, Bill] = {}
        self.read_together: defaultdict[int, list[Reading]] = defaultdict(list)  # by event
        self.read_alike: defaultdict[tuple[date, Decimal], list[Reading]] = defaultdict(list)
        self._runs: defaultdict[int, list[Tenancy]] = defaultdict(list)
        self._in_room: defaultdict[int, dict[Tenancy, None]] = defaultdict(dict)
        self._drafted: defaultdict[int, dict[Tenancy, None]] = defaultdict(dict)
        for room in rooms:
            self.know_room(room)
        for lease in leases:
            self.know_lease(lease)
        for record in history:
            self._know(record)

    def know_room(self, room: Room) -> None:
        self.rooms[room.id] = room
        self._room_ids[room.name_key] = room.id

    def know_lease(self, lease: Lease) -> Tenancy:
        tenancy = self.tenancies.setdefault(lease.id, Tenancy(lease))
        self._drafted[tenancy.lease.room_id].pop(tenancy, None)
        self._drafted[lease.room_id][tenancy] = None
        tenancy.lease = lease
        self._lease_ids[lease.lease_key] = lease.id
        return tenancy

    def add(self, record: History) -> None:
        self.batch.add(record)
        self._know(record)

    def record(
        self, kind: Callable[Concatenate[int, int, P], History], *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """Add the next record of a kind to the current event. Give the fields after those two."""
        self.add(kind(self.batch.number(cast(type, kind)), self.batch.event_id, *args, **kwargs))

    def _know(self, record: History) -> None:
        tenancy = self.tenancies[record.lease_id]
        tenancy.know(record)
        if isinstance(record, Bill):
            self._bills[record.id] = record
        elif isinstance(record, Reading) and not record.reverses_id:
            self.read_together[record.event_id].append(record)
            self.read_alike[record.day, record.reading].append(record)
        elif isinstance(record, Signing):
            self._runs[record.first_lease_id].append(tenancy)
        elif isinstance(record, Terms):
            self._in_room[record.room_id][tenancy] = None

    def find_room(self, name: str) -> Room | None:
        return self.rooms.get(self._room_ids.get(key(name), 0))

    def room(self, name: str) -> Room:
        if room := self.find_room(name):
            return room
        raise LeaseRefusal.UNKNOWN_ROOM.error(room=name)

    def find(self, lease_no: str) -> Tenancy | None:
        return self.tenancies.get(self._lease_ids.get(key(lease_no), 0))

    def tenancy(self, lease_no: str) -> Tenancy:
        if tenancy := self.find(lease_no):
            return tenancy
        raise LeaseRefusal.UNKNOWN_LEASE.error(lease=lease_no)

    def is_taken(self, lease_no: str) -> bool:
        return bool(self.find(lease_no)) or self._is_stored(key(lease_no))

    def tenant_ids(self) -> set[int]:
        return {each.lease.member_id for each in self.tenancies.values()}

    def tenant_id(self, lease_no: str) -> int:
        """Whose lease it is, or will be once a renewal in this post has made it."""
        wanted = key(lease_no)
        renewed = self.renewals_to_come.get(wanted) or _RENEWAL_ENDING.sub("", wanted)
        return (self.find(wanted) or self.find(renewed) or self.tenancy(lease_no)).lease.member_id

    def bill(self, typed: str, tenancy: Tenancy | None = None) -> Bill:
        """A bill that asks for money, which a negative one doesn't."""
        bill = self._bills.get(parse_bill_no(typed) or 0)
        if bill and bill.amount >= 0 and (tenancy is None or bill.lease_id == tenancy.lease.id):
            return bill
        where = f" to pay under lease {tenancy.number}" if tenancy else " to pay"
        raise LeaseRefusal.UNKNOWN_BILL.error(bill=typed, where=where)

    def run_of(self, tenancy: Tenancy) -> list[Tenancy]:
        """A signed lease with those that it renews and those that renew it, in order."""
        return self._runs[tenancy.signed.first_lease_id]

    def drafts_for(self, room_id: int) -> list[Tenancy]:
        return [each for each in self._drafted[room_id] if each.state is State.DRAFT]

    def staying_on_in(self, room_id: int) -> list[Tenancy]:
        """Those past their End that have given no last day."""
        return [
            each
            for each in self._in_room.get(room_id, ())
            if each.stays_on and not each.leaving_on and each.terms[-1].room_id == room_id
        ]

    def staying(self, room_id: int, day: date) -> Tenancy | None:
        for tenancy in self._in_room.get(room_id, ()):
            if any(e.room_id == room_id and e.first <= day <= e.last for e in tenancy.stays()):
                return tenancy
        return None

    def require_free(self, wanted: Stay, tenancy: Tenancy, *, staying: bool = False) -> None:
        """`staying` is for a tenant who has the room, and would keep it longer."""
        for other in self._in_room.get(wanted.room_id, ()):
            for stay in other.stays() if other is not tenancy else ():
                overlaps = max(stay.first, wanted.first) <= min(stay.last, wanted.last)
                if stay.room_id == wanted.room_id and overlaps:
                    advice = (
                        f"{tenancy.number} must end by {spoken_date(stay.first - DAY)}. If its "
                        f"tenant has the room longer, Void {other.number}, post this again, and "
                        "sign that lease again under a new number, from a later day."
                        if staying
                        else "Choose another room or other dates, or record that lease's Handover "
                        "first, or its Request Move-out with the last day in Leaving On."
                    )
                    raise LeaseRefusal.ROOM_TAKEN.error(
                        room=self.rooms[stay.room_id].name,
                        other=other.number,
                        span=span(stay.first, stay.last),
                        advice=advice,
                    )

    def require_vacated(self, wanted: Stay, tenancy: Tenancy, day: date) -> None:
        """For a new letting, agreed on a day. A tenant who has stayed on still has the room."""
        self.require_free(wanted, tenancy)
        for other in self.staying_on_in(wanted.room_id):
            end = other.signed.end
            if (
                other is not tenancy
                and end
                and end < min(day, wanted.last)
                and min(day, wanted.last) <= self.room_is_free_to(other)
            ):
                where = {"room": self.rooms[wanted.room_id].name, "other": other.number}
                if not tenancy.signing and other.lease.member_id == tenancy.lease.member_id:
                    raise LeaseRefusal.SAME_TENANT_STAYS.error(
                        **where, start=spoken_date(end + DAY)
                    )
                raise LeaseRefusal.STILL_LET.error(**where, end=spoken_date(end))

    def room_is_free_to(self, tenancy: Tenancy) -> date:
        """The day before the next lease has its room."""
        terms = tenancy.terms[-1]
        following = (
            stay.first - DAY
            for other in self._in_room[terms.room_id]
            for stay in (other.stays() if other is not tenancy else ())
            if stay.room_id == terms.room_id and stay.first > terms.day
        )
        return min(following, default=date.max)

    def require_possible(self, tenancy: Tenancy, step: Step | Passing, day: date) -> None:
        state = tenancy.state_on(day)
        if state not in MACHINE[step]:
            steps = possible(state)
            if state is State.ACTIVE and tenancy.signed.end:
                steps.append(Step.RENEW)
            raise LeaseRefusal.STEP_OUT_OF_ORDER.error(
                lease=tenancy.number,
                state=state.words,
                step="a reading" if step is Passing.READ_METER else step,
                possible=f"What can be done: {listed(steps, 'or')}."
                if steps
                else "Nothing more can be; give a new lease a new number.",
            )

    def log(
        self,
        tenancy: Tenancy,
        step: Step | Passing,
        day: date,
        settlement_id: int | None = None,
        method_id: int | None = None,
        leaving_on: date | None = None,
    ) -> None:
        """Take a step, after the expiry that has come before it if no job has logged that."""
        end = tenancy.signing and tenancy.signing.end
        if end and step is not Passing.EXPIRE and tenancy.state_on(day) is not tenancy.state:
            self.log(tenancy, Passing.EXPIRE, end + DAY)
        if step is Step.HANDOVER and tenancy.state not in MACHINE[step]:  # one row takes both
            self.log(tenancy, Step.REQUEST_MOVE_OUT, day)
        before, after = tenancy.state.value, MACHINE[step][tenancy.state].value
        about = settlement_id, method_id, leaving_on
        self.record(LeaseStep, tenancy.lease.id, day, step.value, before, after, *about)


def span(first: date, last: date) -> str:
    start = f"from {spoken_date(first)}"
    return f"{start} on" if last == date.max else f"{start} to {spoken_date(last)}"
