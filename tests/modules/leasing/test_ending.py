"""Move-out, expiry and renewal. Today, in these tests, is 15 June 2026."""

from datetime import date

import pytest

from books.landlord import DRAFTED, act, bills, lease, move_out, reading
from books.rows import given, pay, row, turned_away
from club import TREASURER
from duesbook_ledger.modules.leasing.nightly import NightsWork, run_nightly

PARTS = ("Open Bills", "Deposit Refund", "Rent Refund", "Still Owing", "Status")
DUES = (
    row("Rates", membership_type="Adult", year=2026, annual_fee=50),
    row("Subscriptions", member_no="T1", year=2026, membership_type="Adult"),
)
STANDING = ("Bill No", "Amount", "Paid", "Status")


@pytest.fixture
def club(club):
    club.given(DRAFTED)
    return club


@pytest.fixture
def left(club):
    """Paid to 14 April, and out on 10 March."""
    given(club, act("Sign", "2026-01-10"), pay(11000, "2026-01-15", for_lease="L1"))
    given(club, *move_out("2026-03-10"))
    return club


@pytest.fixture
def short(club):
    """Let from 1 January to 31 March, and all paid."""
    given(club, lease("L1", "2026-01-01", member="T1", end="2026-03-31"), act("Sign", "2026-01-01"))
    given(club, pay(11000, "2026-01-01", for_lease="L1"))
    return club


def test_damage_comes_out_of_the_deposit_and_then_the_rent(left):
    given(left, act("Deduct", "2026-03-11", amount=2400, reason="Carpet"))
    given(left, act("Settle", "2026-03-11"), act("Approve", "2026-03-12"))
    assert left.report("settlements", *PARTS) == ["2400 | 0 | 3100 | 0 | approved"]


def test_the_refund_is_not_taken_for_dues_unless_someone_moves_it(left):
    given(left, *DUES)
    given(left, act("Settle", "2026-03-11"), act("Approve", "2026-03-12"))
    assert "£5,500.00 refunded" in given(left, act("Pay Refund", "2026-03-13"))
    assert left.report("arrears", "Overdue") == ["50"]


@pytest.mark.parametrize(
    "between",
    [pay(10, "2026-03-11"), reading(9, "2026-03-11", unit_price=1)],
    ids=["paid", "billed"],
)
def test_money_moving_after_it_is_drawn_up_means_drawing_it_up_again(left, between):
    given(left, reading(0, "2026-01-15"), act("Settle", "2026-03-11", confirm="yes"), between)
    assert turned_away(left, act("Approve", "2026-03-12")).code == "settlement_stale"
    given(left, act("Settle", "2026-03-12"), act("Approve", "2026-03-12"))


def test_voiding_a_settlement_puts_every_bill_back(left):
    given(left, act("Deduct", "2026-03-11", amount=2400, reason="Carpet"))
    before = bills(left, *STANDING)
    given(left, act("Settle", "2026-03-11"), act("Approve", "2026-03-12"))
    given(left, act("Void", "2026-03-13", reason="Disputed"))
    assert bills(left, *STANDING) == before
    assert left.report("credits", "Credit") == []
    given(left, act("Void Bill", "2026-03-14", bill="B000014", reason="Wear and tear"))
    assert "deposit back £2,000.00" in given(left, act("Settle", "2026-03-14"))


def test_a_settlement_that_was_paid_out_is_voided_only_after_the_refund_is_reversed(left):
    given(left, *(act(step, "2026-03-11") for step in ("Settle", "Approve", "Pay Refund")))
    void = act("Void", "2026-03-13", reason="Disputed")
    assert turned_away(left, void).code == "refund_is_gone"
    undo = {"action": "Reverse", "member_no": "T1", "date": "2026-03-12", "reason": "Not sent"}
    given(left, row("Corrections", **undo, correction="C1"), void)


def test_a_mistyped_handover_is_undone(left):
    given(left, act("Undo Handover", "2026-04-20", reason="April, not March"))
    given(left, act("Handover", "2026-04-20"), act("Settle", "2026-04-20"))
    assert left.report("settlements", *PARTS) == ["600 | 1400 | 0 | 0 | drawn up"]


def test_a_tenant_who_never_moved_in_gets_everything_back(club):
    given(club, act("Sign", "2026-01-02"), pay(5000, "2026-01-03", for_lease="L1"))
    given(club, *move_out("2026-01-05"), act("Settle", "2026-01-05"), act("Approve", "2026-01-05"))
    assert "£5,000.00 refunded" in given(club, act("Pay Refund", "2026-01-05"))


