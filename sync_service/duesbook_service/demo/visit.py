"""What a visitor to the sample club's console needs: a token, and bank lines to decide."""

from datetime import date
from decimal import Decimal

from duesbook_ledger.core.administration import access
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.values.roles import Actor, Role
from duesbook_ledger.modules.banking.importing import import_statements
from duesbook_service.demo.sample import Sample
from duesbook_workbooks.bank import read_statements

_FILE = "statement.csv"


def statement(sample: Sample, today: date) -> bytes:
    lines = sorted(sample.banked(today), key=lambda line: line[0])
    for text, amount in (line.split(",") for line in sample.bank_lines):
        lines.append((today.replace(day=1), text, Decimal(amount)))
    balance = sample.opening_balance
    rows = ["Date,Description,Amount" + ("" if balance is None else ",Balance")]
    for day, words, moved in lines:
        balance = None if balance is None else balance + moved
        rows.append(f"{day},{words},{moved:.2f}" + ("" if balance is None else f",{balance:.2f}"))
    return "".join(f"{row}\n" for row in rows).encode()


def prepare_visit(book: Book, sample: Sample) -> str:
    admin = Actor("demo", Role.ADMIN)
    statements = read_statements(statement(sample, book.today()), _FILE, book.settings, {})
    import_statements(book, statements, admin, source=_FILE)
    return access.add_user(book, "visitor", Role.ADMIN, admin, days=1)
