"""Importing and deciding bank lines, in the words of a test."""

from datetime import date
from decimal import Decimal

from club import TREASURER
from duesbook_ledger.core.posting.post import post_and_follow_up
from duesbook_ledger.core.reporting.catalogue import view_of
from duesbook_ledger.core.values.rows import Submission
from duesbook_ledger.core.values.statements import Statement, StatementLine
from duesbook_ledger.modules.banking.importing import import_statements
from duesbook_ledger.modules.banking.rows import BankDecisionRow
from duesbook_ledger.modules.banking.suggestions import doubtful_lines
from duesbook_workbooks.bank import answers, read_statements

MEMBERS = """
    # Rates
    Membership Type | Year | Annual Fee
    Adult           | 2025 | 240
    Junior          | 2025 | 120
    # Members
    Member No | Name       | Membership Type
    M1        | Ann Archer | Adult
    M2        | Bob Baker  | Adult
    M3        | Eve Baker  | Junior
    1001      | Kate Singh | Adult
    1002      | Tom Singh  | Adult
"""


def billed(club):
    club.given(MEMBERS)
    club.renew(2025)
    return club


def line(text, amount=10, day="2025-04-03", **more):
    return StatementLine(date.fromisoformat(day), Decimal(amount), "GBP", text, **more)


def bank(club, *lines, layout="csv", actor=TREASURER, discrepancy=None, **options):
    statement = Statement(layout, None, lines, discrepancy)
    return import_statements(club.book, [statement], actor, source="bank.csv", **options)


def bank_file(club, content, name="bank.csv", **options):
    found = read_statements(content, name, club.book.settings, answers.checked(()))
    return import_statements(club.book, found, TREASURER, source=name, **options)


def states(result):
    return [each.line.state + " again" * each.repeat for each in result.lines]


def decide(book, rows, actor=TREASURER, source=None):
    return post_and_follow_up(book, Submission(source, rows), actor).rows


def settle(club, result, at=0, *, actor=TREASURER, source=None, **cells):
    found = result.lines[at].line
    row = BankDecisionRow(
        tab="Bank Lines", number=2, line=found.id, day=found.day, amount=found.amount, **cells
    )
    return decide(club.book, [row], actor, source)[0]


def paid(club):
    return club.report("payments", "Member No", "Amount")


def standing(club):
    """The payments that have not been reversed."""
    rows = club.report("payments", "Status", "Member No", "Amount")
    return [row.partition(" | ")[2] for row in rows if not row.startswith("reversed")]


def balance(club, account, day=None):
    """Debit less credit."""
    rows = club.report("trial-balance", "Account", "Debit", "Credit", as_of=day)
    cells = (row.split(" | ") for row in rows if account.lower() in row.lower())
    return sum(Decimal(debit or 0) - Decimal(credit or 0) for _, debit, credit in cells)


def suggested(club):
    with club.book.reading() as connection:
        found = doubtful_lines(view_of(club.book, connection, None, None))
    return [[f"{each.column} {each.value}" for each in ranked] for _, ranked in found]
