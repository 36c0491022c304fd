"""What the database itself refuses, whoever asks. Each dialect turns these into its triggers.

A condition is SQL that both databases understand, over the rows `new` and `old`, and is true of a
row that must be refused. It is tested after the row is written. `{exactly}` follows a comparison of
text, in which SQL Server would otherwise ignore case.

Neither database can wait until the commit, and a post appends table by table. So a guard looks at
the book only as far as its own row's event, and what can't be judged until an event is whole is
judged when the head moves over it, which seals it.
"""

from collections.abc import Iterator
from enum import StrEnum
from textwrap import dedent
from typing import NamedTuple

import sqlalchemy as sa

from duesbook_ledger.journal import accounts
from duesbook_ledger.store import lease_tables, schema, shop_tables


class Action(StrEnum):
    INSERT = "INSERT"
    UPDATE = "UPDATE"
    DELETE = "DELETE"


class Guard(NamedTuple):
    action: Action
    message: str  # with no apostrophe or per cent sign
    condition: str | None = None  # None refuses every row
    early: bool = False  # it can as well be tested before the row is written


def _guard(action: Action, message: str, condition: str) -> Guard:
    return Guard(action, message, dedent(condition).strip())


def _allocated_beyond(subject: str) -> str:
    return f"""
        new.AllocatedAmount > 0 AND (
            SELECT SUM(a.AllocatedAmount) FROM PaymentAllocations AS a
            WHERE a.{subject}ID = new.{subject}ID
              AND a.PaymentAllocationID <= new.PaymentAllocationID
        ) > (
            SELECT s.Amount FROM {subject}s AS s WHERE s.{subject}ID = new.{subject}ID
        ) + (
            SELECT COALESCE(SUM(j.Amount), 0) FROM {subject}Adjustments AS j
            WHERE j.{subject}ID = new.{subject}ID AND j.EventID <= new.EventID
        )"""


def _cut_below_allocated(subject: str) -> str:
    return f"""
        EXISTS (
            SELECT 1 FROM {subject}Adjustments AS cut
            JOIN {subject}s AS s ON s.{subject}ID = cut.{subject}ID
            WHERE cut.EventID > old.LastEventID AND cut.EventID <= new.LastEventID
              AND s.Amount + (
                  SELECT SUM(j.Amount) FROM {subject}Adjustments AS j
                  WHERE j.{subject}ID = s.{subject}ID
              ) < (
                  SELECT COALESCE(SUM(a.AllocatedAmount), 0) FROM PaymentAllocations AS a
                  WHERE a.{subject}ID = s.{subject}ID
              )
        )"""


