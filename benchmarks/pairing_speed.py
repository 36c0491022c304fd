"""How the time to pair a statement with typed expenses grows, in either order."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import partial
from random import Random

from bank_year import TREASURER
from bank_year_lines import SURNAMES
from bench import Bench, show_table

from duesbook_ledger.core.posting.post import post
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.storage.loading import load_all
from duesbook_ledger.core.values.chart_records import AccountType
from duesbook_ledger.core.values.records import BankLine, LineState
from duesbook_ledger.core.values.rows import Submission
from duesbook_ledger.core.values.settings import Settings
from duesbook_ledger.core.values.statements import Statement, StatementLine
from duesbook_ledger.modules.accounts.rows import AccountRow, ExpenseRow
from duesbook_ledger.modules.banking.importing import import_statements

_FIRST_DAY, _NOW = date(2025, 1, 1), datetime(2026, 1, 15, tzinfo=UTC)
_TIMES, _MAX_RATIO = 5, 7.5
_TRADES = ("Plumbing", "Catering", "Coaches", "Printers", "Sports", "Timber", "Glazing")
_SHARE_EQUAL = {"varied": 0.0, "equal": 0.9}


def run(bench: Bench) -> None:
    count, rows = bench.members // 2, []
    for amounts in _SHARE_EQUAL:
        for last, label in (("statement", "the statement"), ("expenses", "the expenses")):
            small, _ = _seconds(bench, f"{last}-{amounts}-small", count // _TIMES, amounts, last)
            large, left = _seconds(bench, f"{last}-{amounts}", count, amounts, last)
            figures = f"{small:.2f}", f"{large:.2f}", f"{large / small:.2f}", f"{left:,}"
            job = f"{label} second, {amounts} amounts"
            rows.append([job, *figures, bench.at_most(_MAX_RATIO, large / small)])
    sizes = f"CPU s, {count // _TIMES:,} of each", f"{count:,}"
    show_table(
        "Pairing a statement with expenses", ("Job", *sizes, "Ratio", "Lines left", "Target"), rows
    )


def _seconds(bench: Bench, name: str, count: int, amounts: str, last: str) -> tuple[float, int]:
    """Of whichever comes `last`. With them, how many lines are left to a person."""
    expenses, lines = _year(count, _SHARE_EQUAL[amounts])
    opening = {"opening_balance": Decimal(0), "opening_date": _FIRST_DAY}
    bank = AccountRow(tab="Accounts", number=2, account="Current", type=AccountType.BANK, **opening)
    with Book.create(f"{name}.db", Settings(), lambda: _NOW) as book:
        post(book, Submission(None, [bank]), TREASURER)
        statements = [Statement("csv", None, lines)]
        jobs = {
            "statement": partial(import_statements, book, statements, TREASURER, source="b.csv"),
            "expenses": partial(post, book, Submission("bills.xlsx", expenses), TREASURER),
        }
        timed = jobs.pop(last)
        jobs.popitem()[1]()
        seconds = bench.call(name, timed)
        with book.reading() as connection:
            left = sum(each.state != LineState.MATCHED for each in load_all(connection, BankLine))
    return seconds, left


def _year(count: int, share_equal: float) -> tuple[list[ExpenseRow], list[StatementLine]]:
    """A larger book is busier, and no longer. A third of the lines name nobody."""
    random, expenses, lines = Random(1), [], []
    payees = [f"{name} {trade}" for name in SURNAMES.split() for trade in _TRADES]
    for number in range(count):
        day, payee = _FIRST_DAY + timedelta(days=number * 360 // count), random.choice(payees)
        pence = 2500 if random.random() < share_equal else random.randrange(100, 50_000)
        about = {"day": day, "amount": Decimal(pence) / 100, "category": "Repairs", "payee": payee}
        expenses.append(ExpenseRow(tab="Expenses", number=number + 2, **about))
        text = f"CARD PAYMENT {payee.upper() * (random.random() > 1 / 3)}"
        cleared = day + timedelta(days=random.randint(0, 3))
        lines.append(StatementLine(cleared, -expenses[-1].amount, "GBP", text))
    return expenses, sorted(lines, key=lambda each: each.day)
