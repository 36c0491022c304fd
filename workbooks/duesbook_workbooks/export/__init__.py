"""The journal in the forms that an accountant's own software reads."""

from collections.abc import Sequence
from typing import BinaryIO, Literal

from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.values.errors import DuesbookError
from duesbook_workbooks.export.beancount_file import write_beancount
from duesbook_workbooks.export.general_journal import write_general_journal
from duesbook_workbooks.export.period import period

Format = Literal["csv", "beancount"]


def write_export(
    book: Book,
    form: Format,
    out: BinaryIO,
    *,
    year: int | None = None,
    codes: Sequence[str] = (),
    sees_debits: bool = True,
) -> None:
    """One year's entries, or all. Each of `codes` is like `1200=090`: our code, then theirs."""
    if form != "csv" and codes:
        raise DuesbookError("A beancount file has no account codes. Leave them out.")
    with book.reading() as connection:
        first_day, view = period(connection, book.settings, year, sees_debits=sees_debits)
        if form == "csv":
            write_general_journal(first_day, view, codes, out)
        else:
            write_beancount(first_day, view, out)
