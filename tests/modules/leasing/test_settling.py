"""What a tenant owes, through renewals and at the move-out. Today is 15 June 2026."""

from decimal import Decimal

import pytest

from books.landlord import DRAFTED, act, lease, move_out, reading
from books.rows import given, pay, row, turned_away
from duesbook_ledger.core.values.roles import Actor, Role
from duesbook_ledger.modules.leasing.queries.settlement_papers import settlement_paper

PARTS = ("Open Bills", "Deposit Refund", "Rent Refund", "Still Owing", "Owing Now")
OUT = "2026-03-31"


@pytest.fixture
def club(club):
    """600 a month from January, with 700 of deposit, and paid to the end of March."""
    terms = {"member": "T1", "end": "2026-12-31", "monthly_rent": 600, "deposit": 700}
    given(club, DRAFTED, lease("L1", "2026-01-01", **terms), act("Sign", "2026-01-01"))
    given(club, pay(2500, "2026-01-01", for_lease="L1"))
    return club


def charge(amount, day="2026-03-20", description="Lost keys"):
    return row("Charges", member_no="T1", date=day, amount=amount, description=description)


def paper(club):
    parts = settlement_paper(club.book, "L1").parts
    return {each.title: (each.lines, each.total_label, each.total) for each in parts}


def test_what_is_owed_on_charges_comes_out_of_the_deposit(club):
    given(club, charge(90), *move_out(OUT), act("Settle", OUT))
    assert "£610.00 is due back" in given(club, act("Approve", OUT))
    assert club.report("settlements", *PARTS) == ["90 | 610 | 0 | 0 | 0"]
    assert paper(club)["1. Open bills"][0] == [("Lost keys", 90)]
    assert club.report("arrears", "Overdue") == []


def test_voiding_the_settlement_leaves_the_charge_owing_again(club):
    given(
        club,
        charge(90),
        act("Move Out and Settle", OUT),
        act("Void", "2026-04-01", reason="Disputed"),
    )
    assert club.report("arrears", "Overdue") == ["90"]
    assert club.report("deposits", "Held") == ["700"]


def test_a_charge_after_the_drawing_up_means_drawing_it_up_again(club):
    given(club, *move_out(OUT), act("Settle", OUT), charge(90))
    assert turned_away(club, act("Approve", OUT)).code == "settlement_stale"


def test_another_leases_bills_are_taken_only_once_they_are_due(club):
    garage = lease("L2", "2026-02-10", "102", "T1", monthly_rent=50)
    given(club, garage, act("Sign", "2026-02-10", "L2"), act("Move Out and Settle", OUT))
    assert club.report("settlements", *PARTS) == ["50 | 650 | 0 | 0 | 0"]


def test_the_opening_balance_of_a_tenant_who_is_no_member_is_taken(club):
    given(club, row("Opening Balances", member_no="T1", date="2026-01-01", owing=40, confirm="yes"))
    assert "deposit back £660.00" in given(club, act("Move Out and Settle", OUT))


def test_a_settlement_says_what_has_been_paid_of_its_shortfall(club):
    given(club, charge(90), act("Move Out and Settle", OUT, amount=900, reason="Carpet"))
    assert paper(club)["Result"][1:] == ("Still owing by the tenant", 290)
    given(club, pay(200, "2026-04-10"))
    lines = [("Shortfall", 290), ("Paid on 10 Apr 2026 (P2)", -200)]
    assert paper(club)["Since the settlement"] == (lines, "Still owing by the tenant", 90)
    given(club, pay(90, "2026-05-10"))
    assert paper(club)["Since the settlement"][1:] == ("Nothing more to pay", 0)
    assert "Still owing" not in str(paper(club))
    assert club.report("settlements", *PARTS) == ["990 | 0 | 0 | 290 | 0"]
    assert club.report("settlements", "Owing Now", as_of="2026-04-30") == ["90"]


def test_a_sole_landlord_moves_someone_out_in_two_rows(club):
    said = given(club, act("Move Out and Settle", "2026-03-21", amount=100, reason="Cleaning"))
    assert "open bills £100.00, deposit back £600.00, rent back £200.00" in said
    assert "£800.00 refunded" in given(club, act("Pay Refund", "2026-03-22", method="Cash"))
    steps = "Sign, Request Move-out, Handover, Deduct, Settle, Approve, Pay Refund"
    assert ", ".join(club.report("lease-log", "Step")) == steps
    assert paper(club)["The refund"][1:] == ("Nothing more is due", Decimal(0))


def test_a_move_out_posted_twice_is_one(club):
    given(club, act("Move Out and Settle", OUT))
    assert club.post(act("Move Out and Settle", OUT), None).rows[-1].status == "already_posted"


def test_a_move_out_in_one_row_is_undone_step_by_step(club):
    given(club, act("Move Out and Settle", OUT), act("Void", OUT, reason="Wrong lease"))
    given(club, act("Undo Handover", OUT, reason="Wrong lease"), act("Withdraw Request", OUT))
    assert club.report("rent-roll", "State", "Deposit Held", "Overdue") == ["active | 700 | 1200"]


def test_only_finance_can_move_someone_out_in_one_row(club):
    result = turned_away(club, act("Move Out and Settle", OUT), actor=Actor("sam", Role.SECRETARY))
    assert result.code == "needs_finance"


@pytest.mark.parametrize("step", ["Settle", "Move Out and Settle"])
def test_a_meter_with_only_an_opening_reading_holds_the_settlement(club, step):
    given(club, reading(100, "2026-01-01", unit_price=2))
    for each in move_out(OUT) if step == "Settle" else ():
        given(club, each)
    assert turned_away(club, act(step, OUT)).status == "held"
    assert "deposit back £640.00" in given(club, reading(130, OUT), act(step, OUT))


def test_a_debt_follows_the_tenant_into_the_renewal(club):
    terms = {"end": "2026-02-28", "monthly_rent": 600}
    given(club, lease("L2", "2026-01-01", "102", **terms), act("Sign", "2026-01-01", "L2"))
    given(club, act("Renew", "2026-02-20", "L2"))
    owed, asked = ("Lease No", "Overdue"), {"as_of": "2026-03-02", "member": "T2"}
    assert club.report("rent-roll", *owed, **asked) == ["L2-R1 | 1200"]
    assert club.report("leases", *owed, **asked) == ["L2 | 0", "L2-R1 | 1200"]
    assert club.report("expiring-leases", "Outstanding", **asked) == ["1800"]
    assert club.report("rent-roll", *owed, as_of="2026-02-25", member="T2") == ["L2 | 600"]


def test_an_unpaid_order_is_taken_too(club):
    given(club, row("Products", product="TIE", name="Tie", price=15))
    given(club, row("Stock", product="TIE", date="2026-06-01", quantity=5))
    given(club, pay(1500, "2026-06-01"))
    cells = {"member_no": "T1", "date": "2026-06-15", "product": "TIE", "quantity": 1}
    given(club, row("Orders", order_no="A1", **cells))
    assert "include £15.00 owed outside" in given(club, act("Move Out and Settle", "2026-06-15"))
    assert club.report("arrears", "Overdue") == []
