"""Posting expenses beside as many payments, and that book's balance sheet beside hledger's."""

import csv
import io
import re
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random

import history
import shop
from beancount import loader
from beancount.core.data import Transaction
from bench import COST_COLUMNS, Bench, show_table, start_book
from measuring import installed, measure

_BOOK, _EXPORT, _JOURNAL = Path("spent.db"), Path("spent.beancount"), Path("spent.journal")
_CATEGORIES = ("Cleaning", "Equipment", "Events", "Insurance", "Rent", "Repairs", "Travel")
_FIRST_DAY = date(history.YEAR, 1, 1)
_ACCOUNTS = (
    ("Account", "Type", "Opening Balance", "Opening Date"),
    [("Current", "Bank", 50_000_000, _FIRST_DAY), ("Petty Cash", "Cash", 5_000_000, _FIRST_DAY)],
)


def run(bench: Bench) -> None:
    count, workbook = bench.members * history.PAYMENTS_PER_MEMBER, Path("bills.xlsx")
    sheets = history.sheets_of(history.generate(bench.members))
    del sheets["Payments"]
    start_book(_BOOK, sheets | {"Accounts": _ACCOUNTS})
    history.write_sheets(_expenses(count, payees=bench.members), workbook)
    spending = bench.command("expenses", "duesbook", "post", workbook, "--db", _BOOK)
    paying = shop.post_payments(bench)
    rows = [
        bench.beside(f"`duesbook post` of {count:,} payments", paying, paying),
        bench.beside(f"`duesbook post` of {count:,} expenses", spending, paying, 1),
    ]
    show_table("Spending", COST_COLUMNS, rows)
    if installed("hledger"):
        _time_balance_sheet(bench)
    else:
        print("hledger is not installed, so the balance sheet has no yardstick.\n")


def _expenses(count: int, payees: int) -> history.Sheets:
    random, rows = Random(1), []
    for number in range(count):
        day = _FIRST_DAY + timedelta(days=number * 300 // count)
        amount, category = Decimal(random.randrange(100, 50_000)) / 100, random.choice(_CATEGORIES)
        payee = f"Supplier {random.randrange(payees)} Ltd"
        account = "Petty Cash" if random.random() < 0.1 else None
        reference = f"INV-{number:06}" if random.random() < 0.8 else None
        rows.append((day, amount, category, payee, account, reference))
    return {"Expenses": (("Date", "Amount", "Category", "Payee", "Paid From", "Reference"), rows)}


def _time_balance_sheet(bench: Bench) -> None:
    _write_journal()
    theirs = measure("hledger", "-f", _JOURNAL, "balancesheet", "--depth", "2")
    report = "report", "balance-sheet", "--as-of", f"{history.YEAR}-12-31", "--format", "csv"
    ours = min(bench.command("balance-sheet", "duesbook", *report, "--db", _BOOK) for _ in range(3))
    rows = [
        bench.beside("`hledger balancesheet`", theirs, theirs),
        bench.beside("`duesbook report balance-sheet`", ours, theirs, 0.25),
    ]
    show_table("The balance sheet of that book", COST_COLUMNS, rows)
    lines = csv.DictReader(io.StringIO(ours.output.removeprefix("\ufeff")))
    funds = sum(Decimal(each["Amount"]) for each in lines if each["Section"] == "Funds")
    [net] = map(Decimal, re.findall(r"Net:\s*\|\|\s*(\S+) GBP", theirs.output))
    bench.missed |= funds != net
    print(f"Net assets are {funds:,} in duesbook, and {net:,} in hledger.\n")


def _write_journal() -> None:
    """hledger reads no beancount file, so it is given the export's transactions in its own form."""
    measure("duesbook", "export", "--year", str(history.YEAR), "-o", _EXPORT, "--db", _BOOK)
    loader.initialize(use_cache=False)
    with _JOURNAL.open("w", encoding="utf-8") as out:
        for entry in loader.load_file(_EXPORT.absolute())[0]:
            if isinstance(entry, Transaction):
                out.write(f"\n{entry.date} * {entry.narration}\n")
                out.writelines(f"  {each.account}  {each.units}\n" for each in entry.postings)
