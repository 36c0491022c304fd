"""What a visitor to the sample club's console needs: a token, and bank lines to decide."""

from datetime import date

from duesbook_ledger import access
from duesbook_ledger.bank.importing import import_statements
from duesbook_ledger.book import Book
from duesbook_ledger.roles import Actor, Role
from duesbook_workbooks.bank import read_statements

_FILE = "statement.csv"
_LINES = (
    "WHITFIELD T M002,22.00",  # typed in already, so it is linked
    "P NAIR SUBS M003,40.00",  # its number makes it certain
    "H FAROUK ROWING,66.00",  # a name alone is only a suggestion
    "MRS J MARSH FOR ELLIE,132.00",
    "GROSS INTEREST,1.84",
    "THAMES MOORINGS LTD,-180.00",
)


def statement(today: date) -> bytes:
    rows = (f"{today.replace(day=1)},{line}\n" for line in _LINES)
    return "".join(("Date,Description,Amount\n", *rows)).encode()


def prepare_visit(book: Book) -> str:
    admin = Actor("demo", Role.ADMIN)
    statements = read_statements(statement(book.today()), _FILE, book.settings, {})
    import_statements(book, statements, admin, source=_FILE)
    return access.add_user(book, "visitor", Role.ADMIN, admin, days=1)
