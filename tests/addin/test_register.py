"""The Members tab and Renew Year, from the ribbon."""

from datetime import date

import pytest

from addin.desktop import desktop  # noqa: F401
from duesbook_ledger.core.reporting.lists import book_lists
from duesbook_ledger.core.values.roles import Role
from duesbook_workbooks.writing.template import write_template


@pytest.fixture
def open_with(rowers, excel, service, tmp_path):
    def open_(*members):
        path = tmp_path / "entries.xlsx"
        write_template(rowers.book.settings, book_lists(rowers.book), path, {"Members": members})
        excel.open(path)
        excel.click("connect", service.address, service.tokens[Role.SECRETARY])

    return open_


def test_numbers_that_the_book_gives_are_written_back_by_post_and_not_by_check(excel, open_with):
    open_with(
        {"Name": "Ines Varga", "Email": "i@example.org"}, {"Name": "Ada Okafor", "Notes": "Cox"}
    )
    excel.click("check")
    assert not any(excel.column("Members", "Member No"))
    excel.click("post")
    assert excel.column("Members", "Member No") == ["M3", "M1"]
    assert "Nothing new was posted." in excel.click("post")[-1][1]


def test_renew_year_stops_for_a_left_date_that_is_not_posted(excel, open_with, rowers):
    open_with({"Member No": "M1", "Name": "Ada Okafor", "Left": date(2025, 12, 1)})
    kind, text = excel.click("renew_year", "2026")[-1]
    assert kind == "warn" and "Members row 2: Left set to 1 Dec 2025." in text
    assert rowers.report("balances", "Year") == ["2025", "2025"]
    excel.click("post")
    text = excel.click("renew_year", "2026", False)[-1][1]
    assert "M2 " in text and "Ada" not in text


def test_a_long_list_of_bills_goes_on_a_tab_that_is_never_posted(excel, open_with, rowers):
    kind = rowers.report("members", "Membership Type")[0]
    open_with(
        *({"Member No": f"N{n}", "Name": f"Rower {n}", "Membership Type": kind} for n in range(30))
    )
    excel.click("post")
    for _ in range(2):
        assert "Renewal Preview lists them all" in excel.click("renew_year", "2026", False)[-1][1]
    lines = excel.book.sheets["Renewal Preview"].used_range.value
    assert sum(" due." in line for line in lines) == 32
    assert "Rows: 30 read = 30 already posted" in excel.click("post")[-1][1]
