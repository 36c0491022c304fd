"""Each line's date. Where day and month could be either way round, the lines' order may object."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from itertools import pairwise

from duesbook_workbooks.bank.questions import Choice
from duesbook_workbooks.bank.sorting import Row
from duesbook_workbooks.bank.table import Table
from duesbook_workbooks.bank.vocabulary import Field
from duesbook_workbooks.cells import quoted
from duesbook_workbooks.faults import Fault
from duesbook_workbooks.reading.dates import DateColumn
from duesbook_workbooks.reading.values import CellError, Value

_PATTERNS: dict[str, str] = {Choice.DAY_FIRST: "dd/mm/yyyy", Choice.MONTH_FIRST: "mm/dd/yyyy"}
_CHINESE = re.compile(r"(\d{4})年(\d\d?)月(\d\d?)日 ?")
_STAMP = re.compile(r"(20\d{6})\d{6}(?:\[.*\])?")
_NUMERIC = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)\b")


def settle_days(table: Table, rows: Sequence[Row]) -> list[str]:
    """Returns notes."""
    at = table.columns.of(Field.DATE)[0]
    values = [_value(table, row.number) for row in rows]
    texts = [value if isinstance(value, str) else "" for value in values]
    answer = table.answer(at, "order", list(_PATTERNS))
    told = _shown_by(texts) or _PATTERNS.get(answer or "", table.layout.dates)
    header = f"{table.columns.name(at)} {told or ''}"
    column = DateColumn(set(values), header, table.settings, table.tab.dates_from_1904)
    either_way = told is None and all(map(_NUMERIC.match, texts))
    for row, value in zip(rows, values, strict=True):
        if either_way and _is_unsettled(column, value):
            _ask_of_order(table, row, at)
        row.day = table.read(row.number, Field.DATE, column.read, value)
    if either_way and _fit_better_turned(rows):
        _ask_of_order(table, next(row for row in rows if row.day.day != row.day.month), at)
    return [f"Date {column.note}."] if column.note else []


def day_reader(table: Table, rows: Sequence[Row], places: Sequence[int]) -> Callable[[Value], date]:
    """For other columns of dates, which are written as the main one is."""
    at = table.columns.of(Field.DATE)[0]
    values = {table.value(row.number, each) for row in rows for each in (at, *places)} - {""}
    answer = table.answer(at, "order", list(_PATTERNS))
    told = _shown_by([each if isinstance(each, str) else "" for each in values])
    header = f"Date {told or _PATTERNS.get(answer or '', table.layout.dates) or ''}"
    return DateColumn(values, header, table.settings, table.tab.dates_from_1904).read


def _is_unsettled(column: DateColumn, value: Value) -> bool:
    try:
        column.read(value)
    except CellError as error:
        return error.fault is Fault.AMBIGUOUS_DATE
    return False


def _ask_of_order(table: Table, row: Row, at: int) -> None:
    prompt = f"Which is first in {quoted(table.cell(row.number, at))}: the day or the month?"
    table.ask(row.number, at, "order", prompt, list(_PATTERNS))
    table.stop_if_asked()


def _value(table: Table, number: int) -> Value:
    values = (table.value(number, at) for at in table.columns.of(Field.DATE))
    value = next((each for each in values if each != ""), "")
    if stamp := _STAMP.fullmatch(table.text(number, Field.DATE)):
        return stamp[1]
    return _CHINESE.sub(r"\1-\2-\3 ", value).strip() if isinstance(value, str) else value


def _shown_by(texts: Sequence[str]) -> str | None:
    """A bank writes all its dates one way, so a single 13th settles them. So do dots."""
    found = [match for match in map(_NUMERIC.match, texts) if match]
    if not found or len(found) < len(texts):
        return None
    if any(match[2] == "." or int(match[1]) > 12 for match in found):
        return _PATTERNS[Choice.DAY_FIRST]
    return _PATTERNS[Choice.MONTH_FIRST] if any(int(match[3]) > 12 for match in found) else None


def _fit_better_turned(rows: Sequence[Row]) -> bool:
    """Whether, with day and month changed round, they come into order or into one month."""
    days = [row.day for row in rows]
    turned = [date(day.year, day.day, day.month) for day in days]
    gathered = len({day.replace(day=1) for day in turned}) == 1 < len(set(days))
    return gathered or (_in_order(turned) and not _in_order(days))


def _in_order(days: Sequence[date]) -> bool:
    return all(a <= b for a, b in pairwise(days)) or all(a >= b for a, b in pairwise(days))
