"""The Cash tab: what came in by each method in each month, less what went out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from itertools import pairwise

from xlsxwriter.utility import xl_range, xl_rowcol_to_cell
from xlsxwriter.worksheet import Worksheet

from duesbook_ledger.core.reporting.year_end.declaring import Sum, Where, YearInQuestion
from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.core.values.years import add_months
from duesbook_workbooks.writing import style
from duesbook_workbooks.writing.canvas import Canvas, Formula, rounded
from duesbook_workbooks.writing.listing import width_of
from duesbook_workbooks.writing.year_end.charts import Plot, Series
from duesbook_workbooks.writing.year_end.details import Details


def write_cash(canvas: Canvas, tab: Worksheet, details: Details, scope: YearInQuestion) -> Plot:
    """Gives a plot of the months, in the book's own currency."""
    firsts = [add_months(scope.start, index) for index in range(13)]
    names = [f"{first:%b}" for first in firsts[:-1]]
    plots, top, label_width, figure_width = [], 3, 24.0, 12.0
    for currency in details.currencies:
        canvas.write_header(tab, top, [f"Method, {currency}"], [*names, "Year"])
        lines = _lines(details, scope.cash, currency, firsts, top + 1)
        bottom, net = top + len(lines), []
        for at in range(1, 13):
            value = sum((Decimal(cells[at - 1].value) for _, cells in lines), ZERO)
            net.append(rounded(f"SUM({xl_range(top + 1, at, bottom, at)})", value, currency))
        for row, (label, cells) in enumerate([*lines, ("Net cash", net)], top + 1):
            amounts = [Decimal(cell.value) for cell in cells]
            year = rounded(f"SUM({xl_range(row, 1, row, 12)})", sum(amounts, ZERO), currency)
            text, look = style.TEXT, style.amount(currency)
            if row > bottom:
                text, look = style.total(text), style.total(look)
            canvas.write(tab, row, 0, label, text)
            for at, cell in enumerate([*cells, year], 1):
                canvas.write(tab, row, at, cell, look)
            label_width = max(label_width, width_of(label))
            figure_width = max(figure_width, width_of(sum(map(abs, amounts), ZERO)))
        series = Series("Net cash", (row, 1, row, 12), [Decimal(cell.value) for cell in net])
        title = f"Net cash by month, {currency}"
        plots.append(Plot(title, tab.name, (top, 1, top, 12), names, [series]))
        top = row + 2
    tab.set_column(0, 0, label_width)
    tab.set_column(1, 13, figure_width)
    tab.freeze_panes(0, 1)
    return plots[0]


def _lines(
    details: Details, others: Mapping[str, Sum], currency: str, firsts: Sequence[date], top: int
) -> list[tuple[str, list[Formula]]]:
    payments = details.this_year["Payments"]
    received: defaultdict[str, defaultdict[int, Decimal]]
    received = defaultdict(lambda: defaultdict(Decimal))
    for (paid_in, day, method, *_), sums in payments.groups.items():
        if paid_in == currency:
            received[method][day.month] += sums[payments.at["Amount"]]

    months = {a.month: (Where("Date", ">=", a), Where("Date", "<", b)) for a, b in pairwise(firsts)}
    lines = []
    for row, method in enumerate(sorted(received), top):
        # A method is users' text, so a formula points at its cell and never quotes it.
        is_method = ("Method", f"={xl_rowcol_to_cell(row, 0, col_abs=True)}")
        cells = []
        for month, within in months.items():
            tests = [is_method, *((where.column, where.in_excel) for where in within)]
            text = payments.text("Amount", currency, tests)
            cells.append(rounded(text, received[method][month], currency))
        lines.append((method, cells))
    return lines + [
        (label, [details.formula(figure.only(*within), currency) for within in months.values()])
        for label, figure in others.items()
    ]
