"""One lease, with all that has happened under it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.modules.leasing.fees import DAY
from duesbook_ledger.modules.leasing.records import (
    Bill,
    Lease,
    LeaseStep,
    Reading,
    SchemeMove,
    ServiceCharge,
    Settlement,
    Signing,
    Terms,
)
from duesbook_ledger.modules.leasing.states import (
    LIVING,
    NOT_STAYING_ON,
    STAYING_ON,
    Passing,
    State,
    Step,
)

History = Signing | Terms | LeaseStep | Bill | Reading | Settlement | SchemeMove | ServiceCharge


class Stay(NamedTuple):
    room_id: int
    first: date
    last: date  # `date.max` where the lease has no end


@dataclass(slots=True, eq=False)
class Tenancy:
    lease: Lease
    signing: Signing | None = None
    terms: list[Terms] = field(default_factory=list)
    steps: list[LeaseStep] = field(default_factory=list)
    bills: list[Bill] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    services: list[ServiceCharge] = field(default_factory=list)
    settlements: dict[int, Settlement] = field(default_factory=dict)
    lodged: Decimal = ZERO  # with a protection scheme
    last_lodged: date = date.min

    def know(self, record: History) -> None:
        match record:
            case Bill():
                self.bills.append(record)
            case LeaseStep():
                self.steps.append(record)
            case Terms():
                self.terms.append(record)
            case Signing():
                self.signing = record
            case Reading():
                self.readings.append(record)
            case ServiceCharge():
                self.services.append(record)
            case Settlement():
                self.settlements[record.id] = record
            case SchemeMove():
                self.lodged += record.amount
                self.last_lodged = max(self.last_lodged, record.day)

    @property
    def number(self) -> str:
        return self.lease.lease_no

    @property
    def signed(self) -> Signing:
        assert self.signing, "the state machine lets only a signed lease this far"
        return self.signing

    @property
    def state(self) -> State:
        """As logged, which may not yet say that it has expired."""
        return State(self.steps[-1].to_state) if self.steps else State.DRAFT

    def state_on(self, day: date) -> State:
        end = self.signing and self.signing.end
        return State.EXPIRED if self.state is State.ACTIVE and end and day > end else self.state

    def last(self, *steps: Step | Passing) -> LeaseStep | None:
        return next((each for each in reversed(self.steps) if each.step in steps), None)

    @property
    def milestone(self) -> LeaseStep | None:
        """The step that no later one may be dated before. Expiry and renewal are dated by End."""
        by_end = (*Passing, Step.RENEW, Step.STAY_ON)
        typed = (each for each in self.steps if each.step not in by_end)
        found = [each for each in typed if each.from_state != each.to_state or each.settlement_id]
        return found[-1] if found else None

    @property
    def handover(self) -> LeaseStep | None:
        step = self.last(Step.HANDOVER, Step.UNDO_HANDOVER)
        return step if step and step.step == Step.HANDOVER else None

    @property
    def settlement(self) -> Settlement | None:
        """The one that is drawn up or approved."""
        step = self.last(Step.SETTLE, Step.VOID, Step.UNDO_HANDOVER)
        if step and step.step == Step.SETTLE and step.settlement_id:
            return self.settlements[step.settlement_id]
        return None

    @property
    def leaving_on(self) -> date | None:
        """By the notice that stands."""
        step = self.last(Step.REQUEST_MOVE_OUT, Step.WITHDRAW_REQUEST)
        return step.leaving_on if step else None

    @property
    def stays_on(self) -> bool:
        """Whether its rent is running past End."""
        step = self.last(*STAYING_ON, *NOT_STAYING_ON)
        return self.state in LIVING and step is not None and step.step in STAYING_ON

    @property
    def last_day(self) -> date:
        """That is known or agreed. A tenant may stay on after it."""
        if handover := self.handover:
            return handover.day
        return self.leaving_on or self.signed.end or date.max

    def terms_on(self, day: date) -> Terms:
        return next((each for each in reversed(self.terms) if each.day <= day), self.terms[0])

    def stays(self, until: date | None = None) -> Iterator[Stay]:
        if self.state is State.VOID:
            return
        ends = [each.day - DAY for each in self.terms[1:]]
        for each, end in zip(self.terms, [*ends, date.max], strict=False):
            if (last := min(end, until or self.last_day)) >= each.day:
                yield Stay(each.room_id, each.day, last)
