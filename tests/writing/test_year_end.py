import shutil
import subprocess

import openpyxl
import pytest

from duesbook_ledger.errors import DuesbookError
from duesbook_ledger.verification import verify
from duesbook_workbooks.files import read_file
from duesbook_workbooks.reading import read_tabs
from duesbook_workbooks.writing import listing
from duesbook_workbooks.writing.report_sheet import ReportSheet
from duesbook_workbooks.writing.year_end import write_year_end


@pytest.fixture
def club(new_club):
    club = new_club(first_month=4)
    club.given("""
        # Rates
        Membership Type | Year | Annual Fee | Currency
        Full            | 2010 | 1000
        Full            | 2011 | 1100
        Abroad          | 2011 | 90         | EUR
        # Members
        Member No | Name | Membership Type
        1         | Ada  | Full
        2         | Ben  | Abroad
        3         | Cleo | Full
        # Subscriptions
        Member No | Year
        1         | 2010
        1         | 2011
        2         | 2011
        # Payments
        Member No | Date       | Amount | Currency
        1         | 2011-03-31 | 800
        1         | 2011-04-01 | 1200
        2         | 2011-05-01 | 100    | EUR
        3         | 2011-06-01 | 50
        # Corrections
        Action  | Member No | Date       | Reason  | Amount | Payment
        Refund  | 3         | 2011-07-01 | Left    | 20
        Reverse | 3         | 2011-08-01 | Bounced |        | P4
    """)
    return club


@pytest.fixture
def path(tmp_path):
    return tmp_path / "year-end.xlsx"


def values(path):
    return {tab.title: list(tab.values) for tab in openpyxl.load_workbook(path, data_only=True)}


def summary(club, year, path):
    write_year_end(club.book, year, path)
    rows = values(path)["Summary"]
    return {row[0]: [cell for cell in row[1:] if cell is not None] for row in rows}


def test_a_year_end_still_shows_arrears_that_were_paid_the_next_day(club, path):
    figures = summary(club, 2010, path)
    assert figures["Received in 2010/11"] == [800]
    assert figures["Outstanding for 2010/11"] == [200]


def test_each_currency_has_its_own_column(club, path):
    figures = summary(club, 2011, path)
    assert figures["Balances"] == ["GBP", "EUR"]
    assert figures["Subscriptions due for 2011/12"] == [1100, 90]
    assert figures["Outstanding for 2011/12"] == [100, 0]
    assert figures["Outstanding on other charges"] == [20, 0]
    assert figures["Received in 2011/12"] == [1250, 100]
    assert figures["Received in earlier years"] == [800, 0]
    assert figures["Allocated, all years"] == [2000, 90]
    assert figures["Held as members' credit"] == [0, 10]


def test_a_year_before_anything_happened_is_all_zeros(club, path):
    assert summary(club, 2005, path)["Received in 2005/06"] == [0]
    assert values(path)["Payments"][4][0] == "Nothing to report."


def test_a_post_that_lands_meanwhile_is_in_neither_the_figures_nor_the_tip(club, path, monkeypatch):
    before, fill = verify(club.book), ReportSheet.fill

    def fill_then_post(sheet, rows):
        fill(sheet, rows)
        club.post("# Payments\nMember No | Date | Amount\n1 | 2011-09-01 | 7")

    monkeypatch.setattr(ReportSheet, "fill", fill_then_post)
    figures = summary(club, 2011, path)

    assert verify(club.book).events == before.events + 1
    assert figures["Received in 2011/12"] == [1250, 100]
    assert (figures["Events in the book"], figures["Chain tip"]) == ([before.events], [before.tip])


def test_a_year_end_is_never_read_as_input(club, path):
    write_year_end(club.book, 2011, path)
    with pytest.raises(DuesbookError, match="made by duesbook"):
        read_tabs(read_file(path), club.book.settings, source=path.name)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_every_formula_recalculates_to_its_saved_value(club, tmp_path, monkeypatch):
    monkeypatch.setattr(listing, "ROWS_PER_TAB", 3)
    saved = {}
    for year in (2005, 2011):
        path = tmp_path / f"{year}.xlsx"
        write_year_end(club.book, year, path)
        saved[path] = values(path)
        openpyxl.load_workbook(path).save(path)  # which drops the saved values
        assert values(path) != saved[path]

    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["--headless", "--convert-to", "xlsx", "--outdir", tmp_path / "again", *saved]
    subprocess.run([shutil.which("soffice"), profile, *convert], check=True, timeout=300)
    assert {path: values(tmp_path / "again" / path.name) for path in saved} == saved
