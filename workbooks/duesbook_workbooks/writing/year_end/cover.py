"""The Cover tab: what the workbook is, whether its checks pass, the chain's tip, and contents."""

from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from xlsxwriter.utility import quote_sheetname
from xlsxwriter.worksheet import Worksheet

from duesbook_ledger.core.reporting.table import Value
from duesbook_ledger.core.reporting.tip import Tip
from duesbook_ledger.core.storage import versions
from duesbook_workbooks.writing import style
from duesbook_workbooks.writing.canvas import Canvas, TextFormula
from duesbook_workbooks.writing.year_end.checks import write_verdict

COVER = "Cover"
LAST_DAY, STATUS, MADE_ON = "Last day of the year", "Status", "Made on"
EVENTS, TIP = "Events in the book", "Chain tip"
DEBITS = "Bank debits"
FORMAT = "Format of the book"  # the first did not say
CHART, NO_BANK = "Version of the chart", "Bank balance"


_HOW_TO_CHECK = {
    "Trace a figure": "Each total is a formula over a detail tab. Payment No leads from Payments "
    "to Allocations, and Event No to the Journal, which names the file, sheet and row.",
    "Prove the whole": "Run duesbook verify --against on this file. It compares every row with "
    "the book, and proves that the book still holds the history that ends at the chain tip.",
}


class Facts(NamedTuple):
    first_day: date
    last_day: date
    closed: bool
    made_on: date
    tip: Tip
    sees_debits: bool
    chart_version: int
    has_bank: bool


def write_cover(
    canvas: Canvas, tab: Worksheet, facts: Facts, verdict: TextFormula, contents: Mapping[str, str]
) -> None:
    tab.set_tab_color(style.INK)
    tab.set_column(0, 0, 30)
    tab.set_column(1, 1, 80)
    write_verdict(canvas, tab, 3, 1, verdict)
    canvas.write(tab, 3, 0, "Result of the checks", style.LEAD)
    lines: dict[str, Value] = {
        STATUS: _status(facts),
        "First day of the year": facts.first_day,
        LAST_DAY: facts.last_day,
        MADE_ON: facts.made_on,
        EVENTS: facts.tip.events,
        TIP: facts.tip.hash,
        **_HOW_TO_CHECK,
        FORMAT: versions.CURRENT,
    }
    if facts.chart_version:
        lines[CHART] = facts.chart_version
    if not facts.has_bank:
        lines[NO_BANK] = "The book has none. Bank and cash is only the money that it was told of."
    if not facts.sees_debits:
        lines[DEBITS] = "Left out, with all spending, since this copy was made for a secretary."
    for row, (label, fact) in enumerate(lines.items(), 4):
        if label in _HOW_TO_CHECK:
            tab.set_row(row, style.wrapped_height(2.5))
        canvas.write(tab, row, 0, label, style.LEAD)
        canvas.write(tab, row, 1, fact, style.DATE if isinstance(fact, date) else style.TEXT)
    top = 5 + len(lines)
    canvas.write_header(tab, top, ["Contents", "What it shows"], [])
    for row, (name, about) in enumerate(contents.items(), top + 1):
        tab.write_url(row, 0, f"internal:{quote_sheetname(name)}!A1")
        canvas.write(tab, row, 0, name, style.LINK)
        canvas.write(tab, row, 1, about, style.TEXT)


def _status(facts: Facts) -> str:
    if facts.closed:
        return "Closed. No entry can change these figures unless the year is reopened."
    if facts.made_on <= facts.last_day:
        return "The year had not ended when this was made, so its figures may still change."
    return "Not closed when this was made, so a back-dated entry could change its figures."