_ALLOCATIONS = (
    _guard(
        Action.INSERT,
        "Allocations are numbered without gaps, in the order of their events.",
        """
        new.PaymentAllocationID <> 1 AND NOT EXISTS (
            SELECT 1 FROM PaymentAllocations AS a
            WHERE a.PaymentAllocationID = new.PaymentAllocationID - 1 AND a.EventID <= new.EventID
        )""",
    ),
    _guard(
        Action.INSERT,
        "An allocation joins money and a charge of the same member or household, and currency.",
        """
        NOT EXISTS (
            SELECT 1 FROM Credits AS cr
            JOIN Charges AS ch ON ch.CurrencyCode = cr.CurrencyCode{exactly}
            LEFT JOIN Payments AS p ON p.PaymentID = cr.PaymentID AND p.MemberID = cr.MemberID
            LEFT JOIN MemberSubscriptions AS s ON s.ChargeID = ch.ChargeID
            WHERE cr.CreditID = new.CreditID AND ch.ChargeID = new.ChargeID
              AND COALESCE(p.PaymentID, 0) = COALESCE(new.PaymentID, 0)
              AND COALESCE(s.MemberSubscriptionID, 0) = COALESCE(new.MemberSubscriptionID, 0)
              AND (ch.MemberID = cr.MemberID OR EXISTS (
                  SELECT 1 FROM HouseholdLinks AS h
                  WHERE h.MemberID = cr.MemberID AND h.HeadMemberID = ch.MemberID
              ) OR EXISTS (
                  SELECT 1 FROM HouseholdLinks AS h
                  LEFT JOIN HouseholdLinks AS other
                    ON other.HeadMemberID = h.HeadMemberID AND other.MemberID = cr.MemberID
                  WHERE h.MemberID = ch.MemberID AND cr.MemberID IN (h.HeadMemberID, other.MemberID)
              ))
        )""",
    ),
    _guard(
        Action.INSERT,
        "Allocations cannot come to more than their payment.",
        """
        new.AllocatedAmount > 0 AND (
            SELECT SUM(a.AllocatedAmount) FROM PaymentAllocations AS a
            WHERE a.PaymentID = new.PaymentID AND a.PaymentAllocationID <= new.PaymentAllocationID
        ) > (SELECT p.PaymentAmount FROM Payments AS p WHERE p.PaymentID = new.PaymentID)""",
    ),
    _guard(
        Action.INSERT,
        "Allocations cannot come to more than is left of the money, after refunds and reversals.",
        _allocated_beyond("Credit"),
    ),
    _guard(
        Action.INSERT,
        "Allocations cannot come to more than their charge, after its adjustments.",
        _allocated_beyond("Charge"),
    ),
    _guard(
        Action.INSERT,
        "A negative allocation undoes no more than the one that it points at.",
        """
        new.AllocatedAmount < 0 AND NOT EXISTS (
            SELECT 1 FROM PaymentAllocations AS made
            WHERE made.PaymentAllocationID = new.UndoesAllocationID
              AND made.CreditID = new.CreditID AND made.ChargeID = new.ChargeID
              AND made.AllocatedAmount + (
                  SELECT SUM(a.AllocatedAmount) FROM PaymentAllocations AS a
                  WHERE a.CreditID = made.CreditID
                    AND a.UndoesAllocationID = made.PaymentAllocationID
              ) >= 0
        )""",
    ),
)

_USED_RATE = _guard(
    Action.UPDATE,
    "A rate that has been billed changes only by a row of the Rate Corrections sheet.",
    """
    EXISTS (
        SELECT 1 FROM MemberSubscriptions AS s WHERE s.SubscriptionRateID = old.SubscriptionRateID
    ) AND NOT EXISTS (
        SELECT 1 WHERE new.SubscriptionRateID = old.SubscriptionRateID
          AND new.MembershipTypeID = old.MembershipTypeID
          AND new.MembershipYear = old.MembershipYear
          AND new.CurrencyCode = old.CurrencyCode{exactly}
          AND (new.AnnualFee = old.AnnualFee OR new.AnnualFee = (
              SELECT c.NewFee FROM RateCorrections AS c
              WHERE c.RateCorrectionID = (
                  SELECT MAX(x.RateCorrectionID) FROM RateCorrections AS x
                  WHERE x.SubscriptionRateID = old.SubscriptionRateID
              )
          ))
    )""",
)

_SIGNED_LEASE = _guard(
    Action.UPDATE,
    "Only a draft lease can be edited. Use a row of the Lease Actions sheet.",
    "EXISTS (SELECT 1 FROM LeaseSteps AS s WHERE s.LeaseID = old.LeaseID)",
)

_STEP = _guard(
    Action.INSERT,
    "A step starts from the state in which the last one left its lease.",
    """
    new.FromState{exactly} <> COALESCE((
        SELECT s.ToState FROM LeaseSteps AS s
        WHERE s.LeaseStepID = (
            SELECT MAX(x.LeaseStepID) FROM LeaseSteps AS x
            WHERE x.LeaseID = new.LeaseID AND x.LeaseStepID < new.LeaseStepID
        )
    ), 'draft')""",
)

_BILL = _guard(
    Action.INSERT,
    "A bill belongs to a signed lease, and to a charge under that lease.",
    """
    NOT EXISTS (
        SELECT 1 FROM Charges AS c
        JOIN SignedLeases AS s ON s.LeaseID = c.LeaseID
        WHERE c.ChargeID = new.ChargeID AND c.LeaseID = new.LeaseID
    )""",
)

_DEPOSIT = _guard(
    Action.INSERT,
    "A deposit is money held, never income.",
    f"new.Kind = 'deposit' AND new.Account <> '{accounts.DEPOSITS}'",
)

