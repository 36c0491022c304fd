"""The statement report as pages to send out: one statement for each household."""

from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from typing import Any, BinaryIO

from duesbook_ledger.core.reporting.catalogue import view_of
from duesbook_ledger.core.reporting.reports import statement
from duesbook_ledger.core.reporting.table import ReportTable
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.values.errors import DuesbookError, NotFoundError
from duesbook_ledger.core.values.money import decimal_places
from duesbook_ledger.core.values.text import spoken_date
from duesbook_workbooks.pdf.pages import HEADLINE, NOTE, Column, Pages

_FIGURES = ("Charged", "Credited", "Balance")
_COLUMNS = (
    Column("Date", 65),
    Column("Details", 220),
    *(Column(title, 70, is_money=True) for title in _FIGURES),
)


def require_statement(report_name: str, only: Mapping[str, str | None]) -> None:
    if report_name != statement.REPORT.name:
        raise DuesbookError(f"The {report_name} report has no PDF. Choose another format.")
    for what, text in only.items():
        if text is not None:
            raise DuesbookError(f"A statement has no {what} to choose. Leave that out.")


def write_statements(
    book: Book, out: BinaryIO, *, as_of: date | None = None, member_no: str | None = None
) -> list[str]:
    """For one member's household, or for all that have a line. Gives what the font lacked."""
    with book.reading() as connection:
        view = view_of(book, connection, as_of, member_no, household=True)
        payers, lines = statement.payers(view), statement.REPORT.records(view)
    households = _by_payer(lines)
    if member_no is not None and not households:
        households = {payer_no: [] for payer_no in payers}
    if not households:
        raise NotFoundError(
            f"Nothing had been charged or paid by {spoken_date(view.as_of)}, so there are no "
            "statements. Choose a later date."
        )
    return _write(book, out, view.as_of, households, payers)


def write_shown_statements(book: Book, table: ReportTable, out: BinaryIO) -> list[str]:
    """The lines of a statement report that has been run, and no others."""
    titles = [column.title for column in table.columns]
    households = _by_payer(dict(zip(titles, row, strict=True)) for row in table.rows)
    if not households:
        raise NotFoundError("There is no statement to download. Change the search or the date.")
    with book.reading() as connection:
        payers = statement.payers(view_of(book, connection, table.as_of, None))
    return _write(book, out, table.as_of, households, payers)


def _by_payer(lines: Iterable[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    return {no: list(own) for no, own in groupby(lines, itemgetter("Payer No"))}


def _write(
    book: Book,
    out: BinaryIO,
    as_of: date,
    households: Mapping[str, list[dict[str, Any]]],
    payers: Mapping[str, str],
) -> list[str]:
    pages = Pages(out, book.settings.name, "Statements")
    for payer_no, own in households.items():
        pages.begin("Statement", payer_no)
        pages.say(payers[payer_no], HEADLINE, space_above=14)
        pages.say(f"Member No {payer_no}, as of {spoken_date(as_of)}", NOTE, space_above=2)
        if not own:
            pages.say("Nothing has been charged or paid.", space_above=16)
        for currency, account in groupby(own, itemgetter("Currency")):
            _account(pages, list(account), currency)
    return pages.finish()


def _account(pages: Pages, lines: list[dict[str, Any]], currency: str) -> None:
    pages.table([c._replace(title=f"{c.title} {currency}") if c.is_money else c for c in _COLUMNS])
    for line in lines:
        details = line["Details"]
        if line["Member No"] != line["Payer No"]:
            details = f"{line['Name']} ({line['Member No']}): {details}"
        if line["Reference"]:
            details += f", reference {line['Reference']}"
        figures = (_figure(line[title], currency) for title in _FIGURES)
        pages.row([spoken_date(line["Date"]), details, *figures])
    pages.say(statement.standing(lines[-1]["Balance"], currency), HEADLINE, space_above=10)


def _figure(amount: Decimal | None, currency: str) -> str:
    return "" if amount is None else f"{amount:z,.{decimal_places(currency)}f}"
