"""Accounts, funds and budgets are data that a treasurer types."""

import pytest

from books.accounts import CHART, earned, entry_in, figures, holds, receive, reverse, set_up, spend
from books.banking import billed
from books.lettings import let_and_leave
from books.rows import given, pay, row, turned_away
from club import statuses


@pytest.fixture
def club(club):
    return set_up(club)


def account(name, kind, **cells):
    return row("Accounts", account=name, type=kind, **cells)


def test_opening_balances_make_the_funds_brought_forward(club):
    sheet = figures(club, "balance-sheet", "2025-01-01")
    assert [sheet[each] for each in ("Current", "Savings", "Cash In Hand")] == [1000, 5000, 50]
    assert next(amount for name, amount in sheet.items() if "Roof" in name) == 2000


def test_the_chart_posted_again_changes_nothing(club):
    assert set(statuses(club.post(CHART))) == {"already_posted"}


def test_a_second_opening_balance_is_refused_with_both_figures(club):
    again = account("current", "Bank", opening_balance=1100, opening_date="2025-01-01")
    said = turned_away(club, again).message
    assert "£1,000.00" in said
    assert "£1,100.00" in said


def test_an_opening_balance_is_changed_by_reversing_it(club):
    again = account("Current", "Bank", opening_balance=1100, opening_date="2025-01-01")
    entry = turned_away(club, again).message.split("reverse ")[1].split()[0]
    given(club, reverse(entry, "2025-06-01"), again)
    assert holds(club, "Current", "2025-01-01") == 1100


def test_money_dated_before_an_opening_balance_leaves_it_as_the_bank_gave_it(club):
    assert "counts this already" in given(club, spend(70, "2024-12-20"))
    assert holds(club, "Current") == 1000


def test_an_older_books_receipts_are_counted_in_its_first_opening_balance(new_club):
    club = billed(new_club())
    given(club, pay(100, "2025-02-01", "M1"), pay(40, "2025-07-02", "M2"))
    said = given(club, account("Current", "Bank", opening_balance=900, opening_date="2025-07-01"))
    assert "by £800.00" in said
    assert holds(club, "Current") == 940


def test_a_renamed_category_is_still_found_by_rows_that_use_its_old_name(club):
    typed = spend(30, "2025-03-01", "Cleaning")
    club.post(typed)
    given(club, account("Cleaning", "Expense", new_name="Caretaking", code="5100"))
    assert statuses(club.post(typed)) == ["already_posted"]
    given(club, spend(5, "2025-05-01", "5100"), spend(7, "2025-06-01", "Cleaning"))
    assert earned(club, "Caretaking") == 42


def test_a_used_account_keeps_its_type(club):
    given(club, account("Regatta", "Expense"), spend(30, "2025-03-01", "Regatta"))
    assert "keeps that type" in turned_away(club, account("Regatta", "Asset")).message


def test_an_unused_account_may_be_given_another_type(club):
    given(club, account("Boats", "Expense"), account("Boats", "Asset"))
    given(club, spend(900, "2025-03-01", "Boats"))
    assert (holds(club, "Boats"), earned(club, "Boats")) == (900, 0)


def test_income_and_an_expense_may_share_a_name(club):
    club.given("# Accounts\nAccount | Type\nBar | Income\nBar | Expense")
    given(club, spend(30, "2025-03-01", "Bar"), receive(80, "2025-03-02", "Bar"))
    rows = club.report(
        "income-and-expenditure", "Section", "Category", "Amount", as_of="2025-12-31"
    )
    assert [each for each in rows if "Bar" in each] == [
        "Income | Bar | 80",
        "Expenditure | Bar | 30",
    ]


def test_rent_that_is_paid_is_not_taken_from_the_income_from_leases(club):
    given(club, spend(400, "2025-03-01", "Rent"))
    rows = club.report(
        "income-and-expenditure", "Section", "Category", "Amount", as_of="2025-12-31"
    )
    assert [each for each in rows if "Rent" in each] == ["Expenditure | Rent | 400"]


def test_a_retired_category_takes_no_new_rows_and_keeps_its_old_ones(club):
    typed = spend(30, "2025-03-01", "Travel")
    club.post(typed)
    given(club, account("Travel", "Expense", retired="yes"))
    assert statuses(club.post(typed)) == ["already_posted"]
    assert "retired" in turned_away(club, spend(9, "2025-08-01", "Travel")).message
    assert earned(club, "Travel") == 30


def test_an_account_is_not_retired_with_money_in_it(club):
    assert "£5,000.00" in turned_away(club, account("Savings", "Bank", retired="yes")).message


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ({"opening_balance": 10}, "both Opening Balance and Opening Date"),
        ({"opening_date": "2025-01-01"}, "both Opening Balance and Opening Date"),
        ({"new_name": "Savings"}, "The name"),
    ],
)
def test_half_an_opening_balance_or_a_taken_name_is_refused(club, cells, said):
    assert said in turned_away(club, account("Deposit", "Bank", **cells)).message


def test_a_category_has_no_opening_balance(club):
    typed = account("Rent", "Expense", opening_balance=10, opening_date="2025-01-01")
    assert "can't be given an opening balance" in turned_away(club, typed).message


def test_a_budget_typed_again_takes_the_place_of_the_first(club):
    given(club, row("Budget", year=2025, category="Rent", amount=1200))
    assert "It was £1,200.00" in given(club, row("Budget", year=2025, category="rent", amount=1300))
    rows = club.report("income-and-expenditure", "Category", "Budget", as_of="2025-12-31")
    assert "Rent | 1300" in rows


def test_two_budget_rows_that_disagree_are_asked_about(club):
    result = club.post("# Budget\nYear | Category | Amount\n2025 | Rent | 10\n2025 | Rent | 20")
    assert statuses(result) == ["posted", "held"]


def test_an_opening_balance_entry_is_named_in_the_result(new_club):
    said = given(
        new_club(), account("Current", "Bank", opening_balance=-20, opening_date="2025-01-01")
    )
    assert entry_in(said) == "E1"
    assert "-£20.00 on 1 Jan 2025" in said


def test_a_landlord_is_asked_which_rent_a_budget_is_for(new_club):
    let_and_leave(club := new_club())
    given(club, spend(400, "2025-03-01", "Rent"))
    said = turned_away(club, row("Budget", year=2025, category="Rent", amount=9)).message
    assert "Write Rent (income) or Rent (expense)" in said
    assert "Rent (income): £9.00" in given(
        club, row("Budget", year=2025, category="Rent (income)", amount=9)
    )
