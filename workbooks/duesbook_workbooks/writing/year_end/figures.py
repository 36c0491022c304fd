"""Tabs of headline figures: a formula for this year beside last year's value, in each currency."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from xlsxwriter.utility import xl_range
from xlsxwriter.worksheet import Worksheet

from duesbook_ledger.core.reporting.year_end.declaring import Block
from duesbook_workbooks.writing import style
from duesbook_workbooks.writing.canvas import Canvas, Formula, rounded
from duesbook_workbooks.writing.listing import width_of
from duesbook_workbooks.writing.year_end.charts import Plot, Series
from duesbook_workbooks.writing.year_end.details import Details


class _Column(NamedTuple):
    heading: str
    currency: str
    last_year: bool


def write_figures(
    canvas: Canvas,
    tab: Worksheet,
    blocks: Sequence[Block],
    details: Details,
    labels: tuple[str, str],  # this year's and last year's
) -> list[Plot]:
    """Gives a plot of each charted block, in the book's own currency."""
    columns = [
        _Column(f"{label} {currency}", currency, label != labels[0])
        for currency in details.currencies
        for label in labels
    ]
    plots, row, width = [], 3, 18.0
    for block in blocks:
        canvas.write_header(tab, row, [block.title], [column.heading for column in columns])
        top = row + 1
        values: list[list[Decimal]] = [[] for _ in columns]
        for row, (label, figure) in enumerate(block.figures.items(), top):
            canvas.write(tab, row, 0, label, style.TEXT)
            for at, (_, currency, last_year) in enumerate(columns):
                value = details.value(figure.last_year if last_year else figure, currency)
                cell: Decimal | Formula = value if last_year else details.formula(figure, currency)
                canvas.write(tab, row, at + 1, cell, style.amount(currency))
                values[at].append(value)
        if block.charted:
            series = [Series(labels[at], (top, at + 1, row, at + 1), values[at]) for at in (1, 0)]
            title = f"{block.title}, {columns[0].currency}"
            plots.append(Plot(title, tab.name, (top, 0, row, 0), list(block.figures), series))
        if block.total:
            row += 1
            canvas.write(tab, row, 0, block.total, style.total(style.TEXT))
            for at, (column, each) in enumerate(zip(columns, values, strict=True), 1):
                cells = f"SUM({xl_range(top, at, row - 1, at)})"
                added = rounded(cells, sum(each, Decimal(0)), column.currency)
                canvas.write(tab, row, at, added, style.total(style.amount(column.currency)))
        width = max(width, *(width_of(sum(map(abs, each), Decimal(0))) for each in values))
        row += 2
    tab.set_column(0, 0, max(width_of(label) for block in blocks for label in block.figures) + 6)
    tab.set_column(1, len(columns), width)
    return plots
