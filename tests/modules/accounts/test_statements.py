"""The three statements, against figures that were worked out first."""

from datetime import date

import pytest

from duesbook_ledger.core.reporting.catalogue import run_report
from sailing_club import CHART, MEMBERS, figures, keep_a_year

CASH, EARNED, SHEET = "receipts-and-payments", "income-and-expenditure", "balance-sheet"


def lines(club, name, as_of, since=None, **only):
    days = {"as_of": date.fromisoformat(as_of), "since": since and date.fromisoformat(since)}
    return figures(run_report(club.book, name, only=only, **days))


def amount(club, name, as_of, words):
    found = dict(line.split(" | ")[:2] for line in lines(club, name, as_of))
    return float(found.get(words, 0))


def test_dues_are_earned_by_the_day_paid_or_not_and_the_rest_is_a_liability(club):
    keep_a_year(club)
    assert lines(club, EARNED, "2025-01-31")[0] == "Subscriptions | 62 | - | 700"
    assert lines(club, CASH, "2025-01-31")[0] == "Subscriptions | 365 | -"
    assert lines(club, SHEET, "2025-01-31")[:7] == [
        "Owed by members | 365 | -",
        "Current | 1365 | -",
        "Savings | 500 | -",
        "Total assets | 2230 | -",
        "Deferred income | 668 | -",
        "Total liabilities | 668 | -",
        "Net assets | 1562 | -",
    ]
    assert lines(club, EARNED, "2025-02-28", "2025-02-01")[0] == "Subscriptions | 56 | - | 700"


@pytest.mark.parametrize("day", ["2025-01-01", "2025-05-01", "2025-11-15", "2025-12-31"])
def test_the_three_statements_agree(club, day):
    keep_a_year(club)
    cash = sum(amount(club, SHEET, day, each) for each in ("Current", "Savings"))
    assert cash == 1500 + amount(club, CASH, day, "Net receipts or payments")
    funds = 1500 + amount(club, EARNED, day, "Surplus or deficit")
    assert (
        amount(club, SHEET, day, "Net assets") == amount(club, SHEET, day, "Total funds") == funds
    )


def test_a_fund_has_only_its_own_money_and_no_budget(club):
    keep_a_year(club)
    assert lines(club, CASH, "2025-12-31", fund="Roof")[-1] == "Net receipts or payments | 200 | -"
    general = lines(club, EARNED, "2025-12-31", fund="General")
    assert general[-1] == "Surplus or deficit | 300 | - | -"


def test_a_claim_is_expenditure_when_it_is_made_and_a_payment_when_it_is_repaid(club):
    keep_a_year(club).given(
        "# Transfers\nDate | Amount | From | To\n2026-01-09 | 30 | Current | M2"
    )
    assert "Travel | 30 | - | 0" in lines(club, EARNED, "2025-12-31")
    assert amount(club, CASH, "2025-12-31", "Travel") == 0
    assert "Travel | 30 | 0" in lines(club, CASH, "2026-01-31")
    assert "Claims to repay | 0 | 30" in lines(club, SHEET, "2026-01-31")


def test_last_year_is_the_same_days_a_year_earlier_and_the_budget_is_this_years(club):
    keep_a_year(club).given("""
        # Expenses
        Date       | Amount | Category
        2026-06-01 | 420    | Rent
        # Budget
        Year | Category  | Amount
        2026 | Insurance | 90
    """)
    found = lines(club, EARNED, "2026-06-10")
    assert {"Rent | 420 | 400 | 0", "Insurance | 0 | 0 | 90"} <= {*found}
    assert not any(line.startswith("Travel") for line in found)


def test_a_deposit_stands_below_net_receipts_and_is_never_income(club):
    club.given(f"""{MEMBERS}{CHART}
        # Rooms
        Room | Monthly Rent
        Loft | 300
        # Leases
        Lease No | Room | Member No | Start      | End        | Deposit
        L1       | Loft | M1        | 2025-01-01 | 2025-01-31 | 450
        # Lease Actions
        Lease No | Date       | Action
        L1       | 2025-01-01 | Sign
        # Payments
        Member No | Date       | Amount
        M1        | 2025-01-02 | 750
    """)
    assert lines(club, CASH, "2025-01-31") == [
        "Rent | 300 | -",
        "Total receipts | 300 | -",
        "Net receipts or payments | 300 | -",
        "Deposits held | 450 | -",
        "Total deposits | 450 | -",
    ]
    assert amount(club, EARNED, "2025-01-31", "Surplus or deficit") == 300
    assert amount(club, SHEET, "2025-01-31", "Deposits held") == 450


def test_stock_left_over_changes_the_surplus_and_not_the_payments(club):
    club.given(f"""{CHART}
        # Accounts
        Account | Type
        Stock   | Asset
        # Expenses
        Date       | Amount | Category
        2025-02-01 | 200    | Stock bought
        # Journals
        Journal No | Date       | Account      | Debit | Credit
        J1         | 2025-12-31 | Stock        | 80    |
        J1         | 2025-12-31 | Stock bought |       | 80
    """)
    assert amount(club, CASH, "2025-12-31", "Total payments") == 200
    assert amount(club, EARNED, "2025-12-31", "Total expenditure") == 120
    assert amount(club, SHEET, "2025-12-31", "Stock") == 80
