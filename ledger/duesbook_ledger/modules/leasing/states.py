"""The life of a lease: which step may be taken in which state, and where it leads."""

from enum import StrEnum


class State(StrEnum):
    DRAFT = "draft"
    ACTIVE = "active"
    REQUESTED = "move-out requested"
    SETTLING = "settling"
    MOVED_OUT = "moved out"
    EXPIRED = "expired"
    RENEWED = "renewed"
    CLOSED = "closed"  # it expired with nothing owing and no deposit held
    VOID = "void"

    @property
    def words(self) -> str:
        """To follow "the lease is"."""
        return {State.DRAFT: "a draft", State.REQUESTED: "at move-out requested"}.get(self, self)


class Step(StrEnum):
    """What people type on the Lease Actions sheet."""

    SIGN = "Sign"
    REQUEST_MOVE_OUT = "Request Move-out"
    WITHDRAW_REQUEST = "Withdraw Request"
    HANDOVER = "Handover"
    UNDO_HANDOVER = "Undo Handover"
    DEDUCT = "Deduct"
    SETTLE = "Settle"
    APPROVE = "Approve"
    MOVE_OUT = "Move Out and Settle"  # logs each step from Request Move-out to Approve
    PAY_REFUND = "Pay Refund"
    VOID = "Void"
    RENEW = "Renew"
    WITHDRAW_RENEWAL = "Withdraw Renewal"
    STAY_ON = "Stay On"
    CHANGE_ROOM = "Change Room"
    CHANGE_RENT = "Change Rent"
    CONCESSION = "Concession"
    CHARGE = "Charge"
    SERVICE_CHARGE = "Service Charge"
    STOP_SERVICE_CHARGE = "Stop Service Charge"
    VOID_BILL = "Void Bill"
    NEGATIVE_BILL = "Negative Bill"
    LODGE_DEPOSIT = "Lodge Deposit"
    RELEASE_DEPOSIT = "Release Deposit"


class Passing(StrEnum):
    """What happens to a lease with no row on that sheet."""

    EXPIRE = "Expire"
    RUN_ON = "Run On"  # rent has begun to be billed past End
    CLOSE = "Close"
    READ_METER = "Read Meter"


def _staying(*states: State) -> dict[State, State]:
    return {state: state for state in states}


_OCCUPIED = (State.ACTIVE, State.REQUESTED)
_BILLABLE = (*_OCCUPIED, State.SETTLING, State.EXPIRED, State.RENEWED, State.CLOSED)

MACHINE: dict[Step | Passing, dict[State, State]] = {
    Step.SIGN: {State.DRAFT: State.ACTIVE},
    Step.REQUEST_MOVE_OUT: dict.fromkeys(
        (*_OCCUPIED, State.EXPIRED, State.CLOSED), State.REQUESTED
    ),
    Step.WITHDRAW_REQUEST: {State.REQUESTED: State.ACTIVE},
    Step.HANDOVER: {State.REQUESTED: State.SETTLING},
    Step.UNDO_HANDOVER: {State.SETTLING: State.REQUESTED},
    Step.DEDUCT: _staying(State.SETTLING),
    Step.SETTLE: _staying(State.SETTLING),
    Step.APPROVE: {State.SETTLING: State.MOVED_OUT},
    Step.MOVE_OUT: dict.fromkeys((*_OCCUPIED, State.EXPIRED, State.CLOSED), State.MOVED_OUT),
    Step.VOID: {
        **dict.fromkeys((State.DRAFT, *_OCCUPIED, State.EXPIRED, State.CLOSED), State.VOID),
        State.SETTLING: State.SETTLING,  # of a settlement that has been drawn up
        State.MOVED_OUT: State.SETTLING,
    },
    Step.RENEW: dict.fromkeys((State.EXPIRED, State.CLOSED), State.RENEWED),
    Step.WITHDRAW_RENEWAL: {State.RENEWED: State.ACTIVE},
    Step.STAY_ON: {**_staying(State.EXPIRED, State.REQUESTED), State.CLOSED: State.EXPIRED},
    Step.CHANGE_ROOM: _staying(*_OCCUPIED, State.EXPIRED),
    Step.CHANGE_RENT: _staying(*_OCCUPIED, State.EXPIRED),
    Step.SERVICE_CHARGE: _staying(*_OCCUPIED, State.EXPIRED),
    Step.STOP_SERVICE_CHARGE: _staying(*_OCCUPIED, State.EXPIRED),
    Step.CONCESSION: _staying(*_BILLABLE),
    Step.CHARGE: _staying(*_BILLABLE),
    Step.VOID_BILL: _staying(*_BILLABLE),
    Step.NEGATIVE_BILL: _staying(*_BILLABLE),
    Step.PAY_REFUND: _staying(*_BILLABLE, State.MOVED_OUT),
    Step.LODGE_DEPOSIT: _staying(*_OCCUPIED, State.EXPIRED),
    Step.RELEASE_DEPOSIT: _staying(*_BILLABLE, State.MOVED_OUT),
    Passing.EXPIRE: {State.ACTIVE: State.EXPIRED},
    Passing.RUN_ON: _staying(State.EXPIRED, State.REQUESTED),
    Passing.CLOSE: {State.EXPIRED: State.CLOSED},
    Passing.READ_METER: _staying(*_BILLABLE),
}

LIVING = (*_OCCUPIED, State.EXPIRED)
"""The states in which rent runs."""

STAYING_ON = (Passing.RUN_ON, Step.STAY_ON)
NOT_STAYING_ON = (Passing.CLOSE, Step.RENEW)
"""A lease has run on past its End if the last of these steps is one of the first two."""


def possible(state: State) -> list[Step]:
    return [step for step in Step if state in MACHINE[step]]
