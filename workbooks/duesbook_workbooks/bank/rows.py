"""The rows of a bank's CSV file or tab as lines, checked against its running balance."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import partial
from typing import NamedTuple, TypeVar

from duesbook_ledger import money
from duesbook_ledger.bank.statements import Line
from duesbook_ledger.settings import Settings
from duesbook_workbooks.bank import entries
from duesbook_workbooks.bank.columns import Columns, Field, find_columns
from duesbook_workbooks.bank.entries import ReadStatement, StatementError
from duesbook_workbooks.cells import Broken, Cell, Formatted, Tab, is_blank, quoted
from duesbook_workbooks.faults import Fault
from duesbook_workbooks.headers import parse_header
from duesbook_workbooks.mappings import Mappings
from duesbook_workbooks.number_formats import meaning, padded
from duesbook_workbooks.reading.amounts import Amount, AmountColumn
from duesbook_workbooks.reading.dates import DateColumn
from duesbook_workbooks.reading.table import some
from duesbook_workbooks.reading.values import (
    CellError,
    Value,
    bare_value,
    has_lost_digits,
    read_currency,
)
from duesbook_workbooks.signs import currency_named

_T = TypeVar("_T")
_MONEY = (Field.AMOUNT, Field.MONEY_IN, Field.MONEY_OUT, Field.BALANCE)
_WAYS = {
    **dict.fromkeys(("c", "cr", "credit", "crdt", "in"), 1),
    **dict.fromkeys(("d", "dr", "debit", "dbit", "out"), -1),
}
_MARKED = re.compile(r"(.*\d) ?(CR|DR)", re.IGNORECASE)
_AS_FIGURE = re.compile(r"(\d+|\d{1,3}(?:[,. ]\d{3})+)(?:[.,]00?)?")
_NOT_BOOKED = {"pending", "declined", "failed", "reverted", "cancelled"}
_RETURNED = re.compile(r"\b(returned|unpaid|reversal)\b", re.IGNORECASE)
_CARRIED = re.compile(r"(opening|closing) balance|(balance )?(brought|carried) forward|totals?:?")


class _Row(NamedTuple):
    number: int
    line: Line
    balance: Decimal | None


def read_rows(tab: Tab, settings: Settings, mappings: Mappings) -> list[ReadStatement]:
    columns = find_columns(tab.rows, mappings)
    advice = 'say which is which with duesbook bank --map "Its Header=%s"'
    if columns is None:
        raise StatementError(f"it has no headers for a date and an amount; {advice % 'Date'}")
    if columns.names_members:
        raise StatementError("it has a column of members, so it is a sheet; post it instead")
    if columns.rivals:
        field = columns.rivals[0]
        raise StatementError(f"two columns could both be {field}; rename or remove one")
    if not columns.places.keys() & {Field.DESCRIPTION, Field.REFERENCE, Field.PAYER}:
        raise StatementError(f"no column says what its lines are; {advice % 'Description'}")
    if not columns.places.keys() & {Field.AMOUNT, Field.MONEY_OUT}:
        raise StatementError(f"it has no column for money out; {advice % 'Money Out'}")

    table = _Table(tab, columns, settings)
    accounts: dict[tuple[str, str], list[_Row]] = {}
    for number in table.body:
        row = table.row(number)
        account = _account(table.text(number, Field.ACCOUNT))
        accounts.setdefault((account, row.line.currency), []).append(row)
    found = [_statement(account, each) for (account, _), each in accounts.items()]
    return [*found, ReadStatement("csv", None, [], notes=table.notes)] if table.notes else found


def _account(text: str) -> str:
    """A spreadsheet takes an account's number for a figure, and drops its leading zeros."""
    text = text.removeprefix("'")
    if figure := _AS_FIGURE.fullmatch(text):
        return re.sub(r"\D", "", figure[1]).zfill(8)
    return text


