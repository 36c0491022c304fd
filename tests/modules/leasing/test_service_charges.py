"""Recurring service charges. Today is 15 June 2026."""

import pytest

from books.landlord import DRAFTED, act, bills, lease
from books.rows import given, pay


def cleaning(amount, day, number="L1"):
    return act("Service Charge", day, number, amount=amount, reason="Cleaning")


def billed(club):
    found = (each.split(" | ") for each in bills(club, "Kind", "Period Start", "Amount"))
    return [
        f"{day[5:]} {amount}" for kind, day, amount in found if kind == "service" and amount != "0"
    ]


@pytest.fixture
def club(club):
    """600 a month for January to March, with 30 a month for cleaning."""
    given(club, DRAFTED, lease("L1", "2026-01-01", member="T1", end="2026-03-31", monthly_rent=600))
    return club


@pytest.fixture
def renewed(club):
    club.given(
        """
        # Lease Actions
        Lease No | Date       | Action         | Amount | Reason
        L1       | 2026-01-01 | Sign
        L1       | 2026-01-01 | Service Charge | 30     | Cleaning
        L1       | 2026-03-01 | Renew
        """
    )
    return club


def test_it_is_billed_with_each_periods_rent_and_goes_on_into_a_renewal(renewed):
    assert billed(renewed) == [f"0{month}-01 30" for month in range(1, 7)]
    given(renewed, pay(2000 + 5 * 630, "2026-05-31", for_lease="L1"))
    assert renewed.report("rent-roll", "Outstanding", "Overdue") == ["630 | 0"]


def test_it_is_repriced_and_stopped_by_the_day(renewed):
    given(renewed, cleaning(45, "2026-04-21", "L1-R1"))
    given(renewed, act("Stop Service Charge", "2026-06-01", "L1-R1", reason="cleaning"))
    assert billed(renewed)[3:] == ["04-01 30", "04-21 5", "05-01 30", "05-01 15"]


def test_stopping_it_from_its_first_day_undoes_it(club):
    given(club, act("Sign", "2026-01-01"), cleaning(30, "2026-02-10"))
    assert billed(club)[:2] == ["02-10 19", "03-01 30"]
    given(club, act("Stop Service Charge", "2026-02-10", reason="Cleaning"))
    assert billed(club) == []


def test_a_lower_rent_leaves_it_alone(renewed):
    given(renewed, act("Change Rent", "2026-05-01", "L1-R1", monthly_rent=500))
    assert billed(renewed)[3:] == ["04-01 30", "05-01 30", "06-01 30"]


def test_its_unused_days_come_back_with_the_rent(renewed):
    given(renewed, pay(2000 + 4 * 630, "2026-01-01", for_lease="L1"))
    said = given(renewed, act("Move Out and Settle", "2026-04-20", "L1-R1"))
    assert "open bills £0.00, deposit back £2,000.00, rent back £210.00" in said


def test_it_follows_rent_that_is_billed_as_each_period_starts(club):
    given(club, lease("L2", "2026-04-01", "102", pay_every=3), act("Sign", "2026-04-01", "L2"))
    given(club, cleaning(30, "2026-04-01", "L2"))
    assert billed(club) == ["04-01 90"]


def test_it_is_earned_apart_from_the_rent(renewed):
    found = renewed.report("income-and-expenditure", "Category", "Amount", as_of="2026-04-15")
    assert found == ["Rent | 2100", "Lease charges | 105"]
