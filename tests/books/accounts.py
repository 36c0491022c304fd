"""A club that keeps its whole accounts, in the words of a test."""

from datetime import date
from decimal import Decimal

from books.banking import billed
from books.rows import row
from duesbook_ledger.core.reporting.catalogue import run_report

CHART = """
    # Accounts
    Account      | Type | Opening Balance | Opening Date
    Current      | Bank | 1000            | 2025-01-01
    Savings      | Bank | 5000            | 2025-01-01
    Cash In Hand | Cash | 50              | 2025-01-01
    # Funds
    Fund | Restricted | Opening Balance
    Roof | yes        | 2000
"""


def set_up(club):
    billed(club).given(CHART)
    return club


def spend(amount, day, category="Rent", **cells):
    return row("Expenses", date=day, amount=amount, category=category, **cells)


def receive(amount, day, category="Hall hire", **cells):
    return row("Other Income", date=day, amount=amount, category=category, **cells)


def move(amount, day, source="Current", to="Savings", **cells):
    return row("Transfers", date=day, amount=amount, **{"from": source, "to": to}, **cells)


def reverse(entry, day, **cells):
    return row("Corrections", date=day, action="Reverse", payment=entry, reason="A slip", **cells)


def entry_in(message):
    """`E12`, from what the book said of a row."""
    return message.split("Entry ")[1].split(":")[0]


def figures(club, report, day="2025-12-31", **options):
    """The amounts of one of the three statements that are not nothing, by their names."""
    table = run_report(club.book, report, as_of=date.fromisoformat(day), **options)
    titles = [column.title for column in table.columns]
    name, amount = (
        titles.index("Category" if "Category" in titles else "Account"),
        titles.index("Amount"),
    )
    return {each[name]: each[amount] for each in table.rows if each[amount]}


def holds(club, account, day="2025-12-31"):
    return figures(club, "balance-sheet", day).get(account, Decimal(0))


def earned(club, category, day="2025-12-31", **options):
    return figures(club, "income-and-expenditure", day, **options).get(category, Decimal(0))


def reconciled(club, day="2025-12-31"):
    columns = "Statement Balance", "Uncleared In", "Uncleared Out", "Book Balance", "Difference"
    return club.report("bank-reconciliation", "Account", *columns, as_of=day)