def test_rent_runs_past_the_end_until_the_handover(short):
    run_nightly(short.book, date(2026, 4, 1), TREASURER)
    given(short, *move_out("2026-05-05"))
    assert bills(short, "Period Start", "Period End", "Amount")[4:] == [
        "2026-04-01 | 2026-04-30 | 3000",
        "2026-05-01 | 2026-05-05 | 500",
    ]


def test_an_expired_lease_with_a_deposit_runs_on_and_never_closes_by_itself(short):
    assert run_nightly(short.book, date(2026, 3, 31), TREASURER) == NightsWork()
    assert run_nightly(short.book, date(2026, 4, 1), TREASURER) == NightsWork(billed=1, expired=1)
    assert run_nightly(short.book, date(2026, 4, 2), TREASURER) == NightsWork()
    assert run_nightly(short.book, date(2026, 6, 1), TREASURER) == NightsWork(billed=2)


def test_renewal_carries_the_deposit_the_meter_and_the_standing_order_over(short):
    given(short, reading(10, "2026-01-01", unit_price=1), act("Lodge Deposit", "2026-01-05"))
    message = given(short, act("Renew", "2026-03-01", monthly_rent=3100))
    assert "L1-R1. Signed: 101 from 1 Apr 2026 to 30 Jun 2026, at £3,100.00" in message
    assert "£2,000.00 of deposit carried over" in message
    assert "to B000006 rent 1 Apr" in given(short, pay(3100, "2026-04-01", for_lease="L1"))
    assert "5 units" in given(short, reading(15, "2026-04-30", "L1-R1"))
    given(short, *move_out("2026-04-30", "L1-R1"))
    given(short, *(act(step, "2026-05-01", "L1-R1") for step in ("Settle", "Approve")))
    assert given(short, act("Pay Refund", "2026-05-02", "L1-R1")).endswith(
        "£1,995.00 refunded. The scheme's £2,000.00 is released."
    )


@pytest.mark.parametrize(
    ("deposit", "words"), [(2500, "£2,000.00 of"), (1500, "£500.00 to B000006")]
)
def test_a_draft_that_follows_on_gives_the_renewal_its_terms(short, deposit, words):
    given(short, lease("L2", "2026-04-01", member="T1", end="2026-04-30", deposit=deposit))
    message = given(short, act("Renew", "2026-04-03"))
    assert message.startswith("Renewed as L2.")
    assert words in message


def test_a_renewals_own_rows_can_be_in_the_same_post(short):
    short.given(
        act("Renew", "2026-03-01", new_lease_no="L9") + "".join(move_out("2026-05-01", "L9"))
    )
    assert len(short.query("SELECT 1 FROM LeaseSteps WHERE ToState = 'settling'")) == 1


def test_arrears_brought_in_come_out_of_the_deposit(club):
    terms = {"deposit": 2000, "bill_from": "2026-03-01", "arrears": 700, "end": "2026-03-31"}
    given(club, lease("L2", "2020-04-01", "102", **terms), act("Sign", "2026-03-01", "L2"))
    given(club, pay(3600, "2026-03-01", "T2", for_bill=2), *move_out("2026-03-31", "L2"))
    assert "deposit back £1,300.00" in given(club, act("Settle", "2026-03-31", "L2"))


def test_a_refund_is_put_to_other_debts_by_reallocating_it(left):
    given(left, *DUES)
    assert "also owes £50.00" in given(left, *(act(s, "2026-03-11") for s in ("Settle", "Approve")))
    move = {"action": "Reallocate", "member_no": "T1", "date": "2026-03-12", "reason": "Agreed"}
    assert "£50.00 to 2026" in given(left, row("Corrections", **move, amount=50))
    assert "£5,450.00 refunded" in given(left, act("Pay Refund", "2026-03-13"))


def test_rent_paid_ahead_on_a_lease_with_no_end_comes_back_too(club):
    given(club, lease("L2", "2026-05-15", "101"), act("Sign", "2026-05-15", "L2"))
    given(club, pay(12000, "2026-05-15", "T2", for_lease="L2"), *move_out("2026-06-14", "L2"))
    assert "rent back £9,000.00" in given(club, act("Settle", "2026-06-14", "L2"))


def test_a_charge_due_later_is_an_open_bill_now(left):
    given(left, act("Charge", "2026-09-01", amount=80, reason="Cleaning"))
    given(left, *(act(step, "2026-06-15") for step in ("Settle", "Approve", "Pay Refund")))
    assert left.report("settlements", *PARTS) == ["80 | 1920 | 3500 | 0 | refunded"]
