"""A report as text: CSV and JSON for programs, and a table for the terminal."""

import csv
import io
from collections.abc import Callable, Iterator
from datetime import date, datetime
from decimal import Decimal

from rich.cells import cell_len

from duesbook_ledger.core.reporting.sections import LineKind, line_columns, section_lines
from duesbook_ledger.core.reporting.table import (
    CURRENCY,
    ColumnKind,
    Measure,
    ReportRow,
    ReportTable,
    Totals,
)
from duesbook_ledger.core.values import money
from duesbook_ledger.core.values.text import listed, spoken_date

Plain = str | int | None

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"  # part of the spelling in some scripts


def to_json_rows(table: ReportTable) -> list[dict[str, Plain]]:
    titles = [column.title for column in table.columns]
    return [dict(zip(titles, row, strict=True)) for row in _plain_rows(table, str)]


def to_csv(table: ReportTable) -> str:
    """Lines end in a bare newline, so that a text stream can give them its platform's ending."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(column.title for column in table.columns)
    writer.writerows(_plain_rows(table, _never_a_formula))
    return out.getvalue()


def to_terminal(table: ReportTable) -> str:
    """Columns are as wide as what they hold, whatever the window: no figure is cut or wrapped."""
    heading = [_printable(f"{table.book_name}: {table.title} {scope(table)}"), ""]
    if not table.rows:
        return "\n".join([*heading, "Nothing to report.", ""])

    columns = line_columns(table) if table.in_sections else table.columns
    blocks = [[[column.title for column in columns]], *_blocks(table)]
    widths = [
        max(_width(row[at]) for block in blocks for row in block if len(row) > 1)
        for at in range(len(columns))
    ]
    pads = [
        str.rjust if column.kind.is_figure or column.kind is ColumnKind.NUMBER else str.ljust
        for column in columns
    ]

    def line(row: list[str]) -> str:
        if len(row) == 1:  # words that run across the columns
            return row[0]
        cells = zip(row, pads, widths, strict=True)
        padded = [pad(text, width + len(text) - _width(text)) for text, pad, width in cells]
        return "  ".join(padded).rstrip()

    rule = "\n" + "  ".join("-" * width for width in widths) + "\n"
    return "\n".join([*heading, rule.join("\n".join(map(line, b)) for b in blocks if b), ""])


def scope(table: ReportTable) -> str:
    """`as of 3 Apr 2026`, after the member or whatever else the report is narrowed to."""
    day = spoken_date(table.as_of)
    when = f"from {spoken_date(table.since)} to {day}" if table.since else f"as of {day}"
    about = [table.member, *table.narrowed] if table.member else table.narrowed
    return f"for {listed(about)} {when}" if about else when


def _plain_rows(table: ReportTable, text: Callable[[str], str]) -> Iterator[list[Plain]]:
    currency_at = table.columns.index(CURRENCY)
    for row in table.rows:
        cells: list[Plain] = []
        for value in row:
            if isinstance(value, str):
                cells.append(text(value))
            elif isinstance(value, Measure):
                cells.append(f"{value:f}")
            elif isinstance(value, Decimal):
                cells.append(money.plain(value, str(row[currency_at])))
            else:
                cells.append(value.isoformat() if isinstance(value, date) else value)
        yield cells


def _never_a_formula(text: str) -> str:
    # Older Pythons leave a lone carriage return unquoted, where it would start a new row.
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_STARTS) else text


def _blocks(table: ReportTable) -> list[list[list[str]]]:
    """The lines that stand between one rule and the next."""
    if not table.in_sections:
        at = table.columns.index(CURRENCY)
        return [[_shown(e, str(e[at])) for e in rows] for rows in (table.rows, _total_rows(table))]
    blocks: list[list[list[str]]] = []
    for line in section_lines(table):
        words, *rest = _shown(line.cells, line.currency)
        indented = "  " * (line.kind is LineKind.ITEM) + words
        if line.kind in (LineKind.HEADING, LineKind.CLOSING):
            blocks.append([])
        blocks[-1].append([indented] if line.is_only_words else [indented, *rest])
    return blocks


def _total_rows(table: ReportTable) -> Iterator[ReportRow]:
    totals = Totals(table.columns)
    for row in table.rows:
        totals.add(row)
    for currency, sums in totals.by_currency().items():
        labels = {0: "Total", table.columns.index(CURRENCY): currency}
        yield tuple(sums.get(at, labels.get(at)) for at in range(len(table.columns)))


def _shown(row: ReportRow, currency: str) -> list[str]:
    amount = f",.{money.decimal_places(currency)}f"
    cells = []
    for value in row:
        if isinstance(value, str):
            cells.append(_printable(value))
        elif isinstance(value, Measure):
            cells.append(f"{value:,f}")
        elif isinstance(value, Decimal):
            cells.append(format(value + money.ZERO, amount))  # adding zero turns -0 into 0
        elif isinstance(value, datetime):
            cells.append(f"{value:%Y-%m-%d %H:%M}")
        else:
            cells.append("" if value is None else str(value))
    return cells


def _printable(text: str) -> str:
    """Text that can't move the cursor, recolour the screen or reverse the figures beside it."""
    if text.isprintable():
        return text
    return "".join(
        c if c.isprintable() or c in _JOINERS else " " if c.isspace() else ascii(c)[1:-1]
        for c in text
    )


def _width(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)
