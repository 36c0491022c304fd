"""The annual accounts as plain values, for a PDF or a workbook to show."""

from collections.abc import Sequence
from typing import NamedTuple

from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.table import ReportTable
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.values.errors import NotFoundError
from duesbook_ledger.core.values.text import spoken_date
from duesbook_ledger.modules.accounts.annual import notes, tables
from duesbook_ledger.modules.accounts.annual.year import Year
from duesbook_ledger.modules.accounts.queries.statements import has_begun

# Each part that a signer plays, and what their signature says.
SIGNERS = {
    "Treasurer": "Prepared from the books and records.",
    "Chair": "Approved by the committee, and signed on its behalf.",
    "Independent examiner": "These are the accounts to which my report refers.",
}


class Statement(NamedTuple):
    table: ReportTable
    about: str


class AnnualAccounts(NamedTuple):
    book_name: str
    title: str
    year: str
    period: str
    cautions: Sequence[str]
    statements: Sequence[Statement]
    notes: Sequence[tuple[str, str]]


def annual_accounts(book: Book, year: int, *, most_fund_columns: int) -> AnnualAccounts:
    """A year that has not ended is shown up to today."""
    years = book.settings.years
    label, last = years.label(year), min(years.end(year), book.today())
    if last < years.start(year):
        raise NotFoundError(
            f"{label} has not begun, so it has no accounts. Choose an earlier year."
        )
    with book.reading() as connection:
        view = View(connection, book.settings, last)
        if not has_begun(view, last):
            raise NotFoundError(
                f"The book has nothing dated by {spoken_date(last)}, so {label} has no accounts. "
                "Post its entries, or choose a later year."
            )
        own = Year(view)
        period = f"{spoken_date(view.year_start)} to {spoken_date(last)}"
        if own.moved_in:
            period += f", with opening balances at {spoken_date(own.moved_in)}"
        return AnnualAccounts(
            book.settings.name,
            "Draft annual accounts" if notes.is_draft(own) else "Annual accounts",
            label,
            period,
            list(notes.cautions(own)),
            _statements(own, most_fund_columns),
            list(notes.notes(own)),
        )


def _statements(year: Year, most_fund_columns: int) -> list[Statement]:
    by_fund = len(tables.restricted_in_use(year)) <= most_fund_columns
    on_the_day = spoken_date(year.view.as_of)
    earned = "What was earned and incurred, whether or not it had been paid."
    if year.moved_in:
        earned += " Dues billed before the opening balances are not in it: see the notes."
    found = [
        Statement(
            tables.receipts_and_payments(year, by_fund=by_fund),
            "The money that came in and went out.",
        ),
        Statement(tables.income_and_expenditure(year), earned),
        Statement(tables.balance_sheet(year), f"The balance sheet at {on_the_day}."),
        Statement(tables.funds(year), "Each fund's share of the net assets."),
        Statement(
            tables.reconciliation(year), f"The cash funds at {on_the_day}, against the bank."
        ),
    ]
    if not by_fund:
        found.insert(1, Statement(tables.restricted_cash(year), "The restricted column, by fund."))
    if (items := tables.uncleared(year)).rows:
        about = f"Where the book and the statement differed in timing at {on_the_day}."
        found.append(Statement(items, about))
    return found
