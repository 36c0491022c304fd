"""A report in sections as a printed statement."""

import io
from decimal import Decimal
from itertools import groupby
from operator import attrgetter
from typing import BinaryIO

from duesbook_ledger.core.reporting.declaration import Report
from duesbook_ledger.core.reporting.sections import LineKind, line_columns, section_lines
from duesbook_ledger.core.reporting.table import CURRENCY, ReportTable, Value
from duesbook_ledger.core.values.money import decimal_places
from duesbook_ledger.core.values.text import capitalised
from duesbook_workbooks.pdf.pages import NOTE, PLAIN, STRONG, WIDTH, Column, Pages
from duesbook_workbooks.writing import style
from duesbook_workbooks.writing.formats import scope

_FIGURES_WIDTH = 364  # at most, so that the words have the rest
_FIGURE_WIDTH, _ROOMY_WIDTH = 78, 62
_SIZES = (9, 8, 7.5)


def is_printable(report: Report) -> bool:
    """Whether each of its lines is some words and their sums of money."""
    rest = report.columns[2:]
    return report.in_sections and all(each.kind.is_money or each == CURRENCY for each in rest)


def write_sections(table: ReportTable, out: BinaryIO) -> list[str]:
    """In smaller type if it would run over a page. Gives the characters that the font lacked."""
    for size in _SIZES:
        draft = io.BytesIO()
        pages = Pages(draft, table.book_name, table.title)
        pages.begin(table.title, table.book_name)
        pages.say(capitalised(scope(table)), NOTE, space_above=2)
        draw_sections(pages, table, size)
        if pages.count == 1:
            break
    lacking = pages.finish()
    out.write(draft.getvalue())
    return lacking


def height_of(table: ReportTable, size: float) -> float:
    """Roughly, with its column headings."""
    lines = section_lines(table)
    headings = sum(line.kind is LineKind.HEADING for line in lines)
    return (len(lines) + 2) * (size * 1.3 + 2 * _padding(size)) + headings * 2 * _padding(size)


def draw_sections(pages: Pages, table: ReportTable, size: float, *, space_above: int = 16) -> None:
    columns = line_columns(table)
    figures = [at for at, each in enumerate(columns) if each.kind.is_money]
    width = min(_FIGURE_WIDTH, _FIGURES_WIDTH // len(figures))
    is_narrow = width < _ROOMY_WIDTH
    size = min(size, 8) if is_narrow else size
    plain, strong = PLAIN._replace(size=size), STRONG._replace(size=size)
    if not table.rows:
        pages.say("Nothing to report.", space_above=12)
    for currency, lines in groupby(section_lines(table), attrgetter("currency")):
        first = Column(f"Amounts in {currency}", WIDTH - width * len(figures))
        titled = (Column(columns[at].title, width, is_money=True) for at in figures)
        pages.table(
            [first, *titled],
            size=size - 0.5 * is_narrow,
            padding=_padding(size),
            space_above=space_above,
        )
        for kind, cells, *_ in lines:
            words, amounts = str(cells[0]), [_figure(cells[at], currency) for at in figures]
            if kind is LineKind.HEADING:
                pages.subheading(words, strong._replace(colour=style.INK))
            elif any(amounts):
                fill = style.TINT if kind is LineKind.CLOSING else None
                pages.row([words, *amounts], plain if kind is LineKind.ITEM else strong, fill)
            else:
                pages.wide_row(words, plain)


def _padding(size: float) -> float:
    return (size - 7) * 1.25


def _figure(amount: Value, currency: str) -> str:
    """As accounts are printed: a dash for nothing, and brackets for less."""
    if not isinstance(amount, Decimal):
        return ""
    digits = f"{abs(amount):,.{decimal_places(currency)}f}"
    return f"({digits})" if amount < 0 else digits if amount else "\N{EN DASH}"
