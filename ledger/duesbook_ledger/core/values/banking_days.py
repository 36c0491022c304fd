"""The days on which banks move money."""

from collections.abc import Container
from datetime import date, timedelta
from functools import cache

from babel import Locale

_SATURDAY = 5
_REGIONS = {"GB": "ENG"}  # whose holidays stop the whole country's payments


def next_banking_day(day: date, locale: str) -> date:
    """The day itself, if it is one."""
    while day.weekday() >= _SATURDAY or day in _holidays(locale):
        day += timedelta(days=1)
    return day


@cache
def _holidays(locale: str) -> Container[date]:
    import holidays

    country = Locale.parse(locale).territory or ""
    try:
        return holidays.country_holidays(country, subdiv=_REGIONS.get(country))
    except NotImplementedError:
        return ()
