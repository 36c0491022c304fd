import io
from datetime import date

import pytest
from pypdf import PdfReader

from duesbook_ledger.core.reporting.catalogue import run_report
from duesbook_ledger.core.values.errors import NotAllowedError
from duesbook_workbooks.pdf.sections import write_sections
from sailing_club import (
    BUDGET,
    MEMBERS,
    MOVING_IN,
    REVERSALS,
    SLIPS,
    figures,
    keep_a_crowd,
    keep_a_year,
)

JULY = date(2025, 7, 31)


def report(club, day=JULY):
    return run_report(club.book, "committee", as_of=day)


def attention(club):
    return [row[1] for row in report(club).rows if row[0] == "Needs attention"]


def test_the_committee_sees_the_bank_the_month_the_year_and_who_owes(club):
    assert figures(report(keep_a_year(club))) == [
        "Current | 1265 | - | - | -",
        "Savings | 500 | - | - | -",
        "Total bank and cash | 1765 | - | - | -",
        "Subscriptions | - | 0 | 565 | 700",
        "Fundraising | - | 0 | 150 | 0",
        "Grants | - | 0 | 2000 | 0",
        "Total receipts | - | 0 | 2715 | 700",
        "Rent | - | 0 | 400 | 350",
        "Repairs | - | 0 | 1800 | 0",
        "Boats | - | 250 | 250 | 0",
        "Total payments | - | 250 | 2450 | 350",
        "Net receipts or payments | - | -250 | 265 | 350",
        "Owed by 1 member | 165 | - | - | -",
        "Held in restricted funds | 500 | - | - | -",
    ]
    assert "The year's budget is overspent on Rent." in attention(club)


def test_slips_of_last_month_that_are_reversed_in_this_one_change_no_figure(club):
    before = report(keep_a_year(club)).rows
    club.given(SLIPS)
    club.given(REVERSALS)
    assert report(club).rows == before


def test_the_month_of_a_move_in_shows_only_the_money_that_moved(club):
    club.given(MEMBERS + MOVING_IN + BUDGET)
    assert figures(report(club)) == [
        "Current | 2060 | - | - | -",
        "Total bank and cash | 2060 | - | - | -",
        "Subscriptions | - | 100 | 100 | 700",
        "Total receipts | - | 100 | 100 | 700",
        "Rent | - | 40 | 40 | 350",
        "Total payments | - | 40 | 40 | 350",
        "Net receipts or payments | - | 60 | 60 | 350",
        "Owed by 1 member | 65 | - | - | -",
    ]
    assert "whole only from 1 Jul 2025" in attention(club)[-1]


def test_it_is_one_page_however_many_the_categories_and_names_nobody(club):
    out = io.BytesIO()
    write_sections(report(keep_a_crowd(club), date(2025, 12, 31)), out)
    [page] = PdfReader(out).pages
    text = " ".join(page.extract_text().split())
    assert "Total receipts 100.00 129,985.00" in text
    assert "The book shows Current as overdrawn." in text
    assert "claim to repay (1)" in text and "Reed" not in text


def test_an_empty_book_says_that_it_has_no_bank_balance(club):
    assert "no bank balance" in attention(club)[0]


def test_a_secretary_cannot_run_it(club):
    with pytest.raises(NotAllowedError):
        run_report(club.book, "committee", sees_debits=False)