_SCHEME = _guard(
    Action.INSERT,
    "No more can be released from a deposit scheme than was lodged.",
    """
    0 > (
        SELECT SUM(m.Amount) FROM SchemeMoves AS m
        WHERE m.LeaseID = new.LeaseID AND m.SchemeMoveID <= new.SchemeMoveID
    )""",
)


def _moved(*steps: str) -> str:
    """How much of the new row's line these steps have moved, up to and including that row."""
    return f"""(
                  SELECT COALESCE(SUM(m.Quantity), 0) FROM OrderMoves AS m
                  JOIN OrderSteps AS x ON x.OrderStepID = m.OrderStepID
                  WHERE m.OrderLineID = new.OrderLineID AND m.OrderMoveID <= new.OrderMoveID
                    AND x.Step IN ({", ".join(f"'{step}'" for step in steps)})
              )"""


_ORDER_MOVE = _guard(
    Action.INSERT,
    "Only what was ordered can be shipped or cancelled, and what was shipped arrive or return.",
    f"""
    NOT EXISTS (
        SELECT 1 FROM OrderSteps AS s
        JOIN OrderLines AS l ON l.OrderID = s.OrderID
        WHERE s.OrderStepID = new.OrderStepID AND l.OrderLineID = new.OrderLineID
          AND 0 <= CASE
              WHEN s.Step IN ('Ship', 'Cancel', 'Expire')
              THEN l.Quantity - {_moved("Ship", "Cancel", "Expire")}
              WHEN s.Step = 'Receive' THEN {_moved("Ship")} - {_moved("Receive")}
              WHEN s.Step = 'Return' THEN {_moved("Ship")} - {_moved("Return")}
          END
    )""",
)

_COUPON_USED = _guard(
    Action.INSERT,
    "A coupon is used once, while it is valid, and for no more than its value.",
    """
    new.Amount > 0 AND new.CouponID IS NOT NULL AND NOT EXISTS (
        SELECT 1 FROM Coupons AS c
        WHERE c.CouponID = new.CouponID AND new.Amount <= c.CouponValue
          AND new.TenderDate BETWEEN c.IssuedOn AND COALESCE(c.ExpiresOn, new.TenderDate)
          AND NOT EXISTS (SELECT 1 FROM CouponVoids AS v WHERE v.CouponID = c.CouponID)
          AND NOT EXISTS (
              SELECT 1 FROM Tenders AS t
              WHERE t.CouponID = c.CouponID AND t.Amount > 0 AND t.TenderID <> new.TenderID
          )
    )""",
)

_COUPON_VOID = _guard(
    Action.INSERT,
    "A coupon that has been used cannot be voided.",
    "EXISTS (SELECT 1 FROM Tenders AS t WHERE t.CouponID = new.CouponID AND t.Amount > 0)",
)

_BOOKING_STEP = _guard(
    Action.INSERT,
    "A booking goes from held to confirmed to fulfilled, or ends as cancelled or expired.",
    """
    NOT EXISTS (
        SELECT 1 FROM Bookings AS b
        LEFT JOIN BookingSteps AS s ON s.BookingStepID = (
            SELECT MAX(x.BookingStepID) FROM BookingSteps AS x
            WHERE x.BookingID = new.BookingID AND x.BookingStepID < new.BookingStepID
        )
        WHERE b.BookingID = new.BookingID AND (
            new.BookingState{exactly} = COALESCE(s.BookingState, 'held')
            OR s.BookingState = 'held'
               AND new.BookingState{exactly} IN ('confirmed', 'cancelled', 'expired')
            OR s.BookingState = 'confirmed'
               AND new.BookingState{exactly} IN ('fulfilled', 'cancelled')
        )
    )""",
)


