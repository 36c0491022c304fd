"""The Checks tab: pairs of figures that must be equal, and a verdict in words and colour.

Ties compare one tab with another. The rest compare each detail tab with the totals that the
ledger gave when the workbook was made, which are plain numbers.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from xlsxwriter.worksheet import Worksheet

from duesbook_ledger.core.reporting.year_end.declaring import Tie, total
from duesbook_ledger.core.values.results import Status
from duesbook_workbooks.writing import style
from duesbook_workbooks.writing.canvas import Canvas, Formula, TextFormula
from duesbook_workbooks.writing.listing import width_of
from duesbook_workbooks.writing.year_end.details import Details

_VERDICT_ROW, _HEADER_ROW = 2, 4
_PASSES = "All checks pass."
_FAILS = "CHECKS FAIL: {}. See the Checks tab."


class _Check(NamedTuple):
    claim: str
    currency: str | None
    found: Formula
    expected: Formula | Decimal | int


def write_checks(
    canvas: Canvas, tab: Worksheet, details: Details, ties: Sequence[Tie]
) -> TextFormula:
    """Gives the verdict as a formula for another tab."""
    checks = list(_checks(details, ties))
    passed = [
        found.value == (expected.value if isinstance(expected, Formula) else expected)
        for _, _, found, expected in checks
    ]
    first, last = _HEADER_ROW + 2, _HEADER_ROW + 1 + len(checks)
    # Counting passes means that an error, or a cleared result, fails too.
    failing = f'{len(checks)}-COUNTIF({tab.name}!$C${first}:$C${last},"OK")'
    before, after = _FAILS.split("{}")
    verdict = TextFormula(
        f'=IF({failing}=0,"{_PASSES}","{before}"&({failing})&"{after}")',
        _PASSES if all(passed) else _FAILS.format(passed.count(False)),
    )
    write_verdict(canvas, tab, _VERDICT_ROW, 0, verdict)
    canvas.write_header(tab, _HEADER_ROW, ["Check", "Currency", "Result"], ["Found", "Expected"])
    for row, (check, ok) in enumerate(zip(checks, passed, strict=True), _HEADER_ROW + 1):
        test = f'=IF(IFERROR(D{row + 1}=E{row + 1},FALSE),"OK","FAILS")'
        look = style.amount(check.currency) if check.currency else style.COUNT
        canvas.write(tab, row, 0, check.claim, style.TEXT)
        canvas.write(tab, row, 1, check.currency, style.TEXT)
        result = TextFormula(test, "OK" if ok else "FAILS")
        canvas.write(tab, row, 2, result, style.status(Status.POSTED if ok else Status.REFUSED))
        canvas.write(tab, row, 3, check.found, look)
        canvas.write(tab, row, 4, check.expected, look)
    _redden(canvas, tab, (first - 1, 0, last - 1, 4), f'=$C{first}<>"OK"')
    tab.set_column(0, 0, max(width_of(check.claim) for check in checks))
    tab.set_column(1, 2, 12)
    tab.set_column(3, 4, max(16, *(width_of(check.found) for check in checks)))
    tab.freeze_panes(_HEADER_ROW + 1, 0)
    tab.repeat_rows(_HEADER_ROW)
    return verdict


def write_verdict(
    canvas: Canvas, tab: Worksheet, row: int, column: int, verdict: TextFormula
) -> None:
    look = style.status(Status.POSTED if verdict.value == _PASSES else Status.REFUSED)
    tab.set_row(row, style.HEADER_HEIGHT)
    canvas.write(tab, row, column, verdict, look._replace(bold=True))
    cell = f"{'AB'[column]}{row + 1}"
    _redden(canvas, tab, (row, column, row, column), f'={cell}<>"{_PASSES}"')


def _redden(canvas: Canvas, tab: Worksheet, cells: tuple[int, ...], when: str) -> None:
    words, behind = style.STATUS_COLOURS[Status.REFUSED]
    red = canvas.workbook.add_format({"font_color": words, "bg_color": behind, "bold": True})
    tab.conditional_format(*cells, {"type": "formula", "criteria": when, "format": red})


def _checks(details: Details, ties: Sequence[Tie]) -> Iterator[_Check]:
    for currency in details.currencies:
        for claim, left, right, _ in ties:
            yield _Check(claim, currency, *(details.formula(s, currency) for s in (left, right)))
    for title, detail in details.this_year.items():
        for what, found in detail.control_totals().items():
            yield _Check(f"{title}: the {what} is the ledger's", None, found, found.value)
        for currency in details.currencies:
            for column, at in detail.at.items():
                if at in detail.money:
                    found = details.formula(total(title, column), currency)
                    yield _Check(f"{title}: {column} is the ledger's", currency, found, found.value)
