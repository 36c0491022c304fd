"""The detail tabs. Rows stream to their tabs, and are added up exactly on the way.

Only those sums are kept, so each formula can be written with its value and no row stays in memory.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from operator import itemgetter
from typing import Any

from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.table import CURRENCY, ColumnKind, ReportRow
from duesbook_ledger.core.reporting.year_end.declaring import Section, Sum, Term, YearInQuestion
from duesbook_ledger.core.values.money import ZERO
from duesbook_workbooks.writing.canvas import Canvas, Formula, rounded
from duesbook_workbooks.writing.listing import Listing
from duesbook_workbooks.writing.report_sheet import ReportSheet

_EXCELS_DAY_ZERO = date(1899, 12, 30).toordinal()
_EXCELS_FIRST_TRUE_DAY = 61  # it believes in 29 February 1900


class Detail:
    """A section's rows for one year. `write` them, or only `add_up`."""

    listing: Listing

    def __init__(self, section: Section, view: View, scope: YearInQuestion) -> None:
        self.section, self._view, self._scope = section, view, scope
        self.at = {column.title: at for at, column in enumerate(section.report.columns)}
        self.money = self._columns(ColumnKind.MONEY, ColumnKind.UNTOTALLED_MONEY)
        self._numbers = self._columns(ColumnKind.NUMBER, ColumnKind.COUNT)
        self._dates = self._columns(ColumnKind.DATE)
        # By currency and the section's `by` columns, the sum at each money column's position.
        self.groups: defaultdict[tuple[Any, ...], dict[int, Decimal]]
        self.groups = defaultdict(lambda: dict.fromkeys(self.money, ZERO))
        self._rows = self._control = 0

    def write(self, canvas: Canvas, subtitle: str) -> None:
        sheet = ReportSheet(canvas, self.section.title, subtitle, self.section.report.columns)
        self.listing = sheet.listing
        sheet.fill(self._tallied())

    def add_up(self) -> None:
        for _ in self._tallied():
            pass

    @property
    def currencies(self) -> set[str]:
        return {group[0] for group in self.groups}

    def value(self, term: Term, currency: str) -> Decimal:
        tests = [(1 + self.section.by.index(where.column), where) for where in term.where]
        passing = (
            sums[self.at[term.column]]
            for group, sums in self.groups.items()
            if group[0] == currency and all(where.passes(group[at]) for at, where in tests)
        )
        return sum(passing, ZERO)

    def text(self, column: str, currency: str, tests: Sequence[tuple[str, str]]) -> str:
        tests = [(CURRENCY.title, f'="{currency}"'), *tests]
        return self.listing.sum_formula(self.at[column], [(self.at[c], t) for c, t in tests])

    def control_totals(self) -> dict[str, Formula]:
        """Sums that mean nothing, except that they change when a row, date or number does."""
        if self.section.editable:
            return {}
        currencies = self.listing.ranges(self.at[CURRENCY.title])
        found = {"number of rows": Formula(f"=COUNTA({','.join(currencies)})", self._rows)}
        if cells := [r for at in (*self._numbers, *self._dates) for r in self.listing.ranges(at)]:
            found["sum of dates and numbers"] = Formula(f"=SUM({','.join(cells)})", self._control)
        return found

    def _columns(self, *kinds: ColumnKind) -> list[int]:
        return [at for at, (_, kind) in enumerate(self.section.report.columns) if kind in kinds]

    def _tallied(self) -> Iterator[ReportRow]:
        section, shows = self.section, self.section.shows
        titles = (CURRENCY.title, *section.by, CURRENCY.title)  # twice, so that it gives a tuple
        group_of = itemgetter(*(self.at[title] for title in titles))
        row: Any
        for row in section.report.rows(self._view):
            if shows and not shows(dict(zip(self.at, row, strict=True)), self._scope):
                continue
            sums = self.groups[group_of(row)]
            for at in self.money:
                if row[at]:
                    sums[at] += row[at]
            for at in self._numbers:
                self._control += row[at] or 0
            for at in self._dates:
                if row[at]:
                    serial = row[at].toordinal() - _EXCELS_DAY_ZERO
                    self._control += serial - (serial < _EXCELS_FIRST_TRUE_DAY)
            self._rows += 1
            yield row


@dataclass(frozen=True, slots=True)
class Details:
    """This year's tabs and last year's sums, by section title."""

    this_year: Mapping[str, Detail]
    last_year: Mapping[str, Detail]
    currencies: Sequence[str]  # the book's own first

    def value(self, figure: Sum, currency: str) -> Decimal:
        return sum((term.sign * self._value(term, currency) for term in figure.terms), ZERO)

    def formula(self, figure: Sum, currency: str) -> Formula:
        """Last year has no tabs here, so its terms are plain numbers."""
        text = ""
        for term in figure.terms:
            if term.last_year:
                added = f"{self._value(term, currency):f}"
            else:
                tests = [(where.column, where.in_excel) for where in term.where]
                added = self.this_year[term.section].text(term.column, currency, tests)
            text += f"{'+' if term.sign > 0 else '-'}({added})"
        return rounded(text.removeprefix("+") or "0", self.value(figure, currency), currency)

    def _value(self, term: Term, currency: str) -> Decimal:
        year = self.last_year if term.last_year else self.this_year
        return year[term.section].value(term, currency)
