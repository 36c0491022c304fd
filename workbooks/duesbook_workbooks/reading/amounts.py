"""Reading a column of amounts.

`3.000` is three in London and three thousand in Berlin, so the decimal mark is decided once for a
column, by those of its cells that can be read only one way.
"""

import re
from collections.abc import Collection
from decimal import Decimal
from typing import NamedTuple

from babel import numbers

from duesbook_ledger import money
from duesbook_ledger.settings import Settings
from duesbook_workbooks.cells import quoted
from duesbook_workbooks.faults import Fault
from duesbook_workbooks.reading.values import FULL_WIDTH, CellError, Value, without_noise
from duesbook_workbooks.sheets import Kind
from duesbook_workbooks.signs import is_sign

_PARTS = re.compile(r"(\D*?)((?:(?<![^\W\d])[.,])?\d(?:[\d.,' ]*\d)?)(\D*)")
_LOOKALIKES = FULL_WIDTH | str.maketrans(
    "\N{MINUS SIGN}\N{EN DASH}\N{RIGHT SINGLE QUOTATION MARK}", "--'"
)
_SCIENTIFIC = re.compile(r"\d\.(\d+)E\+?(\d{1,2})", re.IGNORECASE)
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_WRITTEN_WITH = {  # thousands come in threes, or in India's twos and a three
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{group}' ])(?:(?:\d{{3}}\2)*|(?:\d\d\2)*)\d{{3}})(?:[{mark}](\d+))?"
    )
    for mark, group in (".,", ",.")
}
_MEASURE = re.compile(r"(?<=\d) ?(kwh|m3|m³|units?)$", re.IGNORECASE)
_LONGEST_AMOUNT = 60


class Amount(NamedTuple):
    number: Decimal
    unit: str | None  # a currency sign, or %


class _Typed(NamedTuple):
    digits: str
    negative: bool
    unit: str | None
    marks: str  # the decimal marks with which the digits make sense


class AmountColumn:
    def __init__(
        self, values: Collection[Value], settings: Settings, kind: Kind = Kind.MONEY
    ) -> None:
        self._kind = kind
        self._usual = "," if numbers.get_decimal_symbol(settings.locale) == "," else "."
        self._three_places = money.decimal_places(settings.currency) >= 3
        self._typed = {
            value: _take_apart(value if kind.is_money else _MEASURE.sub("", value))
            for value in values
            if isinstance(value, str)
        }
        self._examples: dict[str, str] = {}  # by decimal mark
        for text, typed in self._typed.items():
            if typed and len(typed.marks) == 1:
                self._examples.setdefault(typed.marks, text)

        self.note = None
        if len(self._examples) == 1 and self._usual not in self._examples:
            mark, example = next(iter(self._examples.items()))
            name = "comma" if mark == "," else "point"
            self.note = f"was read with a decimal {name}, as in {quoted(example)}"

    def read(self, value: Value) -> Amount:
        if isinstance(value, Decimal):
            return Amount(without_noise(value), None)
        if not isinstance(value, str):
            raise CellError(Fault.BECAME_DATE)
        typed = self._typed[value]
        if typed is None:
            raise CellError(not_a_figure(self._kind))
        number = without_noise(_number(typed.digits, self._mark_for(typed)))
        return Amount(-number if typed.negative else number, typed.unit)

    def _mark_for(self, typed: _Typed) -> str:
        mixed = len(self._examples) == 2
        if either := _EITHER_WAY.fullmatch(typed.digits):
            return self._settle(either, mixed)
        if mixed and self._usual not in typed.marks:
            point, comma = quoted(self._examples["."]), quoted(self._examples[","])
            raise CellError(Fault.MIXED_DECIMAL_MARKS, point=point, comma=comma)
        return typed.marks[0]

    def _settle(self, either: re.Match[str], mixed: bool) -> str:
        """The decimal mark for `1,000` or `3.000`."""
        written = either[1]
        mark = next(iter(self._examples), self._usual)
        fine = self._kind in (Kind.NUMBER, Kind.PRICE)
        if written != mark:
            # A unit seldom costs thousands, so the locale alone doesn't make it so.
            plausible = self._kind is not Kind.PRICE or bool(self._examples)
        else:
            # Money seldom has three decimals, so that needs the column and the locale to agree.
            agreed = mark == self._usual and (bool(self._examples) or self._three_places)
            plausible = fine or (agreed and not self._kind.is_quantity)
        if plausible and not mixed:
            return mark
        small = _number(either[0], written)
        large = int(small * 1000)
        if fine:
            raise CellError(
                Fault.AMBIGUOUS_NUMBER, small=f"{small:.4f}".replace(".", self._usual), large=large
            )
        fault = Fault.AMBIGUOUS_QUANTITY if self._kind.is_quantity else Fault.AMBIGUOUS_AMOUNT
        raise CellError(fault, small=f"{small.normalize():f}", large=large)


def not_a_figure(kind: Kind) -> Fault:
    if kind.is_quantity:
        return Fault.NOT_A_COUNT
    return Fault.NOT_A_NUMBER if kind is Kind.NUMBER else Fault.NOT_AN_AMOUNT


def _take_apart(text: str) -> _Typed | None:
    if len(text) > _LONGEST_AMOUNT:
        return None
    if (power := _SCIENTIFIC.fullmatch(text)) and len(power[1]) - int(power[2]) >= 2:
        text = f"{Decimal(text):f}0000"  # it has kept its pennies, which 1.23457E+06 has not
    match = _PARTS.fullmatch(text.translate(_LOOKALIKES).removeprefix("'"))
    if not match:
        return None
    before, digits, after = match.groups()
    after = re.sub(r"^[.,]-+|^\.(?= |$)", "", after)  # 12.- and 12. are whole amounts
    signs = "".join(re.findall(r"[-+()]", f"{before}{after}"))
    units = re.findall(r"[^-+() ]+", f"{before} {after}")
    if signs not in ("", "+", "-", "()") or (signs == "()" and ("(" in after or ")" in before)):
        return None
    if len(units) > 1 or (units and units[0] != "%" and not is_sign(units[0])):
        return None
    marks = "".join(mark for mark, pattern in _WRITTEN_WITH.items() if pattern.fullmatch(digits))
    if not marks:
        return None
    return _Typed(digits, signs in ("-", "()"), units[0] if units else None, marks)


def _number(digits: str, mark: str) -> Decimal:
    whole, _, decimals = digits.partition(mark)
    return Decimal(f"{''.join(filter(str.isdigit, whole)) or 0}.{decimals}")
