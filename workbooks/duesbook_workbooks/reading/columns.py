"""Reading a whole column by its kind. Each distinct cell is converted once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

from duesbook_ledger.core.sheets.declaring import CLEAR, Column, Kind
from duesbook_ledger.core.values.amounts import Percent
from duesbook_ledger.core.values.refusals import RowError
from duesbook_ledger.core.values.settings import Settings
from duesbook_workbooks.cells import Broken, Cell, Formatted, quoted
from duesbook_workbooks.faults import Fault
from duesbook_workbooks.headers import parse_header
from duesbook_workbooks.number_formats import meaning, padded
from duesbook_workbooks.reading import values
from duesbook_workbooks.reading.amounts import AmountColumn, not_a_figure
from duesbook_workbooks.reading.dates import DateColumn
from duesbook_workbooks.reading.times import read_time
from duesbook_workbooks.reading.values import CellError, Value

CLEARED = object()  # the value of a cell that asks for its field to be erased

_MOST_DIGITS = 9
_DASHES = frozenset({"-", "--", "\N{EN DASH}", "\N{EM DASH}"})
_NOTHING = frozenset({"n/a", "na", "none", "null", "nil"})


@dataclass(frozen=True, slots=True)
class ReadColumn:
    values: list[object]  # for each row: its value, None for a blank, CLEARED or a RowError
    signs: list[tuple[str, ...]] | None  # for each row, the currency signs on it, if any row has
    note: str | None
    turned: list[int]  # the rows whose date may once have been read the other way round


def read_column(
    column: Column, header: Cell, cells: Sequence[Cell], settings: Settings, from_1904: bool
) -> ReadColumn:
    if bool in set(map(type, cells)):  # as keys, True and the number 1 are the same
        cells = [str(cell).upper() if isinstance(cell, bool) else cell for cell in cells]
    bare = {cell: values.bare_value(cell) for cell in dict.fromkeys(cells)}

    def present() -> list[Value]:
        return [v for v in map(bare.get, cells) if v is not None and not isinstance(v, Broken)]

    note = None
    turned: list[int] = []
    signs: dict[Cell, tuple[str, ...]] = {}
    convert: Callable[[Cell, Value], object]
    if column.kind.is_figure:
        amounts = AmountColumn(present(), settings, column.kind)
        note = amounts.note
        convert = _figure_reader(column, parse_header(header).unit, amounts, signs)
    elif column.kind in (Kind.CODE, Kind.TEXT):
        convert = partial(_read_identifier, column)
    else:
        if column.kind is Kind.DATE:
            dates = DateColumn(
                present(), str(header), settings, from_1904, birthdays=column.is_birthday
            )
            note = dates.note
            if either := dates.turned:
                turned = [at for at, cell in enumerate(cells) if bare[cell] in either]
            read: Callable[[Value], object] = dates.read
        elif column.words:
            read = values.word_reader(column.words, counts=column.kind is Kind.COUNT)
        else:
            read = _simple_reader(column.kind, settings)

        def convert(_: Cell, value: Value) -> object:
            return read(value)

    results = {cell: _result(column, cell, value, convert) for cell, value in bare.items()}
    return ReadColumn(
        list(map(results.__getitem__, cells)),
        [signs.get(cell, ()) for cell in cells] if signs else None,
        note,
        turned,
    )


def _result(
    column: Column,
    cell: Cell,
    value: Value | Broken | None,
    convert: Callable[[Cell, Value], object],
) -> object | RowError:
    if value is None:
        return None
    if isinstance(value, Broken):
        fault = Fault.ERROR_CELL if value.error else Fault.NO_SAVED_VALUE
        return fault.error(column=column.title, value=quoted(value.error))
    try:
        if isinstance(value, str) and len(value) <= len(CLEAR):
            word = value.casefold()
            if word == CLEAR:
                if column.clearable:
                    return CLEARED
                raise CellError(Fault.CANNOT_CLEAR)
            if _means_blank(word, column):
                return None
        return convert(cell, value)
    except CellError as error:
        return error.fault.error(column=column.title, value=quoted(value), **error.fields)


def _means_blank(word: str, column: Column) -> bool:
    if column.required or column.kind in (Kind.CODE, Kind.TEXT, Kind.PRICE):
        return word in _DASHES
    # A blank amount can mean "all of it", which is the opposite of "nil".
    nil_is_blank = column.kind not in (Kind.MONEY, Kind.QUANTITY) or column.blank_is_nil
    return nil_is_blank and (word in _DASHES or word in _NOTHING)


def _simple_reader(kind: Kind, settings: Settings) -> Callable[[Value], object]:
    readers: dict[Kind, Callable[[Value], object]] = {
        Kind.TIME: partial(read_time, ending=False),
        Kind.END_TIME: partial(read_time, ending=True),
        Kind.YEAR: values.read_year,
        Kind.COUNT: values.read_count,
        Kind.CURRENCY: partial(values.read_currency, usual=settings.currency),
        Kind.YES_NO: values.read_yes_no,
    }
    return readers[kind]


def _read_identifier(column: Column, cell: Cell, value: Value) -> str:
    text = values.read_text(value, column)
    if isinstance(cell, Formatted) and text.isdigit() and (pattern := meaning(cell.format).pattern):
        return values.read_text(padded(text, pattern), column)
    return text


def _figure_reader(
    column: Column,
    header_unit: str | None,
    amounts: AmountColumn,
    signs: dict[Cell, tuple[str, ...]],
) -> Callable[[Cell, Value], Decimal | int | Percent]:
    """A reader that records, in `signs`, the currency signs that it finds for each cell."""

    def read(cell: Cell, value: Value) -> Decimal | int | Percent:
        number, unit = amounts.read(value)
        if isinstance(cell, Formatted):
            shown = meaning(cell.format)
            unit = "%" if shown.percent else shown.sign
            if shown.percent:
                number = values.without_noise(cell.number * 100)
        if not column.kind.is_money and (unit or header_unit):
            raise CellError(not_a_figure(column.kind))
        if column.kind.is_quantity:
            return _whole(number, column.kind)
        if (unit or header_unit) == "%":
            if column.kind is not Kind.DISCOUNT:
                raise CellError(Fault.PERCENT_AMOUNT)
            if unit is None and 0 < number <= 1:
                large = f"{(number * 100).normalize():f}"
                raise CellError(Fault.AMBIGUOUS_PERCENT, small=number, large=large)
            return Percent(number)
        if found := tuple(sign for sign in (unit, header_unit) if sign and sign != "%"):
            signs[cell] = found
        return number

    return read


def _whole(number: Decimal, kind: Kind) -> Decimal | int:
    whole = number.to_integral_value()
    if whole != number or whole.adjusted() >= _MOST_DIGITS:
        raise CellError(Fault.NOT_A_COUNT)
    return whole if kind is Kind.SIGNED_QUANTITY else int(whole)
