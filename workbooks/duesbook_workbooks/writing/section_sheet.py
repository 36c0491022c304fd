"""A report in sections as a sheet, whose subtotals and closing figures are live."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from xlsxwriter.utility import xl_range, xl_rowcol_to_cell
from xlsxwriter.worksheet import Worksheet

from duesbook_ledger.core.reporting.sections import Line, LineKind, line_columns, section_lines
from duesbook_ledger.core.reporting.table import ReportTable
from duesbook_workbooks.writing import style
from duesbook_workbooks.writing.canvas import Canvas, Content, rounded
from duesbook_workbooks.writing.listing import HEADER_ROW, NOTHING, width_of

_WIDEST = 52  # longer text wraps
_LONGEST_TITLE = 18  # over figures; a longer one wraps
_PORTRAIT = 125  # the columns' widths that can be read across upright A4


def add_section_tab(
    canvas: Canvas, table: ReportTable, subtitle: str, about: str | None = None
) -> Worksheet:
    columns, lines = line_columns(table), section_lines(table)
    widths = [
        max([min(width_of(title) + 2, _LONGEST_TITLE), *(width_of(e.cells[at]) for e in lines)])
        for at, (title, _) in enumerate(columns)
    ]
    widths[0] = max(widths[0], 40)
    widths = [min(width, _WIDEST) for width in widths]
    tab = canvas.add_output_tab(
        table.title, table.title, subtitle, landscape=sum(widths) > _PORTRAIT
    )
    canvas.write(tab, HEADER_ROW - 1, 0, about, style.NOTE)
    deepest = max(width_of(c.title) / width for c, width in zip(columns, widths, strict=True))
    tab.set_row(HEADER_ROW, style.wrapped_height(deepest * 1.1 if deepest > 1 else 1) + 4)
    for at, (title, kind) in enumerate(columns):
        tab.set_column(at, at, widths[at])
        look = style.FIGURE_HEADER if kind.is_figure else style.HEADER
        canvas.write(tab, HEADER_ROW, at, title, look._replace(text_wrap=True))
    tab.freeze_panes(HEADER_ROW + 1, 0)
    tab.repeat_rows(HEADER_ROW)
    if not lines:
        canvas.write(tab, HEADER_ROW + 1, 0, NOTHING, style.NOTE)

    places = {each.title: at for at, each in enumerate(columns)}
    across = {
        places[title]: {places[part]: sign for part, sign in parts.items()}
        for title, parts in table.sums.across.items()
    }
    for row, line in enumerate(lines, HEADER_ROW + 1):
        if line.kind is LineKind.HEADING:
            tab.set_row(row, style.HEADER_HEIGHT + 2)
            canvas.write(tab, row, 0, line.cells[0], style.SECTION)
            continue
        if (widest := max(map(width_of, line.cells))) > _WIDEST:
            tab.set_row(row, style.wrapped_height(widest / _WIDEST))
        for at, (_, kind) in enumerate(columns):
            look = style.of_kind(kind, line.currency)
            if line.kind is LineKind.SUBTOTAL:
                look = look._replace(bold=True)
            elif line.kind is LineKind.CLOSING:
                look = style.total(look)
            canvas.write(tab, row, at, _content(line, row, at, across.get(at, {})), look)
    return tab


def _content(line: Line, row: int, column: int, across: Mapping[int, int]) -> Content:
    value, top = line.cells[column], HEADER_ROW + 1
    if not isinstance(value, Decimal):
        return value
    terms = [
        (sign, f"SUM({xl_range(top + places[0], column, top + places[-1], column)})")
        for sign, places in line.terms
    ]
    terms = terms or [(sign, xl_rowcol_to_cell(row, at)) for at, sign in across.items()]
    return rounded(_added(terms), value, line.currency) if terms else value


def _added(terms: Sequence[tuple[int, str]]) -> str:
    return "".join(f"{'-' if sign < 0 else '+'}{cells}" for sign, cells in terms).removeprefix("+")
