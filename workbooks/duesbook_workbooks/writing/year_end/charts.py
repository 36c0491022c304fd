"""The Summary's charts. Each points at cells, and carries their values for previewers."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from xlsxwriter.worksheet import Worksheet

from duesbook_workbooks.writing import style
from duesbook_workbooks.writing.canvas import Canvas

Cells = tuple[int, int, int, int]  # first row and column, then last

_WIDTH, _HEIGHT, _GAP = 520, 240, 12
_COLOURS = (style.INK, "#A9BCD6")  # the last series, and the one before it


class Series(NamedTuple):
    name: str
    cells: Cells
    values: Sequence[Decimal]


class Plot(NamedTuple):
    title: str
    tab: str
    cells: Cells
    categories: Sequence[str]
    series: Sequence[Series]


def draw(canvas: Canvas, tab: Worksheet, row: int, column: int, plots: Sequence[Plot]) -> None:
    for index, plot in enumerate(plots):
        chart = canvas.workbook.add_chart({"type": "column"})
        for at, series in enumerate(plot.series, 1):
            chart.add_series(
                {
                    "name": series.name,
                    "categories": [plot.tab, *plot.cells],
                    "categories_data": list(plot.categories),
                    "values": [plot.tab, *series.cells],
                    "values_data": list(series.values),
                    "fill": {"color": _COLOURS[len(plot.series) - at]},
                    "gap": 60,
                }
            )
        chart.set_title({"name": plot.title, "name_font": {"size": 12, "color": style.INK}})
        chart.set_legend({"position": "bottom", "none": len(plot.series) == 1})
        grid = {"visible": True, "line": {"color": style.RULE}}
        chart.set_y_axis({"num_format": "#,##0", "major_gridlines": grid, "line": {"none": True}})
        chart.set_x_axis({"label_position": "low"})
        chart.set_chartarea({"border": {"color": style.RULE}})
        chart.set_size({"width": _WIDTH, "height": _HEIGHT})
        place = {"x_offset": 2 * _GAP, "y_offset": index * (_HEIGHT + _GAP)}
        tab.insert_chart(row, column, chart, {**place, "description": plot.title})
