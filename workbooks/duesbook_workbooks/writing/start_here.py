"""The entry workbook's first tab: all that a secretary needs to know, on one screen."""

import calendar
from collections.abc import Sequence

from xlsxwriter.utility import quote_sheetname
from xlsxwriter.worksheet import Worksheet

from duesbook_ledger.core.sheets.declaring import Sheet
from duesbook_ledger.core.values.results import Status
from duesbook_ledger.core.values.settings import Settings
from duesbook_workbooks.writing import style
from duesbook_workbooks.writing.canvas import Canvas
from duesbook_workbooks.writing.style import Style

_TEXT_WIDTH = 92
_STEPS = {
    "1  Connect": "Once on each computer: on the duesbook tab of the ribbon, press Connect.",
    "2  Type": "Add a row for each thing, under the headings. Click in a column to see its help.",
    "3  Post": "Press Post and read each row's Status. Pressing it again never doubles a row.",
    "4  Put right": "Fix a refused row and press Post. For a posted row, use Correct Selected Row.",
    "5  Refresh": "Press Refresh to bring the drop-downs and the report tabs up to date.",
    "No ribbon?": "Save this file and run duesbook post on it, or give it to someone who can.",
}
_HEADINGS = [
    ("Required", style.HEADER, "Every row needs this."),
    ("Optional", style.OPTIONAL_HEADER, "Leave it blank when it doesn't apply."),
    ("For duesbook", style.OWN_HEADER, "Leave these alone, except to answer for a held row."),
]
_STATUSES = {
    Status.POSTED: "It is in the book.",
    Status.ALREADY_POSTED: "It went in on an earlier post, and was not added again.",
    Status.HELD: "You decide. If the row is right, put yes under Confirm and post again.",
    Status.REFUSED: "It is not in the book. Its message says what to change.",
}


def write_start_here(
    canvas: Canvas, tab: Worksheet, settings: Settings, sheets: Sequence[Sheet]
) -> None:
    tab.hide_gridlines(2)
    tab.set_tab_color(style.INK)
    for at, width in enumerate((2, 20, _TEXT_WIDTH)):
        tab.set_column(at, at, width)
    tab.set_row(0, style.TITLE_HEIGHT + 6)
    canvas.write(tab, 0, 1, settings.name, style.TITLE)
    about = (
        f"Entry workbook for duesbook. Amounts are in {settings.currency}, "
        f"and the membership year starts in {calendar.month_name[settings.first_month]}."
    )
    canvas.write(tab, 1, 1, about, style.NOTE)

    steps = [(step, style.LEAD, text) for step, text in _STEPS.items()]
    top = _write_block(canvas, tab, 2, "How it works", steps)
    for row, sheet in enumerate(sheets, top + 1):
        tab.write_url(row, 1, f"internal:{quote_sheetname(sheet.name)}!A2")
    top = _write_block(canvas, tab, top, "Sheets", [(s.name, style.LINK, s.help) for s in sheets])
    top = _write_block(canvas, tab, top, "Headings", _HEADINGS)
    statuses = [(status.words, style.status(status), text) for status, text in _STATUSES.items()]
    _write_block(canvas, tab, top, "What a post says of each row", statuses)


def _write_block(
    canvas: Canvas, tab: Worksheet, top: int, title: str, lines: Sequence[tuple[str, Style, str]]
) -> int:
    """Terms and their meanings under a title. Gives the next free row."""
    tab.set_row(top, style.TITLE_HEIGHT)
    canvas.write(tab, top, 1, title, style.SECTION)
    for row, (term, look, meaning) in enumerate(lines, top + 1):
        if len(meaning) > _TEXT_WIDTH:
            tab.set_row(row, style.wrapped_height(len(meaning) / _TEXT_WIDTH))
        canvas.write(tab, row, 1, term, look)
        canvas.write(tab, row, 2, meaning, style.TEXT)
    return top + len(lines) + 1
