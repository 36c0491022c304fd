"""The rows of one journal stand or fall together."""

import pytest

from books.accounts import earned, entry_in, holds, reverse, set_up
from books.rows import given, turned_away
from club import statuses

ACCOUNTS = "# Accounts\nAccount | Type\nAccruals | Liability\nBoats | Asset\nDepreciation | Expense"


@pytest.fixture
def club(club):
    set_up(club).given(ACCOUNTS)
    return club


def journal(*lines, number="J1", day="2025-12-31", more=("", "")):
    rows = (f"{number} | {day} | {each}{more[1]}" for each in lines)
    return "\n".join(
        ("# Journals", f"Journal No | Date | Account | Debit | Credit{more[0]}", *rows)
    )


ACCRUAL = "Utilities | 70 |", "Cleaning | 30 |", "Accruals | | 100"


def test_a_journal_posts_once_in_any_order_of_its_rows(club):
    assert statuses(club.post(journal(*ACCRUAL))) == ["posted"] * 3
    assert statuses(club.post(journal(*reversed(ACCRUAL)), "other.xlsx")) == ["already_posted"] * 3
    assert (earned(club, "Utilities"), earned(club, "Cleaning")) == (70, 30)
    assert (holds(club, "Accruals"), holds(club, "Current")) == (100, 1000)


def test_an_unbalanced_journal_is_refused_with_its_figures(club):
    said = turned_away(club, journal("Utilities | 70 |", "Accruals | | 100")).message
    assert "debits of £70.00 and credits of £100.00, which differ by £30.00" in said


@pytest.mark.parametrize(
    "faulty", ["Utilitees | 70 |", "Utilities | seventy |", "Utilities | 70 | 70"]
)
def test_one_faulty_row_stops_its_journal_and_no_other(club, faulty):
    second = "\nJ2 | 2025-12-31 | Depreciation | 5 |\nJ2 | 2025-12-31 | Boats | | 5"
    result = club.post(journal(faulty, *ACCRUAL[1:]) + second)
    assert statuses(result) == ["refused"] * 3 + ["posted"] * 2
    assert "row 2" in result.rows[1].message


def test_an_edited_journal_is_stopped_until_it_says_what_it_replaces(club):
    entry = entry_in(club.post(journal(*ACCRUAL)).rows[0].message)
    edited = "Utilities | 75 |", "Accruals | | 75"
    assert f"put {entry} in Replaces" in turned_away(club, journal(*edited)).message
    club.given(journal(*edited, more=(" | Replaces", f" | {entry}")))
    assert (earned(club, "Utilities"), earned(club, "Cleaning")) == (75, 0)


def test_the_same_rows_under_a_new_number_are_asked_about(club):
    club.given(journal(*ACCRUAL))
    assert turned_away(club, journal(*ACCRUAL, number="J2")).status == "held"


def test_a_number_starts_again_in_a_new_year(club):
    club.given(journal(*ACCRUAL))
    club.given(journal("Accruals | 100 |", "Utilities | | 100", day="2026-01-01"))
    assert holds(club, "Accruals", "2026-01-01") == 0


def test_a_journal_is_reversed_whole_by_its_number(club):
    club.given(journal(*ACCRUAL))
    given(club, reverse("J1", "2026-01-01"))
    assert (holds(club, "Accruals"), holds(club, "Accruals", "2026-01-01")) == (100, 0)


def test_what_members_owe_is_not_changed_by_hand(club):
    typed = journal("Utilities | 9 |", "Owed by members | | 9")
    assert "nothing can be posted to it by hand" in turned_away(club, typed).message