class _Table:
    def __init__(self, tab: Tab, columns: Columns, settings: Settings) -> None:
        self._rows, self._columns, self._settings = tab.rows, columns, settings
        split = {Field.MONEY_IN, Field.MONEY_OUT} <= columns.places.keys()
        signed = Field.AMOUNT in columns.places and not split
        self._sums = (Field.AMOUNT,) if signed else (Field.MONEY_IN, Field.MONEY_OUT)
        self.body: list[int] = []
        self.notes: list[str] = []
        self._sort_rows()
        self._refuse_merges(tab)

        days = {self._value(number, Field.DATE) for number in self.body}
        self._dates = DateColumn(days, str(self._header(Field.DATE)), settings, tab.dates_from_1904)
        figures = {self._figure(number, field)[0] for number in self.body for field in _MONEY}
        self._amounts = AmountColumn(figures - {""}, settings)
        self._way_at = self._column_of_ways() if signed else None
        self._out_is_signed = not signed and all(
            self._amount(number, Field.MONEY_OUT).number <= 0 for number in self.body
        )
        if self._dates.note:
            self.notes.append(f"Date {self._dates.note}.")

    def _sort_rows(self) -> None:
        header, remarks, pending = self._columns.header, [], 0
        first = self._columns.first_row
        for number, cells in enumerate(self._rows[first:], first + 1):
            filled = [cell for cell in cells if not is_blank(cell)]
            if not filled or list(cells) == list(header):
                continue
            day, status = (self.text(number, f).casefold() for f in (Field.DATE, Field.STATUS))
            has_sum = any(self.text(number, field) for field in self._sums)
            carried = any(_CARRIED.fullmatch(str(cell).strip().lower()) for cell in filled)
            dated = any(map(str.isdigit, day))
            if {day, status} & _NOT_BOOKED:
                pending += 1
            elif not (has_sum and dated) and (carried or not (has_sum or dated or filled[2:])):
                remarks.append(number)
            elif not all(map(is_blank, cells[len(header) :])):
                raise StatementError(
                    f"row {number} has more cells than the headers, so they may be in the wrong "
                    "columns; put quotes round any value with a comma in it"
                )
            elif not has_sum:
                raise StatementError(f"row {number} has no amount; download it again")
            else:
                self.body.append(number)
        self.notes += entries.pending_notes(pending)
        if remarks:
            self.notes.append(f"Left out {some('row', remarks)}, taken for a total or a remark.")

    def _refuse_merges(self, tab: Tab) -> None:
        body, places = set(self.body), set(self._columns.places.values())
        for top, left, bottom, _ in tab.merged:
            if top < bottom and left in places and body & {top + 1, top + 2} == {top + 1, top + 2}:
                raise StatementError(f"row {top + 1} is merged with the next; unmerge its cells")

    def _column_of_ways(self) -> int | None:
        """Some banks give amounts no sign, and say Credit or Debit beside them."""
        if any(self._amount(number, Field.AMOUNT).number < 0 for number in self.body):
            return None
        places = range(len(self._columns.header))
        return next(
            (at for at in places if all(self._cell(n, at).casefold() in _WAYS for n in self.body)),
            None,
        )

    def row(self, number: int) -> _Row:
        day: date = self._read(
            number, Field.DATE, self._dates.read, self._value(number, Field.DATE)
        )
        sums = [self._amount(number, field) for field in self._sums]
        amount = sums[0].number
        if len(sums) == 2:
            if amount and sums[1].number:
                raise StatementError(f"row {number} has money both in and out; download it again")
            amount += sums[1].number if self._out_is_signed else -sums[1].number
        elif self._way_at is not None:
            amount *= _WAYS[self._cell(number, self._way_at).casefold()]
        units = [each.unit for each in sums]
        units += [parse_header(self._header(field)).unit for field in self._sums]
        currency = self._currency(number, [unit for unit in units if unit])
        kind = self.text(number, Field.TYPE)
        words = (self.text(number, field) for field in (Field.DESCRIPTION, Field.REFERENCE))
        line = Line(
            day,
            amount,
            currency,
            entries.joined(*words) or kind,
            payer=self.text(number, Field.PAYER) or None,
            bank_id=self._bank_id(number),
            returned=bool(_RETURNED.search(kind)),
        )
        balance = self._amount(number, Field.BALANCE).number
        stated = balance if self._figure(number, Field.BALANCE)[0] != "" else None
        return _Row(number, entries.checked_line(line), stated)

    def _currency(self, number: int, signs: Sequence[str]) -> str:
        """`$` is the dollar that the row names, or else the book's."""
        usual, named = self._settings.currency, set()
        if stated := self.text(number, Field.CURRENCY):
            usual = self._read(number, Field.CURRENCY, partial(read_currency, usual=usual), stated)
            named.add(usual)
        for sign in signs:
            if (currency := currency_named(sign, usual)) is None:
                raise StatementError(
                    f"row {number} is marked {sign}, which doesn't say its currency; correct the "
                    "sign in the cell or its format, or add a Currency column"
                )
            named.add(currency)
        if len(named) > 1:
            raise StatementError(f"row {number} is in two currencies at once; download it again")
        return named.pop() if named else usual

    def _bank_id(self, number: int) -> str | None:
        """One that Excel has rounded could be another line's too."""
        value = self._value(number, Field.ID)
        return None if has_lost_digits(value) else self.text(number, Field.ID) or None

    def text(self, number: int, field: Field) -> str:
        at = self._columns.places.get(field)
        if at is not None and self._raw(number, at) == Broken(None):
            why = Fault.NO_SAVED_VALUE.error(column=field).message
            raise StatementError(f"in row {number}, {why.removesuffix('.')}")
        return "" if at is None else self._cell(number, at)

    def _raw(self, number: int, at: int | None) -> Cell:
        cells = self._rows[number - 1]
        return cells[at] if at is not None and at < len(cells) else None

    def _cell(self, number: int, at: int) -> str:
        cell = self._raw(number, at)
        value = bare_value(cell)
        if isinstance(value, Decimal):
            pattern = meaning(cell.format).pattern if isinstance(cell, Formatted) else ()
            return padded(str(value), pattern) if pattern and str(value).isdigit() else f"{value:f}"
        return str((value.error if isinstance(value, Broken) else value) or "")

    def _value(self, number: int, field: Field) -> Value:
        """A workbook's dates and numbers as they are, and anything else as text."""
        value = bare_value(self._raw(number, self._columns.places.get(field)))
        return value if isinstance(value, date | Decimal) else self.text(number, field)

    def _header(self, field: Field) -> Cell:
        return self._columns.header[self._columns.places[field]]

    def _figure(self, number: int, field: Field) -> tuple[Value, int]:
        """Its digits, and the sign that a CR or DR after them gives."""
        text = self._value(number, field)
        if isinstance(text, str) and (marked := _MARKED.fullmatch(text)):
            return marked[1], 1 if field is Field.MONEY_OUT else _WAYS[marked[2].casefold()]
        return "" if text == "-" else text, 1

    def _amount(self, number: int, field: Field) -> Amount:
        figure, sign = self._figure(number, field)
        if figure == "":
            return Amount(money.ZERO, None)
        found = self._read(number, field, self._amounts.read, figure)
        cell = self._raw(number, self._columns.places[field])
        if isinstance(cell, Formatted):
            shown = meaning(cell.format)
            return Amount(found.number, "%" if shown.percent else shown.sign)
        return found._replace(number=found.number * sign)

    def _read(self, number: int, field: Field, read: Callable[[Value], _T], text: Value) -> _T:
        try:
            return read(text)
        except CellError as error:
            fault = error.fault if text != "" else Fault.BLANK
            why = fault.error(column=field, value=quoted(text), **error.fields).message
            raise StatementError(f"in row {number}, {why.removesuffix('.')}") from None


def _statement(account: str, rows: list[_Row]) -> ReadStatement:
    """Banks list the newest first or last. Some turn the days round, but not a day's lines."""
    orders = [sorted(each, key=lambda row: row.line.day) for each in (rows, rows[::-1])]
    if rows[0].line.day > rows[-1].line.day:
        orders.reverse()
    tried = [(list(_breaks(order)), order) for order in (*orders, rows, rows[::-1])]
    breaks, order = min(tried, key=lambda each: len(each[0]))
    lines = entries.with_own_ids([row.line for row in order])
    return ReadStatement("csv", account or None, lines, breaks[0] if breaks else None)


def _breaks(rows: Sequence[_Row]) -> Iterator[str]:
    reached = None
    for number, line, balance in rows:
        if reached is not None:
            reached += line.amount
            if balance is not None and balance != reached:
                stated, expected = (money.spoken(x, line.currency) for x in (balance, reached))
                yield f"Row {number} has a balance of {stated}, but the lines come to {expected}."
        reached = reached if balance is None else balance
