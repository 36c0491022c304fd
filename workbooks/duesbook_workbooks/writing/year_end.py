"""The year-end workbook: the book as it stood on a year's last day, for an auditor.

Each section is a report on a tab of its own, with the headline figures that it gives the Summary.
Those are formulas over the section's rows, so each can be traced. All come from one snapshot.
"""

import operator
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from xlsxwriter.worksheet import Worksheet

from duesbook_ledger import limits
from duesbook_ledger.book import Book
from duesbook_ledger.errors import DuesbookError
from duesbook_ledger.money import ZERO
from duesbook_ledger.records import ChargeKind
from duesbook_ledger.reports.catalogue import REPORTS
from duesbook_ledger.reports.declaration import Report, View
from duesbook_ledger.reports.table import CURRENCY, ReportRow, Value
from duesbook_ledger.reports.tip import Tip, chain_tip
from duesbook_ledger.text import spoken_date
from duesbook_ledger.years import Years
from duesbook_workbooks.writing import style
from duesbook_workbooks.writing.canvas import Canvas, Formula, Out, new_workbook
from duesbook_workbooks.writing.report_sheet import ReportSheet

_COMPARISONS = {"=": operator.eq, "<>": operator.ne, ">=": operator.ge, "<": operator.lt}


class Where(NamedTuple):
    """A test on one column, which both Python and Excel can apply."""

    column: str
    comparison: str
    value: str | date

    def passes(self, found: Value) -> bool:
        return bool(_COMPARISONS[self.comparison](found, self.value))  # type: ignore[arg-type]

    @property
    def in_excel(self) -> str:
        if isinstance(day := self.value, date):
            return f"{self.comparison}DATE({day.year},{day.month},{day.day})"
        return f'{self.comparison}"{self.value}"'


class Figure(NamedTuple):
    """A line of the Summary: the sum of a column over the rows that pass."""

    label: str
    column: str
    where: Where | None = None


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    report: Report
    figures: tuple[Figure, ...]
    where: Where | None = None  # which of the report's rows it shows


def sections(years: Years, year: int) -> list[Section]:
    label, first_day = years.label(year), years.start(year)
    this_year = Where("Year", "=", label)
    return [
        Section(
            "Balances",
            REPORTS["balances"],
            (
                Figure(f"Subscriptions due for {label}", "Due", this_year),
                Figure("Adjustments to them", "Adjusted", this_year),
                Figure("Paid towards them", "Paid", this_year),
                Figure(f"Outstanding for {label}", "Outstanding", this_year),
                Figure("Outstanding for earlier years", "Outstanding", Where("Year", "<>", label)),
            ),
        ),
        Section(
            "Other Charges",
            REPORTS["charges"],
            (Figure("Outstanding on other charges", "Outstanding"),),
            Where("Kind", "<>", ChargeKind.SUBSCRIPTION),
        ),
        Section(
            "Payments",
            REPORTS["payments"],
            (
                Figure(f"Received in {label}", "Amount", Where("Date", ">=", first_day)),
                Figure("Received in earlier years", "Amount", Where("Date", "<", first_day)),
                Figure("Refunded, all years", "Refunded"),
                Figure("Reversed, all years", "Reversed"),
            ),
        ),
        Section("Allocations", REPORTS["history"], (Figure("Allocated, all years", "Allocated"),)),
        Section("Credits", REPORTS["credits"], (Figure("Held as members' credit", "Credit"),)),
    ]


