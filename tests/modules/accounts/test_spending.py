"""Expenses, other income and transfers post once, and can be corrected, like payments."""

from datetime import date

import pytest

from books.accounts import earned, entry_in, figures, holds, move, receive, reverse, set_up, spend
from books.rows import given, pay, row, turned_away
from club import TREASURER, statuses
from duesbook_ledger.core.administration.closing import close_year
from duesbook_ledger.core.values.roles import Actor, Role

EACH_KIND = [
    pytest.param(spend, 1000 - 75, id="expense"),
    pytest.param(receive, 1000 + 75, id="other income"),
    pytest.param(move, 1000 - 75, id="transfer"),
]


@pytest.fixture
def club(club):
    return set_up(club)


@pytest.mark.parametrize(("kind", "after"), EACH_KIND)
def test_a_row_posts_once_from_any_copy_of_its_file(club, kind, after):
    typed = kind(75, "2025-03-01")
    assert statuses(club.post(typed)) == ["posted"]
    assert statuses(club.post(typed)) == ["already_posted"]
    assert statuses(club.post(typed, "copy of book.xlsx")) == ["already_posted"]
    assert holds(club, "Current") == after


@pytest.mark.parametrize(("kind", "after"), EACH_KIND)
def test_a_posted_row_with_its_date_changed_is_held(club, kind, after):
    club.post(kind(75, "2025-03-01"))
    assert statuses(club.post(kind(75, "2025-03-02"))) == ["held"]
    assert holds(club, "Current") == after


@pytest.mark.parametrize("kind", [spend, receive, move])
def test_replaces_puts_a_mistyped_amount_right(club, kind):
    entry = entry_in(club.post(kind(57, "2025-03-01")).rows[0].message)
    mended = kind(75, "2025-03-01", replaces=entry)
    assert statuses(club.post(mended)) == ["posted"]
    assert statuses(club.post(mended)) == ["already_posted"]
    assert abs(holds(club, "Current") - 1000) == 75


@pytest.mark.parametrize("kind", [spend, receive, move])
def test_a_reversal_needs_no_member_and_can_be_reversed_itself(club, kind):
    entry = entry_in(given(club, kind(75, "2025-03-01")))
    reversal = entry_in(given(club, reverse(entry, "2025-03-05")))
    assert holds(club, "Current") == 1000
    assert "already" in turned_away(club, reverse(entry, "2025-04-06")).message
    given(club, reverse(reversal, "2025-05-07"))
    assert abs(holds(club, "Current") - 1000) == 75


@pytest.mark.parametrize("kind", [spend, receive, move])
def test_a_closed_year_takes_no_row(club, kind):
    close_year(club.book, 2025, TREASURER)
    assert "closed" in turned_away(club, kind(75, "2025-03-01")).message


@pytest.mark.parametrize("kind", [spend, receive, move])
def test_a_secretary_posts_none(club, kind):
    refused = turned_away(club, kind(75, "2025-03-01"), actor=Actor("sam", Role.SECRETARY))
    assert refused.status == "refused"


def test_identical_rows_of_one_tab_are_each_real(club):
    twice = spend(4, "2025-03-01", "Travel") + "2025-03-01 | 4 | Travel\n"
    assert statuses(club.post(twice)) == ["posted"] * 2
    assert statuses(club.post(twice)) == ["already_posted"] * 2
    assert earned(club, "Travel") == 8


def test_a_negative_amount_is_a_refund(club):
    given(club, spend(100, "2025-03-01", "Equipment"), spend(-30, "2025-04-01", "Equipment"))
    assert (earned(club, "Equipment"), holds(club, "Current")) == (70, 930)


def test_a_tab_of_spending_typed_all_below_zero_is_asked_about(club):
    rows = "".join(f"2025-03-0{n} | -{n}0 | Rent\n" for n in range(1, 6))
    assert set(statuses(club.post(f"# Expenses\nDate | Amount | Category\n{rows}"))) == {"held"}


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        (spend(9, "2025-03-01", "Insurence"), "Did you mean Insurance?"),
        (spend(9, "2025-03-01", "Grants"), "is an income account"),
        (spend(9, "2025-03-01", paid_from="Savngs"), "Did you mean Savings?"),
        (spend(9, "2025-03-01", fund="Rof"), "Did you mean Roof?"),
        (spend(0, "2025-03-01"), "The amount is 0"),
        (spend(9, "2025-03-01", currency="EUR"), "Current is in GBP"),
        (spend(9, "2025-03-01", claimed_by="M77"), "M77"),
        (move(9, "2025-03-01", to="current"), "£9.00 from Current to itself"),
        (move(9, "2025-03-01", to="Roof"), "one is a fund and the other an account"),
        (move(-9, "2025-03-01"), "Change From and To round"),
    ],
)
def test_a_row_that_cannot_be_right_is_refused_and_says_why(club, typed, said):
    assert said in turned_away(club, typed).message


