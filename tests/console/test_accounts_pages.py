"""The treasurer's pages: categories for bank lines, the dashboard's money, and the statements."""

import html
import io
import re

import pytest

from books.whole_accounts import CHART, SPENDING
from duesbook_ledger.core.values.roles import Role

STATEMENT = b"""Date,Description,Amount
2026-05-01,THAMES MOORINGS,-180.00
2026-05-02,TO SAVINGS,-50.00
2026-05-03,LANDLORD REFUND,30.00
2026-05-04,THAMES MOORINGS EXTRA,-20.00
"""


def hidden(page):
    found = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text)
    return {name: html.unescape(value) for name, value in found}


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page.text)).split())


def line(number, amount):
    return {"Line": str(number), "Date": f"2026-05-0{number}", "Amount": amount}


@pytest.fixture
def treasurer(club, visit):
    """Who has uploaded the statement, and said whose it is."""
    club.given(CHART)
    treasurer = visit(Role.FINANCE)
    asked = treasurer.post("/upload", {"file": (io.BytesIO(STATEMENT), "may.csv")})
    assert "Which account is may.csv of?" in words(asked)
    preview = treasurer.post("/upload", hidden(asked) | {"account": "Current"})
    assert "A statement of Current" in words(preview)
    assert club.report("bank-lines", "Line No") == []
    treasurer.post("/upload", hidden(preview) | {"post": ""})
    return treasurer


def test_a_line_takes_a_category_a_fund_or_another_account(club, treasurer):
    assert "Lines to decide 4" in words(treasurer.get("/"))
    treasurer.post("/bank", line(1, "-180") | {"Category": "Moorings", "Fund": "Boat Fund"})
    treasurer.post("/bank", line(2, "-50") | {"Category": "Savings"})
    assert club.report("entries", "Amount", "From", "To", "Fund")[-2:] == [
        "180 | Current | Moorings | Boat Fund",
        "50 | Current | Savings | ",
    ]
    assert "Lines to decide 2" in words(treasurer.get("/"))


def test_rent_chosen_as_a_refund_of_spending_is_not_the_income_from_leases(club, treasurer):
    refunds = re.search(r'label="Refund of spending">(.*?)</optgroup>', treasurer.get("/bank").text)
    [rent] = re.findall(r'value="(Rent[^"]*)"', refunds[1])
    treasurer.post("/bank", line(3, "30") | {"Category": rent})
    assert "Expenditure | Rent | -30" in club.report(
        "income-and-expenditure", "Section", "Category", "Amount"
    )


def test_a_split_must_add_up_and_one_part_may_have_the_rest(club, treasurer):
    def split(*shares):
        parts = {"part": ["Moorings", "Repairs", ""], "share": [*shares, ""]}
        return treasurer.post("/bank", line(1, "-180") | parts)

    assert 'value="100"' in split("100", "70").text
    assert "Refused" in words(split("1,50", ""))
    split("100", "")
    assert club.report("entries", "Amount", "To")[-2:] == ["100 | Moorings", "80 | Repairs"]


def test_a_rule_for_a_category_is_shown_first_then_listed_and_stopped(club, treasurer):
    asked = line(1, "-180") | {"Category": "Moorings", "Always": "thames moorings"}
    shown = treasurer.post("/bank", asked)
    assert "would put lines that have these words to Moorings" in words(shown)
    treasurer.post("/bank", asked | {"seen": "yes"})
    assert "K1 thames moorings money out is Moorings" in words(treasurer.get("/bank/rules"))
    assert "there is no rule" in words(treasurer.post("/bank/rules", {"number": "K1"}))


def test_the_dashboard_has_each_account_and_the_budget_or_says_that_there_is_none(club, visit):
    assert "The book has no bank balance" in words(visit(Role.FINANCE).get("/"))
    club.given(CHART)
    club.given(SPENDING)
    said = words(visit(Role.AUDITOR).get("/"))
    assert "Current £3,676.53 Savings £100.00" in said
    assert "Spending £1,195.65 of £2,000.00 (59%)" in said


@pytest.mark.parametrize(
    "address",
    [
        "income-and-expenditure",
        "income-and-expenditure?since=2026-02-01&fund=General",
        "receipts-and-payments",
        "balance-sheet",
        "bank-reconciliation",
    ],
)
def test_every_figure_leads_to_a_page_that_shows_it(club, treasurer, address):
    club.given(SPENDING)
    page = treasurer.get(f"/reports/{address}")
    links = re.findall(r'class="figure"><a href="/console([^"]+)">([^<]+)</a>', page.text)
    assert links
    for link, figure in links:
        entries = treasurer.get(html.unescape(link))
        assert entries.status_code == 200, link
        assert figure == "0.00" or figure.lstrip("-") in entries.text, link


def test_a_statement_has_headings_subtotals_and_its_result(club, treasurer):
    club.given(SPENDING)
    said = words(treasurer.get("/reports/income-and-expenditure"))
    assert re.search(r"Expenditure Repairs 642.28 .* Total expenditure 1,195.65 .* Surplus", said)


def test_the_annual_accounts_download_for_all_but_a_secretary(club, treasurer, visit):
    club.given(SPENDING)
    assert treasurer.get("/annual-accounts?year=2025&form=pdf").data.startswith(b"%PDF")
    assert visit(Role.AUDITOR).get("/annual-accounts?year=2025&form=xlsx").data.startswith(b"PK")
    assert visit(Role.SECRETARY).get("/annual-accounts?year=2025").status_code == 403
