"""A row's answers, the name beside it, and what it said if it is stopped."""

from datetime import date

import pytest

from duesbook_ledger.core.posting.rulebook import rulebook
from duesbook_ledger.core.sheets.catalogue import SHEETS
from duesbook_ledger.core.values.settings import Settings
from duesbook_workbooks.cells import Broken, Tab
from duesbook_workbooks.reading import read_tabs


def grid(*lines, year=2025):
    rows = [[cell or None for cell in line.split("|")] for line in lines]
    return read_tabs([Tab("Subs", rows, grid_year=year)], Settings(), source=None)


def test_the_sheets_that_take_answers_are_those_whose_rows_are_known_by_content():
    """A journal is known by its number, and gives its own answers."""
    assert {
        e.row_type for e in SHEETS if e.moves_money and e.name not in ("Journals", "Cash Book")
    } == {kind for kind, rule in rulebook().events.items() if rule.by_content}


def test_same_as_and_replaces_are_read(read):
    lines = ["Member No|Date|Amount|Same As|Replaces", "M1|3/4/25|5|P12|", "M1|3/4/25|6||P13"]
    rows = read(Payments=lines).rows
    assert [(row.same_as, row.replaces) for row in rows] == [("P12", None), (None, "P13")]


def test_an_answer_on_a_sheet_that_moves_nothing_is_refused(read, outcomes):
    found = read(Members=["Member No|Name|Same As", "M1|Ada|M2", "M2|Ben|"])
    assert outcomes(found, "name") == ["answer_unused", "Ben"]


def test_an_answer_in_a_grid_is_for_one_amount(outcomes):
    found = grid("Member No|Apr|May|Same As", "M1|5|5|may: P1", "M2||5|P2", "M3|5|5|P3")
    assert outcomes(found, "same_as") == [None, "P1", "P2", *["answer_for_which"] * 2]


@pytest.mark.parametrize(
    ("headers", "cells", "name"),
    [
        ("Name", ["Ada  Okafor"], "Ada Okafor"),
        ("Member", ["Ada Okafor"], "Ada Okafor"),
        ("Surname|First Name", ["Okafor", "Ada"], "Ada Okafor"),
        ("Full Name|Surname", ["Ada Okafor", "Okafor"], "Ada Okafor"),
        ("Surname", ["Okafor"], "Okafor"),
        ("Name", [Broken("#N/A")], None),
        ("Name", ["-"], None),
        ("Name", ["Ada\x07"], "Ada"),
        ("Name and Owing", ["Ada Okafor owes £5"], None),
    ],
)
def test_the_name_beside_a_member_no_is_read_and_never_refuses_a_row(read, headers, cells, name):
    [row] = read(Jan=[f"Member No|Date|Amount|{headers}", ["M1", "3/4/25", "5", *cells]]).rows
    assert (row.sheet, row.name_beside) == ("Payments", name)


def test_a_name_is_read_on_subscriptions_opening_balances_and_grids(read):
    rows = read(
        Subscriptions=["Member No|Name|Year", "M1|Ada|2025"],
        Opening_Balances=["Member No|Name|Date|Owing", "M1|Ada|3/4/25|5"],
    ).rows
    rows += grid("Member No|Surname|Apr|May", "M1|Ada|5|").rows
    assert [row.name_beside for row in rows] == ["Ada"] * 3


def test_a_stopped_row_keeps_what_it_said(read):
    [row] = read(Payments=["Member No|Date|Amount|Ref|Method|Confirm", "|3/4/25|ten|77||"]).rows
    assert row.cells == {"day": date(2025, 4, 3), "amount": "ten", "reference": "77"}
    assert row.bad_fields == {"member_no", "amount"}


def test_a_shifted_row_keeps_the_cells_before_the_shift(read_csv):
    [row] = read_csv("Member No,Date,Amount\nM1,3/4/25,1,200.00\n").rows
    assert row.cells == {"member_no": "M1", "day": date(2025, 4, 3), "amount": "1"}
    assert row.bad_fields == {"amount"}


def test_a_grid_with_no_year_has_no_dates_yet():
    [row] = grid("Member No|Apr|May", "M1|5|", year=None).rows
    assert (row.cells, row.bad_fields) == ({"member_no": "M1", "amount": 5}, {"day", "for_year"})
