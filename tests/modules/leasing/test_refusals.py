"""An example of every refusal and hold of the lease rules, and the words it must use."""

import pytest

from books.landlord import DRAFTED, act, lease, move_out, reading
from books.rows import given, pay, row, turned_away
from club import TREASURER
from duesbook_ledger.core.values.refusals import Refusal as AnyRefusal
from duesbook_ledger.core.values.roles import Actor, Role
from duesbook_ledger.modules.leasing.refusals import LeaseHold as Hold
from duesbook_ledger.modules.leasing.refusals import LeaseRefusal as Refusal

DAY = "2026-03-10"
SIGN = act("Sign", "2026-01-10")
LEFT = (SIGN, pay(11000, "2026-01-15"), *move_out(DAY))
READ = (SIGN, reading(100, DAY))
CLEANING = act("Service Charge", DAY, amount=30, reason="Cleaning")
TWO = (SIGN, lease("L2", "2026-01-15", "102"), act("Sign", "2026-01-10", "L2"))
SHARED = (*TWO, reading(100, "2026-02-01", shares="L1, L2", unit_price=1))
VOID_BILL = act("Void Bill", DAY, bill="B000002", reason="Why")
ENDED = (
    lease("L2", "2026-01-01", "102", end="2026-01-31", deposit=9),
    act("Sign", "2026-01-01", "L2"),
)
RAN_ON = (*ENDED, pay(7209, "2026-02-01", "T2"))

