"""Reading a grid, by writing it out as a Payments tab with a row for each amount."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from duesbook_ledger.rows import PaymentRow, Row, UnreadableRow
from duesbook_ledger.settings import Settings
from duesbook_ledger.text import spoken_date
from duesbook_workbooks import sheets
from duesbook_workbooks.cells import Cell, Formatted, Tab, is_blank, quoted
from duesbook_workbooks.faults import Question
from duesbook_workbooks.grids import Grid
from duesbook_workbooks.layout import Layout
from duesbook_workbooks.reading.table import Table, some

_TOTAL = re.compile(r"((grand|sub)[\s-]*)?totals?\b[^a-z]*(paid|received)?", re.IGNORECASE)
_NIL = re.compile(r"[£$€]?\s*(0+([.,]0+)?|-+|\N{EN DASH}|\N{EM DASH})")
_BY_FIELD = {column.field: column for column in sheets.PAYMENTS.columns}
_ANY_YEAR = 2001  # lets the amounts be read and shown while the year is not known


def read_grid(tab: Tab, grid: Grid, settings: Settings) -> tuple[list[Row], list[str]]:
    name, years = tab.name or sheets.PAYMENTS.name, settings.years
    header, year = tab.rows[grid.header_index], tab.grid_year
    member_at = grid.columns[_BY_FIELD["member_no"]]
    columns = [*grid.columns, *(_BY_FIELD[field] for field in ("day", "amount", "for_year"))]
    lines: list[Sequence[Cell]] = [[column.title for column in columns]]
    places, totals = [], []
    for number, row in enumerate(tab.rows[grid.header_index + 1 :], grid.header_index + 2):
        cells = [*row, *[None] * (len(header) - len(row))]
        if list(row) == list(header):
            continue
        if _is_total(cells, member_at):
            totals.append(number)
            continue
        for period in grid.periods:
            if not _is_nil(amount := cells[period.index]):
                first_day = grid.day_of(period, year or _ANY_YEAR, years)
                paid_on = first_day if period.date_index is None else cells[period.date_index]
                per_row = (cells[at] for at in grid.columns.values())
                lines.append([*per_row, paid_on, amount, str(years.containing(first_day))])
                places.append((number, _heading(header[period.index])))

    layout = Layout(sheets.PAYMENTS, 0, {c: at for at, c in enumerate(columns)}, ())
    table = Table(
        Tab(name, lines, dates_from_1904=tab.dates_from_1904), layout, settings, whole=True
    )
    rows = []
    for each in table.rows:
        number, heading = places[each.number - 2]
        if year is None and isinstance(each, PaymentRow):
            each = _preview(each, settings)
        rows.append(replace(each, number=number, part=heading))
    notes = [f"{name}: did not post {some('row', totals)}, taken for a total."] if totals else []
    return rows, notes + table.notes


def _is_total(cells: Sequence[Cell], member_at: int) -> bool:
    labels = [cells[member_at]] if not is_blank(cells[member_at]) else cells
    return any(isinstance(cell, str) and _TOTAL.fullmatch(cell.strip()) for cell in labels)


def _is_nil(cell: Cell) -> bool:
    value = cell.number if isinstance(cell, Formatted) else cell
    if isinstance(value, str):
        return is_blank(value) or bool(_NIL.fullmatch(value.strip()))
    return value is None or (isinstance(value, Decimal) and not value)


def _heading(cell: Cell) -> str:
    return spoken_date(cell) if isinstance(cell, date) else quoted(cell).strip('"')


def _preview(payment: PaymentRow, settings: Settings) -> UnreadableRow:
    return UnreadableRow(
        tab=payment.tab,
        number=payment.number,
        kind=PaymentRow,
        error=Question.GRID_PREVIEW.error(amount=f"{payment.amount:f}", member=payment.member_no),
        amount=payment.amount,
        currency=payment.currency or settings.currency,
    )
