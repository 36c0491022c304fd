"""Reading a column of dates.

`03/04/2025` means nothing by itself, so the order of day and month is decided once for a column:
by any of its cells that can be read only one way, or else by its header or the book's locale.
"""

import re
from collections.abc import Collection
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cache

from babel import Locale

from duesbook_ledger import limits
from duesbook_ledger.settings import Settings
from duesbook_workbooks.cells import quoted
from duesbook_workbooks.faults import Fault
from duesbook_workbooks.reading.values import FULL_WIDTH, CellError, Value

_TIME = re.compile(
    r"(?:,? (?:at )?|t)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]\.?m\.?)?"
    r" ?(?P<zone>z|utc|gmt|[+-]\d\d(?::?\d\d)?)?$"
)
_NUMERIC = re.compile(r"(\d{1,2}) ?[-/. ] ?(\d{1,2}) ?[-/. ] ?(\d{4}|\d\d)\.?", re.ASCII)
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/. ] ?(\d{1,2}) ?[-/. ] ?(\d{1,2})\.?", re.ASCII)
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)", re.ASCII)
_SERIAL = re.compile(r"([2-6]\d{4})(?:[.,]\d+)?", re.ASCII)  # 1954 to 2091
_WORD = re.compile(r"[0-9]{1,8}|[^\W\d_]+")
_FILLERS = frozenset({"st", "nd", "rd", "th", "of", "the", "de", "er", "tues", "thur", "thurs"})
_LAST_SHORT_YEAR = 49  # 49 is 2049, and 50 is 1950


class DateColumn:
    def __init__(
        self, values: Collection[Value], header: str, settings: Settings, from_1904: bool
    ) -> None:
        self._settings = settings
        self._epoch = date(1904, 1, 1) if from_1904 else date(1899, 12, 30)
        # Among dates typed as 130425, 30425 is 3 April with its zero dropped, and no serial.
        self._serials = not any(re.fullmatch(r"\d{6}", str(value)) for value in values)

        self._examples: dict[bool, str] = {}  # by whether the day comes first
        undecided = False
        for value in values:
            if isinstance(value, str) and (match := _NUMERIC.fullmatch(_bare(value))):
                first, second = int(match[1]), int(match[2])
                if 0 < min(first, second) <= 12 < max(first, second) <= 31:
                    self._examples.setdefault(first > 12, value)
                else:
                    undecided = True

        self._usual = _order_in(header)
        if self._usual is None:
            self._usual = _order_in(Locale.parse(settings.locale).date_formats["short"].pattern)
        self._day_first = next(iter(self._examples), self._usual)
        against_custom = len(self._examples) == 1 and self._usual not in (None, self._day_first)

        # Given dates in a foreign order, Excel swaps those it can and leaves the rest as text.
        days = [value.day for value in values if isinstance(value, date)]
        self._swapped = against_custom and not undecided and max(days, default=31) <= 12

        self.note = None
        if against_custom:
            self.note = (
                f"was read with the {'day' if self._day_first else 'month'} first, "
                f"as in {quoted(self._examples[bool(self._day_first)])}"
            )

    def read(self, value: Value) -> date:
        if not isinstance(value, date):
            day = self._typed(f"{value:f}" if isinstance(value, Decimal) else value)
        elif self._swapped and value.day != value.month:
            raise CellError(Fault.SWAPPED_DATE, example=quoted(*self._examples.values()))
        else:
            day = value
        if not limits.FIRST_YEAR <= day.year <= limits.LAST_YEAR:
            raise CellError(Fault.DATE_OUT_OF_RANGE, first=limits.FIRST_YEAR, last=limits.LAST_YEAR)
        return day

    def _typed(self, text: str) -> date:
        bare = _bare(text)
        if self._serials and (match := _SERIAL.fullmatch(bare)):
            return self._epoch + timedelta(days=int(match[1]))
        try:
            if match := _YEAR_FIRST.fullmatch(bare) or _COMPACT.fullmatch(bare):
                time = _TIME.search(text.lower())
                if time and time["zone"]:
                    instant = re.sub(" ?(UTC|GMT)", "Z", text.upper())
                    return datetime.fromisoformat(instant).astimezone(self._settings.zone).date()
                return date(*map(int, match.groups()))
            if match := _NUMERIC.fullmatch(bare):
                return self._numeric(int(match[1]), int(match[2]), match[3])
            return self._worded(bare)
        except (ValueError, OverflowError):
            raise CellError(Fault.IMPOSSIBLE_DATE) from None

    def _numeric(self, first: int, second: int, year: str) -> date:
        if self._usual is None and len(year) == 2:  # where the year comes first, it may here too
            raise CellError(Fault.AMBIGUOUS_DATE)
        if first == second or min(first, second) > 12 or max(first, second) > 31:
            return date(_full_year(year), second, first)
        if len(self._examples) == 2:
            if max(first, second) <= 12 or self._usual not in (None, first > 12):
                raise CellError(
                    Fault.MIXED_DATES,
                    day_first=quoted(self._examples[True]),
                    month_first=quoted(self._examples[False]),
                )
            return date(_full_year(year), min(first, second), max(first, second))
        if self._day_first is None:
            raise CellError(Fault.AMBIGUOUS_DATE)
        day, month = (first, second) if self._day_first else (second, first)
        return date(_full_year(year), month, day)

    def _worded(self, text: str) -> date:
        months, weekdays = _calendar_words(self._settings.locale)
        words = [word for word in _WORD.findall(text) if word not in _FILLERS]
        if len(words) == 4 and words[0] in weekdays:
            del words[0]
        named = [months[word] for word in words if word in months]
        numbers = [word for word in words if word.isascii() and word.isdigit()]
        if len(words) == 3 and len(named) == 1 and len(numbers) == 2:
            day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
            if len(day) <= 2 and len(year) in (2, 4):
                return date(_full_year(year), named[0], int(day))
        raise CellError(Fault.NOT_A_DATE)


def is_month(word: str) -> bool:
    return word.casefold() in _calendar_words("en")[0]


def _bare(text: str) -> str:
    """In lower case, and without a time of day."""
    return _TIME.sub("", text.translate(FULL_WIDTH).lower().removeprefix("'"))


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year <= _LAST_SHORT_YEAR else 1900)


def _order_in(pattern: str) -> bool | None:
    """Whether a pattern such as `dd/mm/yyyy` has the day first; None if it doesn't say."""
    match = re.search(r"\b(d+\W+m+|m+\W+d+)\W+y", pattern.lower())
    return match[1].startswith("d") if match else None


@cache
def _calendar_words(locale_name: str) -> tuple[dict[str, int], frozenset[str]]:
    """The names of the months and of the weekdays, in English and in the book's language."""
    months = {"sept": 9}
    weekdays: set[str] = set()
    for locale in (Locale("en"), Locale.parse(locale_name)):
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                for number, name in locale.months[context][width].items():
                    months[name.lower().rstrip(".")] = number
                weekdays.update(n.lower().rstrip(".") for n in locale.days[context][width].values())
    return months, frozenset(weekdays)