def write_year_end(book: Book, year: int, out: Out) -> None:
    if not limits.FIRST_YEAR <= year <= limits.LAST_YEAR:
        raise DuesbookError(f"Give a year from {limits.FIRST_YEAR} to {limits.LAST_YEAR}.")
    settings, years = book.settings, book.settings.years
    title = f"Year-end {years.label(year)}"
    subtitle = f"from the book of {settings.name}, as of {spoken_date(years.end(year))}"
    with new_workbook(out, title) as canvas, book.reading() as connection:
        summary = canvas.add_output_tab("Summary", title, subtitle, landscape=False)
        view = View(connection, settings, years.end(year))
        tip = chain_tip(connection)
        tabs = [_SectionTab(canvas, section, subtitle) for section in sections(years, year)]
        for tab in tabs:
            tab.fill(view)
        others = {currency for tab in tabs for currency in tab.sums} - {settings.currency}
        row = _write_figures(canvas, summary, tabs, [settings.currency, *sorted(others)])
        _write_record(canvas, summary, row + 2, book, year, tip)


class _SectionTab:
    """A section's tab, and its figures as added up from the rows on their way there."""

    def __init__(self, canvas: Canvas, section: Section, subtitle: str) -> None:
        self.section = section
        self.sums: defaultdict[str, dict[Figure, Decimal]] = defaultdict(dict)  # by currency
        self._sheet = ReportSheet(canvas, section.title, subtitle, section.report.columns)
        self._at = {column.title: at for at, column in enumerate(section.report.columns)}

    def fill(self, view: View) -> None:
        self._sheet.fill(self._added_up(view))

    def formula(self, figure: Figure, currency: str) -> Formula:
        where = figure.where
        conditions = {self._at[where.column]: where.in_excel} if where else {}
        value = self.sums[currency].get(figure, ZERO)
        return self._sheet.total(self._at[figure.column], currency, value, conditions)

    def _added_up(self, view: View) -> Iterator[ReportRow]:
        for row in self.section.report.rows(view):
            if self._passes(row, self.section.where):
                sums = self.sums[str(row[self._at[CURRENCY.title]])]
                for figure in self.section.figures:
                    amount = row[self._at[figure.column]]
                    if isinstance(amount, Decimal) and self._passes(row, figure.where):
                        sums[figure] = sums.get(figure, ZERO) + amount
                yield row

    def _passes(self, row: ReportRow, where: Where | None) -> bool:
        return where is None or where.passes(row[self._at[where.column]])


def _write_figures(
    canvas: Canvas, summary: Worksheet, tabs: list[_SectionTab], currencies: list[str]
) -> int:
    """A block for each section, with a column for each currency. Gives the last row written."""
    summary.set_column(0, 0, 40)
    summary.set_column(1, max(len(currencies), 3), 24)
    row = 1
    for tab in tabs:
        row += 2
        summary.set_row(row, style.HEADER_HEIGHT)
        canvas.write(summary, row, 0, tab.section.title, style.HEADER)
        for at, currency in enumerate(currencies, 1):
            canvas.write(summary, row, at, currency, style.FIGURE_HEADER)
        for figure in tab.section.figures:
            row += 1
            canvas.write(summary, row, 0, figure.label, style.TEXT)
            for at, currency in enumerate(currencies, 1):
                canvas.write(
                    summary, row, at, tab.formula(figure, currency), style.amount(currency)
                )
    return row


def _write_record(
    canvas: Canvas, summary: Worksheet, top: int, book: Book, year: int, tip: Tip
) -> None:
    years = book.settings.years
    facts: dict[str, Value] = {
        "First day of the year": years.start(year),
        "Last day of the year": years.end(year),
        "Made on": book.today(),
        "Events in the book": tip.events,
        "Chain tip": tip.hash,
    }
    canvas.write(summary, top, 0, "This workbook", style.SECTION)
    for row, (label, fact) in enumerate(facts.items(), top + 1):
        number_format = style.DATE.num_format if isinstance(fact, date) else None
        canvas.write(summary, row, 0, label, style.NOTE)
        canvas.write(summary, row, 1, fact, style.Style(num_format=number_format, align="left"))
    if book.today() <= years.end(year):
        warning = "The year had not ended when this was made, so its figures may still change."
        canvas.write(summary, top + len(facts) + 2, 0, warning, style.SECTION)
