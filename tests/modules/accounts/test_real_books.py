"""Four years of the books that South Side Hackerspace Chicago, a members' workshop, publishes."""

import csv
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest
from click.testing import CliRunner

from duesbook_service.cli import duesbook

DATA = Path(__file__).parents[4] / "shared" / "data" / "hackerspace"
TYPED = ("post", DATA / "expenses.csv"), ("post", DATA / "other income.csv")
STATEMENT = (("bank", DATA / "statement.csv"),)
IN_THE_BANK = {2021: "15914.38", 2022: "18912.82", 2023: "19678.10", 2024: "27691.74"}

pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="needs ../shared/data/hackerspace")


@pytest.mark.parametrize("steps", [TYPED + STATEMENT, STATEMENT + TYPED], ids=["typed", "bank"])
def test_the_books_and_their_statement_give_every_figure_whichever_is_first(new_location, steps):
    location = new_location()

    def run(*arguments):
        ran = CliRunner().invoke(duesbook, [*map(str, arguments), "--db", location])
        assert ran.exit_code == 0 or arguments == steps[0] == STATEMENT[0], ran.output
        return ran.stdout

    def report(name, year):
        text = run("report", name, "--as-of", f"{year + 1}-07-31", "--format", "csv")
        return list(csv.DictReader(text.lstrip("\ufeff").splitlines()))

    run("init", "--currency", "USD", "--locale", "en_US", "--first-month", "August")
    for step in ("post", DATA / "accounts.csv"), *steps:
        run(*step)

    with (DATA / "expected.csv").open() as file:
        expected = {
            (e["Year"], e["Type"] == "Income", e["Category"]): Decimal(e["Amount"])
            for e in csv.DictReader(file)
        }
    for name in "receipts-and-payments", "income-and-expenditure":
        found = Counter()
        for year in IN_THE_BANK:
            for each in report(name, year):
                is_income = each["Section"] in ("Receipts", "Income")
                found[str(year), is_income, each["Category"]] += Decimal(each["Amount"] or 0)
        assert +found == +Counter(expected), name
        assert -found == -Counter(expected), name
    for year, amount in IN_THE_BANK.items():
        [row] = report("bank-reconciliation", year)
        assert row["Statement Balance"] == row["Book Balance"] == amount
        assert (row["Difference"], row["Undecided Lines"]) == ("0.00", "0")
    assert "sound" in run("verify")
