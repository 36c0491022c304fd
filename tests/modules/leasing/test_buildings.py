"""Profit by building, and narrowing bills and the reconciliation. Today is 15 June 2026."""

from datetime import date

import pytest

from books.banking import bank, line, settle
from books.landlord import act, lease
from books.rows import given, pay, row, turned_away
from duesbook_ledger.core.reporting.catalogue import run_report
from duesbook_ledger.core.values.errors import NotFoundError

ROOMS = """
    # Members
    Member No | Name
    T1        | Tess Moreau
    T2        | Uma Rao
    # Rooms
    Room | Monthly Rent | Building
    101  | 620          | North
    201  | 310          | South
    # Accounts
    Account   | Type
    Insurance | Expense
    # Expenses
    Date       | Amount | Category  | Building | Reference
    2026-01-20 | 100    | Insurance | north    | I1
    2026-01-20 | 100    | Insurance | South    | I2
    2026-02-10 | 45     | Insurance |          | I3
    # Other Income
    Date       | Amount | Category  | Building
    2026-02-11 | 7      | Donations | South
"""


@pytest.fixture
def club(club):
    club.given(ROOMS)
    given(club, lease("L1", "2026-01-01", "101", "T1", end="2026-12-31", deposit=500))
    given(club, lease("L2", "2026-01-15", "201", end="2027-01-14"))
    given(club, act("Sign", "2026-01-01"), act("Sign", "2026-01-01", "L2"))
    return club


def report(club, name, *titles, since=None, as_of="2026-01-31", **only):
    days = {"since": since and date.fromisoformat(since), "as_of": date.fromisoformat(as_of)}
    table = run_report(club.book, name, only=only, **days)
    at = [[each.title for each in table.columns].index(title) for title in titles]
    return [tuple(each[i] for i in at) for each in table.rows]


def profit(club, **options):
    return report(club, "profit-by-building", "Building", "Income", "Expenses", "Profit", **options)


def test_rent_counts_by_the_day_against_each_buildings_expenses(club):
    assert profit(club) == [("North", 620, 100, 520), ("South", 170, 100, 70)]


def test_any_period_agrees_with_income_and_expenditure(club):
    given(club, act("Charge", "2026-02-05", amount=30, reason="Key"))
    period = {"since": "2026-02-03", "as_of": "2026-03-19"}
    found = profit(club, **period)
    assert found[2] == ("No building", 0, 45, -45)
    whole = report(club, "income-and-expenditure", "Section", "Amount", **period)
    surplus = sum(amount if section == "Income" else -amount for section, amount in whole)
    assert sum(each[3] for each in found) == surplus


def test_one_building_shows_its_categories(club):
    found = report(club, "profit-by-building", "Category", "Profit", building="south")
    assert found == [("Rent", 170), ("Insurance", -100)]
    with pytest.raises(NotFoundError, match="no building West"):
        profit(club, building="West")


def test_a_reversed_expense_leaves_its_building(club):
    given(club, row("Corrections", action="Reverse", date="2026-01-25", payment="I1", reason="No"))
    assert profit(club)[0] == ("North", 620, 0, 620)


def test_a_misspelt_building_is_refused(club):
    typed = row("Expenses", date="2026-03-01", amount=9, category="Insurance", building="Nrth")
    assert "the book has North and South" in turned_away(club, typed).message


def test_bills_and_the_reconciliation_are_narrowed_by_lease_bill_or_reference(club):
    given(club, pay(500, "2026-01-02", reference="DEP 1"), pay(620, "2026-01-09", reference="R1"))
    given(club, pay(310, "2026-01-20", "T2", reference="R12"))
    assert set(report(club, "bills", "Lease No", lease="l2")) == {("L2",)}
    assert report(club, "bills", "Amount", bill="1") == [(500,)]
    assert report(club, "bills", "Bill No", reference="r1") == [("B000002",)]
    assert report(club, "bills", "Bill No", reference="R1", lease="L2") == []
    assert report(club, "reconciliation", "Ledger", lease="L1") == [(500,), (620,)]
    assert report(club, "reconciliation", "Ledger", bill="B000002") == [(620,)]
    assert report(club, "reconciliation", "Ledger", reference="P3") == [(310,)]
    for unknown in ({"lease": "L7"}, {"bill": "B99"}, {"bill": "nonsense"}):
        with pytest.raises(NotFoundError):
            report(club, "reconciliation", **unknown)


def test_a_bank_line_is_given_a_building_which_its_rule_keeps(club):
    opening = {"opening_balance": 0, "opening_date": "2026-01-01"}
    given(club, row("Accounts", account="Current", type="Bank", **opening))
    march = {"since": "2026-03-01", "as_of": "2026-04-30", "building": "North"}
    first = bank(club, line("ACME COVER", -30, "2026-03-05"))
    settle(club, first, category="Insurance", cost_centre="north", always="ACME COVER")
    bank(club, line("ACME COVER", -30, "2026-04-05"))
    assert report(club, "profit-by-building", "Category", "Expenses", **march)[1] == (
        "Insurance",
        60,
    )
    settle(club, first, undo="Wrong building")
    assert report(club, "profit-by-building", "Category", "Expenses", **march)[1] == (
        "Insurance",
        30,
    )