def test_a_transfer_across_currencies_is_refused_with_the_figures(club):
    given(club, row("Accounts", account="Euro", type="Bank", currency="EUR"))
    said = turned_away(club, move(9, "2025-03-01", to="Euro")).message
    assert "£9.00 from Current, which is in GBP, to Euro, which is in EUR" in said


def test_a_transfer_is_neither_a_receipt_nor_a_payment(club):
    given(club, move(300, "2025-03-01"))
    assert figures(club, "receipts-and-payments") == {}
    assert (holds(club, "Current"), holds(club, "Savings")) == (700, 5300)


def test_a_fund_has_its_own_income_spending_and_transfers(club):
    given(
        club,
        receive(500, "2025-02-01", "Grants", fund="Roof"),
        spend(1200, "2025-03-01", "Repairs", fund="roof"),
        spend(80, "2025-04-01", "Repairs"),
        move(100, "2025-05-01", "General", "Roof"),
        row("Donations", member_no="M1", date="2025-06-01", amount=25, fund="Roof"),
    )
    assert earned(club, "Repairs", only={"fund": "Roof"}) == 1200
    assert earned(club, "Repairs", only={"fund": "General"}) == 80
    sheet = figures(club, "balance-sheet")
    assert [amount for name, amount in sheet.items() if "Roof" in name] == [1425]


def test_a_claim_is_an_expense_at_once_and_a_payment_when_it_is_repaid(club):
    given(club, spend(60, "2025-03-01", "Equipment", claimed_by="M1"))
    assert (earned(club, "Equipment"), holds(club, "Current")) == (60, 1000)
    assert figures(club, "receipts-and-payments") == {}
    assert "owed £60.00" in turned_away(club, move(61, "2025-04-01", to="M1")).message
    given(club, move(60, "2025-04-02", to="M1"))
    assert figures(club, "receipts-and-payments") == {"Equipment": 60}
    assert (earned(club, "Equipment"), holds(club, "Current")) == (60, 940)


@pytest.mark.parametrize(
    ("cells", "account", "amount"),
    [
        ({}, "Current", 1020),
        ({"method": "Cash"}, "Cash In Hand", 70),
        ({"method": "Cheque"}, "Cash In Hand", 70),
        ({"method": "Cash", "paid_into": "savings"}, "Savings", 5020),
    ],
)
def test_a_payment_lands_in_the_account_it_names_or_else_its_methods(club, cells, account, amount):
    given(club, pay(20, "2025-03-01", "M1", **cells))
    assert holds(club, account) == amount


def test_an_account_takes_the_methods_that_it_lists(club):
    given(club, row("Accounts", account="SumUp", type="Provider", methods="Card"))
    given(club, pay(20, "2025-03-01", "M1", method="card"))
    assert holds(club, "SumUp") == 20


def test_a_reversed_payment_leaves_the_account_that_it_landed_in(club):
    given(club, pay(20, "2025-03-01", "M1", method="Cash"))
    given(club, reverse("P1", "2025-03-02", member_no="M1"))
    assert (holds(club, "Cash In Hand"), holds(club, "Current")) == (50, 1000)


def test_a_members_payment_typed_as_other_income_too_is_asked_about(club):
    given(club, pay(240, "2025-03-01", "M1"))
    assert statuses(club.post(receive(240, "2025-03-01", "Other income", payer="Ann Archer"))) == [
        "held"
    ]


def test_a_period_has_only_its_own_entries(club):
    given(club, spend(10, "2025-02-28"), spend(20, "2025-03-31"), spend(40, "2025-04-30"))
    assert earned(club, "Rent", "2025-03-31", since=date(2025, 3, 1)) == 20
