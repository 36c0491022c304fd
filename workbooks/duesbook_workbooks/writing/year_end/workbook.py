"""Putting the year-end workbook together from its parts, all from one snapshot of the book."""

from dataclasses import replace
from functools import partial

import sqlalchemy as sa

from duesbook_ledger.core.journal.book_chart import ACCOUNTS
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.modules import modules_active_by
from duesbook_ledger.core.reporting.tip import chain_tip
from duesbook_ledger.core.reporting.year_end.contents import Contents, contents_of
from duesbook_ledger.core.reporting.year_end.declaring import SUMMARY, Section
from duesbook_ledger.core.storage.appending import last_numbers
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.storage.chart_tables import load_chart
from duesbook_ledger.core.storage.loading import load_all
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.chart_records import AccountVersion
from duesbook_ledger.core.values.errors import DuesbookError
from duesbook_ledger.core.values.records import PeriodClose
from duesbook_ledger.core.values.text import spoken_date
from duesbook_workbooks.writing.canvas import Canvas, Out, new_workbook
from duesbook_workbooks.writing.year_end import charts
from duesbook_workbooks.writing.year_end.cash import write_cash
from duesbook_workbooks.writing.year_end.checks import write_checks
from duesbook_workbooks.writing.year_end.cover import COVER, Facts, write_cover
from duesbook_workbooks.writing.year_end.details import Detail, Details
from duesbook_workbooks.writing.year_end.figures import write_figures


def write_year_end(book: Book, year: int, out: Out, *, sees_debits: bool = True) -> None:
    if not limits.FIRST_YEAR <= year <= limits.LAST_YEAR:
        raise DuesbookError(f"Give a year from {limits.FIRST_YEAR} to {limits.LAST_YEAR}.")
    with book.reading() as connection, new_workbook(out, _title(book, year)) as canvas:
        write_snapshot(book, connection, year, canvas, sees_debits=sees_debits)


def write_snapshot(
    book: Book,
    connection: sa.Connection,
    year: int,
    canvas: Canvas,
    *,
    sees_debits: bool = True,
    chart_version: int | None = None,
    as_first_format: bool = False,
) -> dict[str, Section]:
    """Gives the section that each detail tab shows, by the tab's name.

    The last two are those of a workbook that is being made again.
    """
    settings, years = book.settings, book.settings.years
    start, end, labels = years.start(year), years.end(year), years.label
    title = _title(book, year)
    subtitle = f"from the book of {settings.name}, as of {spoken_date(end)}"
    closes = load_all(connection, PeriodClose)
    closed = bool(closes) and closes[-1].locked_to >= end
    modules = modules_active_by(connection, end)
    if chart_version is None:
        chart_version = last_numbers(connection)[AccountVersion] * (ACCOUNTS in modules)
    has_bank = load_chart(connection, chart_version).is_set_up
    tip = chain_tip(connection)
    facts = Facts(start, end, closed, book.today(), tip, sees_debits, chart_version, has_bank)
    of_year = partial(
        contents_of, years, modules=modules, has_chart=bool(chart_version), sees_debits=sees_debits
    )
    contents = of_year(year)
    scope, blocks = contents.scope, contents.blocks
    pages = {block.page: [b for b in blocks if b.page == block.page] for block in blocks}

    # The front tabs come first, and are filled last, once their figures are known.
    cover = canvas.add_output_tab(COVER, title, subtitle, landscape=False)
    tabs = {page: canvas.add_output_tab(page, page, subtitle) for page in pages}
    cash = canvas.add_output_tab("Cash", "Cash by Method and Month", subtitle)
    checks = canvas.add_output_tab("Checks", "Checks", subtitle, landscape=False)

    view, a_year_ago = (
        replace(
            View.at_year_end(connection, settings, each),
            sees_debits=sees_debits,
            chart_version=chart_version,
            as_first_format=as_first_format,
        )
        for each in (year, year - 1)
    )
    this_year = {s.title: Detail(s, view, scope) for s in contents.sections}
    for detail in this_year.values():
        detail.write(canvas, subtitle)
    last_year = _last_year(of_year(year - 1), a_year_ago)
    met = {c for each in (this_year, last_year) for d in each.values() for c in d.currencies}
    currencies = [settings.currency, *sorted(met - {settings.currency})]
    details = Details(this_year, last_year, currencies)

    plots = []
    for page, tab in tabs.items():
        plots += write_figures(canvas, tab, pages[page], details, (labels(year), labels(year - 1)))
        tab.fit_to_pages(1, 1)
    plots.append(write_cash(canvas, cash, details, scope))
    charts.draw(canvas, tabs[SUMMARY], 3, 1 + 2 * len(currencies), plots)
    verdict = write_checks(canvas, checks, details, contents.ties)

    sections = {name: d.section for d in this_year.values() for name in d.listing.tab_names}
    listed = {
        **{page: "; ".join(b.title for b in each) + "." for page, each in pages.items()},
        cash.name: "Money in by method and month, with suspense, less what went out.",
        checks.name: "The tabs tied to each other, and to the ledger's totals.",
        **{name: section.about for name, section in sections.items()},
    }
    write_cover(canvas, cover, facts, verdict, listed)
    return sections


def _title(book: Book, year: int) -> str:
    return f"Year-end {book.settings.years.label(year)}"


def _last_year(contents: Contents, view: View) -> dict[str, Detail]:
    """The sums of only those sections that a figure or a tie looks back at."""
    wanted = {term.section for term in contents.terms if term.last_year}
    sections = (section for section in contents.sections if section.title in wanted)
    details = {section.title: Detail(section, view, contents.scope) for section in sections}
    for detail in details.values():
        detail.add_up()
    return details
