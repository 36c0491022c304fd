"""Meters of any name, and those that leases share. Today is 15 June 2026."""

import pytest

from books.landlord import DRAFTED, act, lease, reading
from books.rows import given, row, turned_away

OPENED, READ = "2026-01-15", "2026-02-15"


@pytest.fixture
def club(club):
    given(club, DRAFTED, row("Rooms", room=103, monthly_rent=500, building="North"))
    given(club, row("Members", member_no="T3", name="Vik Sand"))
    given(club, lease("L2", OPENED, "102", end="2026-03-14"), lease("L3", OPENED, "103", "T3"))
    given(club, *(act("Sign", OPENED, each) for each in ("L1", "L2", "L3")))
    return club


def billed(club):
    found = club.report("readings", "Lease No", "Amount")
    return [each for each in found if not each.endswith("| ")]


def test_three_tenants_share_one_bill(club):
    given(club, reading(1000, OPENED, shares="L1, L2, L3", unit_price="0.30"))
    assert "300 units at 0.3, £90.00: L1 £30.00" in given(club, reading(1300, READ, "L2"))
    assert billed(club) == ["L1 | 30", "L2 | 30", "L3 | 30"]


def test_the_same_readings_under_three_leases_are_billed_once(club):
    given(club, *(reading(1000, OPENED, each, unit_price="0.30") for each in ("L1", "L2", "L3")))
    given(club, reading(1300, READ))
    assert [turned_away(club, reading(1300, READ, e)).status for e in ("L2", "L3")] == ["held"] * 2
    assert billed(club) == ["L1 | 90"]
    given(
        club,
        reading(1300, READ, reverses="Shared"),
        reading(1000, OPENED, shares="L1, L2, L3", confirm="yes"),
    )
    given(club, reading(1300, READ, "L2", confirm="yes"))
    assert billed(club) == ["L1 | 30", "L2 | 30", "L3 | 30"]


@pytest.mark.parametrize(
    ("shares", "parts"),
    [
        ("L1; L2; L3", ["L1 | 33.34", "L2 | 33.33", "L3 | 33.33"]),
        ("L1=2, l2=1", ["L1 | 66.67", "L2 | 33.33"]),
        ("L2=25%; L3=45 %; Landlord=30%", ["L2 | 25", "L3 | 45"]),
    ],
)
def test_shares_add_up_to_the_bill(club, shares, parts):
    given(club, reading(0, OPENED, "L2", shares=shares, unit_price=1), reading(100, READ, "L2"))
    assert billed(club) == parts


def test_new_shares_count_from_their_reading(club):
    given(club, reading(0, OPENED, shares="L1, L2, L3", unit_price=1))
    given(club, reading(90, READ, "L3", shares="L1, L2"), act("Move Out and Settle", READ, "L3"))
    given(club, reading(190, "2026-03-10"))
    assert billed(club) == ["L1 | 30", "L1 | 50", "L2 | 30", "L2 | 50", "L3 | 30"]


def test_a_share_follows_a_renewal(club):
    given(club, reading(0, OPENED, shares="L1, L2", unit_price=1), act("Renew", READ, "L2"))
    given(club, reading(100, "2026-04-01"))
    assert billed(club) == ["L1 | 50", "L2-R1 | 50"]


def test_a_shared_reading_is_corrected_and_reversed_for_everyone(club):
    given(club, reading(0, OPENED, shares="L1, L2", unit_price=1), reading(1000, READ))
    given(club, reading(100, READ, "L2", corrects="A nought too many"))
    assert billed(club) == ["L1 | 50", "L2 | 50"]
    given(club, reading(100, READ, reverses="Wrong day"))
    assert billed(club) == []


def test_the_landlord_may_bear_the_share_of_a_tenant_who_has_left(club):
    given(club, reading(0, OPENED, shares="L1, L2, L3", unit_price=1), reading(30, READ))
    given(club, act("Move Out and Settle", READ, "L3"), reading(120, "2026-03-01", confirm="yes"))
    given(club, reading(123, "2026-03-10"))
    assert billed(club)[:3] == ["L1 | 10", "L1 | 30", "L1 | 1"]


def test_a_meter_has_any_name_however_it_is_capitalised(club):
    for name in ("Gas", "Hot Water", "Elec"):
        given(club, reading(10, OPENED, meter=name, unit_price=2))
    for name, figure in (("GAS", 15), ("hot water", 16), ("Electricity", 17)):
        given(club, reading(figure, READ, meter=name))
    found = club.report("bills", "Kind", "Amount", member="T1")
    assert {"other | 10", "water | 12", "electricity | 14"} <= set(found)


def test_a_lease_that_is_voided_stops_sharing(club):
    given(club, reading(0, OPENED, shares="L1, L2, L3", unit_price=1))
    given(club, act("Void", "2026-01-16", "L3", reason="Never came"))
    assert turned_away(club, reading(90, READ)).code == "sharer_has_left"
    given(club, reading(0, OPENED, shares="L1, L2", confirm="yes"), reading(90, READ))
    assert billed(club) == ["L1 | 45", "L2 | 45"]