def _in_force(terms: str) -> str:
    """These terms still hold on the day when the later of `one` and `other` begins."""
    day = (
        "CASE WHEN one.EffectiveFrom > other.EffectiveFrom\n"
        "                  THEN one.EffectiveFrom ELSE other.EffectiveFrom END"
    )
    return f"""NOT EXISTS (
              SELECT 1 FROM LeaseTerms AS later
              WHERE later.LeaseID = {terms}.LeaseID AND later.LeaseTermID > {terms}.LeaseTermID
                AND later.EffectiveFrom <= {day}
          ) AND NOT EXISTS (
              SELECT 1 FROM SignedLeases AS s
              LEFT JOIN LeaseSteps AS h ON h.LeaseID = s.LeaseID AND h.Step = 'Handover'
                AND NOT EXISTS (
                    SELECT 1 FROM LeaseSteps AS u
                    WHERE u.LeaseID = h.LeaseID AND u.LeaseStepID > h.LeaseStepID
                      AND u.Step = 'Undo Handover'
                )
              WHERE s.LeaseID = {terms}.LeaseID
                AND COALESCE(h.StepDate, s.EndDate) < {day}
          )"""


# Numbers rise with the event, so the new steps are found from the end of their table.
_ONE_LEASE_TO_A_ROOM = _guard(
    Action.UPDATE,
    "Leases of one room never overlap.",
    f"""
    EXISTS (
        SELECT 1 FROM LeaseTerms AS one
        JOIN LeaseTerms AS other ON other.RoomID = one.RoomID AND other.LeaseID <> one.LeaseID
        WHERE one.LeaseID IN (
              SELECT n.LeaseID FROM LeaseSteps AS n
              WHERE n.LeaseStepID > (
                  SELECT COALESCE(MAX(x.LeaseStepID), 0) FROM LeaseSteps AS x
                  WHERE x.EventID <= old.LastEventID
              )
          ) AND {_in_force("one")} AND {_in_force("other")}
    )""",
)

_HEAD = (
    _guard(
        Action.UPDATE,
        "The head of the ledger only moves forward, to an event and its hash.",
        """
        (new.LastEventID <> old.LastEventID OR new.LastHash <> old.LastHash{exactly})
        AND NOT EXISTS (
            SELECT 1 FROM Events AS e
            WHERE e.EventID = new.LastEventID AND e.EventHash = new.LastHash{exactly}
              AND e.EventID > old.LastEventID
        )""",
    ),
    *(
        _guard(
            Action.UPDATE,
            f"A {subject.lower()} cannot be cut to less than is allocated.",
            _cut_below_allocated(subject),
        )
        for subject in ("Charge", "Credit")
    ),
    _ONE_LEASE_TO_A_ROOM,
)

_SEALED = _guard(
    Action.INSERT,
    "Nothing can be added to an event once it is posted. Post a correction.",
    "new.EventID <= (SELECT h.LastEventID FROM LedgerHead AS h)",
)

_CLOSED = _guard(
    Action.INSERT,
    "Nothing can be dated in a closed year.",
    """
    new.{day} <= (
        SELECT p.LockedTo FROM PeriodCloses AS p
        WHERE p.PeriodCloseID = (SELECT MAX(x.PeriodCloseID) FROM PeriodCloses AS x)
    )""",
)

_OWN = {
    schema.allocations: _ALLOCATIONS,
    schema.rates: (_USED_RATE,),
    schema.head: _HEAD,
    schema.charges: (_DEPOSIT,),
    lease_tables.leases: (_SIGNED_LEASE,),
    lease_tables.steps: (_STEP,),
    lease_tables.bills: (_BILL,),
    lease_tables.scheme_moves: (_SCHEME,),
    shop_tables.order_moves: (_ORDER_MOVE,),
    shop_tables.tenders: (_COUPON_USED,),
    shop_tables.coupon_voids: (_COUPON_VOID,),
    shop_tables.booking_steps: (_BOOKING_STEP,),
}


def guards_of(table: sa.Table, exactly: str) -> Iterator[Guard]:
    if table in schema.APPEND_ONLY:
        message = f"Rows of {table.name} are never changed or deleted. Post a correction."
        yield Guard(Action.UPDATE, message)
        yield Guard(Action.DELETE, message)
    if table in schema.POSTED:
        yield _SEALED._replace(early=True)
    for day in schema.COUNTED_FROM:
        if day.table is table:
            condition = str(_CLOSED.condition).format(day=day.name)
            yield _CLOSED._replace(condition=condition, early=True)
    if table in schema.KEPT:
        yield Guard(Action.DELETE, f"Rows of {table.name} are never deleted or replaced.")
    for guard in _OWN.get(table, ()):
        yield guard._replace(condition=guard.condition and guard.condition.format(exactly=exactly))