EXAMPLES = {
    Hold.BILLED_BY_HAND: (
        [
            lease("L2", "2026-01-01", "102", end="2026-01-31"),
            act("Sign", "2026-01-01", "L2"),
            pay(3600, "2026-02-01", "T2"),
            act("Charge", DAY, "L2", amount=3600, reason="February rent"),
            act("Stay On", DAY, "L2"),
        ],
        "February rent (£3,600.00)",
    ),
    Hold.METERED_AFTER_LEAVING: (
        [*SHARED, reading(200, "2026-05-01"), *move_out(DAY, "L2"), act("Settle", DAY, "L2")],
        "L2 is billed for days after the move-out on 10 Mar",
    ),
    Hold.DRAFT_DOES_NOT_FOLLOW: (
        [*RAN_ON, lease("L3", "2026-04-01", "102"), act("Renew", "2026-04-01", "L2")],
        "make its Start 1 Feb 2026",
    ),
    Refusal.SAME_TENANT_STAYS: (
        [*RAN_ON, lease("L3", "2026-02-01", "102"), act("Sign", DAY, "L3")],
        "Post Renew on L2",
    ),
    Hold.LAST_TENANT_HAS_PAID: (
        [*RAN_ON, lease("L3", "2026-02-01", "102", "T1"), act("Sign", "2026-01-20", "L3")],
        "rent paid for the period to 28 Feb 2026",
    ),
    Hold.ANOTHER_BUILDING: (
        [row("Rooms", room=101, monthly_rent=1, building="South")],
        "101 is in North, and this row says South",
    ),
    Hold.RENT_BEFORE_CUT_OVER: (
        [row("Opening Balances", member_no="T1", date="2026-03-01", owing=9), SIGN],
        "Fill in Bill From",
    ),
    Hold.FOLLOWS_ON: (
        [SIGN, pay(2000, DAY), lease("L2", "2027-01-15", member="T1"), act("Sign", DAY, "L2")],
        "post Renew on L1 instead",
    ),
    Hold.HANDOVER_BACK_DATED: (
        [SIGN, move_out(DAY)[0], act("Handover", "2026-03-01")],
        "(Request Move-out, 10 Mar 2026)",
    ),
    Hold.RENT_WAS_PAID: ([SIGN, pay(2500, DAY), act("Void", DAY, reason="Why")], "£500.00 of rent"),
    Hold.REDUCED_PAST_END: (
        [
            lease("L1", "2026-01-15", member="T1", end="2026-02-14"),
            *(SIGN, pay(1, DAY), act("Concession", DAY, amount=50, reason="No heating")),
            act("Renew", DAY),
        ],
        "added to B000003 would be lost",
    ),
    Refusal.RENT_DAY: ([lease("L2", DAY, rent_day=31)], "Rent Day is 31"),
    Refusal.NOT_PAST_END: ([SIGN, move_out(DAY)[0], act("Stay On", DAY)], "until 14 Jan 2027"),
    Refusal.LEAVING_AHEAD: ([SIGN, act("Request Move-out", "2026-08-31")], "in Leaving On"),
    Refusal.STILL_LET: (
        [
            lease("L1", "2026-01-15", member="T1", end="2026-02-14"),
            *(SIGN, pay(1, DAY), lease("L2", "2026-07-01"), act("Sign", DAY, "L2")),
        ],
        "past its End of 14 Feb 2026",
    ),
    Refusal.HAS_OTHER_BILLS: (
        [SIGN, act("Charge", DAY, amount=5, reason="Key"), act("Void", DAY, reason="Why")],
        "B000014",
    ),
    Refusal.DEPOSIT_IS_LODGED: (
        [SIGN, pay(2000, DAY), act("Lodge Deposit", DAY), act("Void", DAY, reason="Why")],
        "Release Deposit first",
    ),
    Refusal.RENEWAL_HAS_MOVED_ON: (
        [
            *(SIGN, act("Renew", DAY), act("Renew", DAY, "L1-R1")),
            act("Withdraw Renewal", DAY, reason="Why"),
        ],
        "L1-R1, is renewed",
    ),
    Refusal.UNKNOWN_ROOM: ([lease("L2", DAY, "103")], "no room 103"),
    Refusal.UNKNOWN_LEASE: ([pay(1, DAY, for_lease="L7")], "no lease L7"),
    Refusal.UNKNOWN_BILL: ([SIGN, pay(1, DAY, for_bill="B99")], "no bill B99"),
    AnyRefusal.SOMEONE_ELSES: ([SIGN, pay(1, DAY, "T2", for_bill=2)], "Bill B000002 is T1's"),
    AnyRefusal.NAMES_TWO_THINGS: ([pay(1, DAY, for_lease="L1", for_year=2026)], "Keep one"),
    Refusal.LEASE_DATES: ([lease("L2", DAY, end="2026-03-09")], "End (9 Mar 2026) is before Start"),
    Refusal.PAY_EVERY: ([lease("L2", DAY, pay_every=30)], "Pay Every is 30"),
    Refusal.DEPOSIT_HELD: ([lease("L2", DAY, deposit=5, deposit_held=5)], "use the Payments sheet"),
    Refusal.NO_LONGER_A_DRAFT: (
        [SIGN, lease("L1", "2026-01-15", member="T1", monthly_rent=3100)],
        "Monthly Rent was 3000.00 and is now 3100.00",
    ),
    Refusal.STEP_OUT_OF_ORDER: (
        [act("Handover", DAY)],
        "L1 is a draft, so Handover can't be done now. What can be done: Sign or Void.",
    ),
    Refusal.STEP_TOO_EARLY: ([*LEFT, act("Settle", "2026-03-09")], "(Handover, 10 Mar 2026)"),
    AnyRefusal.NEEDS_FINANCE: ([*LEFT, act("Settle", DAY), act("Approve", DAY)], "Approve needs"),
    Refusal.ROOM_TAKEN: (
        [SIGN, lease("L2", "2027-01-14"), act("Sign", DAY, "L2")],
        "101 is let under lease L1 from 15 Jan 2026 to 14 Jan 2027",
    ),
    Refusal.CANNOT_RENEW: (
        [SIGN, lease("L2", "2027-01-15"), act("Renew", DAY, new_lease_no="L2")],
        "a draft of the same tenant",
    ),
    Refusal.BEFORE_THE_RENEWAL: (
        [SIGN, act("Renew", DAY), *move_out(DAY, "L1-R1")],
        "runs to 14 Jan 2027",
    ),
    Refusal.OUTSIDE_LEASE: (
        [SIGN, act("Change Rent", "2027-01-15", monthly_rent=1)],
        "from 15 Jan 2026 to 14 Jan 2027",
    ),
    Refusal.NO_CHANGE: ([SIGN, act("Change Room", DAY, room=101)], "has that room already"),
    Refusal.BILL_IS_PAID: ([SIGN, pay(2001, DAY), VOID_BILL], "has £1.00 paid on it"),
    Refusal.NOTHING_BILLED: (
        [SIGN, VOID_BILL, act("Negative Bill", DAY, bill=2, reason="Why")],
        "B000002 is void",
    ),
    Refusal.NO_RENT_AHEAD: (
        [SIGN, act("Concession", "2027-02-01", amount=1, reason="Why")],
        "no rent billed from 1 Feb 2027",
    ),
    Refusal.NO_SETTLEMENT: ([*LEFT, act("Approve", DAY)], "Post Settle first"),
    Refusal.SETTLEMENT_STALE: (
        [*LEFT, act("Settle", DAY), pay(1, DAY), act("Approve", DAY)],
        "Post Settle again",
    ),
    Refusal.REFUND_IS_GONE: (
        [
            *LEFT,
            *(act(step, DAY) for step in ("Settle", "Approve", "Pay Refund")),
            act("Void", DAY, reason="Why"),
        ],
        "Reverse that first",
    ),
    Refusal.NOTHING_TO: (
        [SIGN, pay(500, DAY), act("Lodge Deposit", DAY, amount=2000)],
        "L1 has only £500.00 to lodge",
    ),
    Refusal.READING_TOO_FINE: ([SIGN, reading(1, DAY, unit_price="0.24567")], "four decimal"),
    Refusal.READING_TOO_LOW: ([*READ, reading(99, "2026-03-11")], "below the last, 100 on 10 Mar"),
    Refusal.READING_TOO_EARLY: ([*READ, reading(101, "2026-03-09")], "last read on 10 Mar"),
    Refusal.READING_OF_WHICH_ROOM: (
        [*READ, act("Change Room", "2026-03-20", room=102), reading(101, "2026-03-21")],
        "moved to 102 on 20 Mar",
    ),
    Hold.NO_FINAL_READING: (
        [*LEFT, reading(1, "2026-01-15"), act("Settle", DAY)],
        "water (last read on 15 Jan 2026)",
    ),
    Hold.ANOTHER_SERVICE: (
        [SIGN, CLEANING, act("Service Charge", "2026-05-01", amount=35, reason="Cleaning goes up")],
        "already pays for Cleaning",
    ),
    Refusal.UNKNOWN_SERVICE: (
        [SIGN, CLEANING, act("Stop Service Charge", DAY, reason="Not wanted")],
        "it has Cleaning",
    ),
    Refusal.SERVICE_NAME: (
        [SIGN, act("Service Charge", DAY, amount=1, reason="word " * 12)],
        "such as Cleaning",
    ),
    Hold.ANOTHER_METER: ([*READ, reading(120, "2026-04-10", meter="Watr")], "meter called Water"),
    Hold.SAME_METER: (
        [
            *TWO,
            *(reading(100, "2026-02-01", each, unit_price=1) for each in ("L1", "L2")),
            *(reading(400, DAY, each) for each in ("L1", "L2")),
        ],
        "L1 has been billed for these very readings",
    ),
    Hold.SHARES_COUNT_LATER: (
        [*TWO, reading(1, "2026-02-01", unit_price=1), reading(9, DAY, shares="L1, L2")],
        "L2 would pay nothing",
    ),
    Hold.HAS_OWN_METER: (
        [*TWO, reading(5, "2026-02-01", "L2"), reading(9, DAY, shares="L1, L2")],
        "L2 has a water meter",
    ),
    Hold.SHARER_HAS_LEFT: (
        [*SHARED, act("Move Out and Settle", DAY, "L2", confirm="yes"), reading(200, "2026-04-01")],
        "again with new Shares and yes in Confirm",
    ),
    Refusal.BAD_SHARES: ([*TWO, reading(1, DAY, shares="L1=60%; L2=30%")], "add up to 100"),
    Refusal.NO_LONGER_SHARES: (
        [*SHARED, reading(110, DAY, shares="L1"), reading(120, "2026-04-01", "L2")],
        "L2 no longer shares the water meter",
    ),
    Refusal.JOINED_THEN: (
        [
            *TWO,
            reading(1, "2026-01-14", unit_price=1),
            reading(9, DAY, shares="L1, L2"),
            reading(8, DAY, "L2", corrects="Misread"),
        ],
        "L2 only began to share",
    ),
    Refusal.READ_APART: (
        [
            *SHARED,
            reading(110, DAY, shares="L1"),
            reading(0, "2026-03-20", "L2", new_meter="yes"),
            reading(110, DAY, reverses="Wrong day"),
        ],
        "L2 shared this water meter",
    ),
    Refusal.NO_UNIT_PRICE: ([*READ, reading(101, "2026-03-11")], "Fill in Unit Price"),
    Refusal.NOT_THE_LAST_READING: (
        [*READ, reading(1, "2026-03-09", corrects="Why")],
        "last water reading of L1 is 100 on 10 Mar",
    ),
}


@pytest.mark.parametrize(
    "reason", dict.fromkeys([*Hold, *Refusal, *EXAMPLES]), ids=lambda reason: reason.name.lower()
)
def test_each_reason_says_what_is_wrong_and_writes_nothing(club, reason):
    (*setup, last), words = EXAMPLES[reason]
    given(club, DRAFTED, *setup)
    actor = Actor("sam", Role.SECRETARY) if reason is AnyRefusal.NEEDS_FINANCE else TREASURER
    result = turned_away(club, last, actor=actor)
    assert result.code == reason.name.lower(), result.message
    assert result.status == ("held" if isinstance(reason, Hold) else "refused")
    assert words in result.message
