"""Reading a time of day, as people type it and as Excel keeps it.

`6.30` and `6` could be morning or evening, and the number 18.5 could be 18:30 or 18:50. So a time
with no colon, no leading zero and no am or pm is read only where it has one meaning.
"""

import re
from datetime import date, time, timedelta, timezone
from decimal import Decimal

from duesbook_workbooks.cells import SERIAL_ONE
from duesbook_workbooks.faults import Fault
from duesbook_workbooks.reading.values import FULL_WIDTH, CellError, Value

_CLOCK = re.compile(
    r"(?P<hour>\d\d?)(?:(?P<mark>[:.h]?)(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d{1,9})?))?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?|h|hrs?|uhr)?"
    r" ?(?P<zone>z|utc|gmt|[+-](?:0\d|1[0-4]):[0-5]\d)?",
    re.ASCII,
)
_FRACTION = re.compile(r"0[.,]\d{1,20}", re.ASCII)  # an Excel time that has lost its format
_WORDS = {"noon": "12:00", "midday": "12:00"}
_LAST_CHANGE_HOUR = 4
_DAY_MINUTES = 24 * 60
_SLACK_MINUTES = Decimal("0.01")  # for the digits that a fraction of a day has lost


def read_time(value: Value, *, ending: bool) -> time:
    """With `ending`, 24:00 is allowed. It is `time.max`, the end of the day that it is on."""
    if isinstance(value, date):
        if value not in SERIAL_ONE:
            raise CellError(Fault.DATE_FOR_TIME)
        value = "24:00"
    text = str(value).translate(FULL_WIDTH).lower().removeprefix("'")
    if text == "midnight":
        text = "24:00" if ending else "00:00"
    zone = None
    if _FRACTION.fullmatch(text):
        minutes = Decimal(text.replace(",", ".")) * _DAY_MINUTES
        if round(minutes) % 5:  # 0.30 is no Excel time, and seldom half past midnight
            raise CellError(Fault.NOT_A_TIME)
    elif clock := _CLOCK.fullmatch(_WORDS.get(text, text)):
        if isinstance(value, Decimal) and text.endswith(".25"):
            hour = f"{int(value):02}"
            raise CellError(Fault.AMBIGUOUS_TIME, early=f"{hour}:15", late=f"{hour}:25")
        minutes, zone = _minutes(clock), _zone(clock["zone"])
    else:
        raise CellError(Fault.NOT_A_TIME)
    whole = round(minutes)
    if abs(whole - minutes) > _SLACK_MINUTES or whole > _DAY_MINUTES:
        raise CellError(Fault.NOT_A_TIME)
    if whole < _DAY_MINUTES:
        return time(*divmod(whole, 60), tzinfo=zone)
    if not ending:
        raise CellError(Fault.STARTS_AT_DAYS_END)
    return time.max.replace(tzinfo=zone)


def _minutes(clock: re.Match[str]) -> Decimal:
    hour, minute, second = int(clock["hour"]), int(clock["minute"] or 0), clock["second"] or "0"
    if minute > 59 or Decimal(second) >= 60 or (clock["half"] and not 1 <= hour <= 12):
        raise CellError(Fault.NOT_A_TIME)
    # 09:00-10:00 is a span. A western offset is needed only at night, when clocks change.
    if (clock["zone"] or "").startswith("-") and _LAST_CHANGE_HOUR <= hour < 23:
        raise CellError(Fault.NOT_A_TIME)
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    elif clock["mark"] not in (":", "h") and _could_be_evening(clock):
        raise CellError(
            Fault.AMBIGUOUS_TIME, early=f"{hour:02}:{minute:02}", late=f"{hour + 12}:{minute:02}"
        )
    return hour * 60 + minute + Decimal(second) / 60


def _could_be_evening(clock: re.Match[str]) -> bool:
    """`1030` is of the 24-hour clock, as is whatever starts with a zero."""
    four_digits = clock["mark"] == "" and len(clock["hour"]) == 2
    return not clock["hour"].startswith("0") and int(clock["hour"]) < 12 and not four_digits


def _zone(text: str | None) -> timezone | None:
    if text is None:
        return None
    offset = (
        timedelta() if text.isalpha() else timedelta(hours=int(text[1:3]), minutes=int(text[4:]))
    )
    return timezone(-offset if text[0] == "-" else offset)
