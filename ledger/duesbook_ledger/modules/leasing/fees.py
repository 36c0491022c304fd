"""The calendar and the calculator of a lease. Every fee is rounded here, up to the minor unit.

Periods run from the start day, and each is counted from the start itself, so a lease that starts
on the 31st is back on the 31st after February. A day costs a thirtieth of the monthly rent.

With a Rent Day, periods run from that day of the month, and a day costs its share of its own month:
620 from 15 January, with Rent Day 1, is 17 days of 31, or 340.
"""

import math
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, count, islice
from typing import NamedTuple

from duesbook_ledger.core.values.money import ZERO, minor_unit
from duesbook_ledger.core.values.years import add_months
from duesbook_ledger.modules.leasing.records import Bill, Signing

DAY = timedelta(days=1)
_DAYS_IN_MONTH = 30


class Period(NamedTuple):
    start: date
    end: date
    whole: bool

    def from_day(self, day: date) -> "Period":
        return self if day <= self.start else Period(day, self.end, whole=False)

    def to_day(self, day: date) -> "Period":
        return self if day >= self.end else Period(self.start, day, whole=False)


def periods(anchor: date, months: int, first: date, last: date | None) -> Iterator[Period]:
    """The periods that cover these days, cut short where they overhang."""
    if last is not None and last < first:
        return
    passed = (first.year - anchor.year) * 12 + first.month - anchor.month
    index = passed // months - 1
    start = add_months(anchor, index * months)
    for following in count(index + 1):
        end = add_months(anchor, following * months) - DAY
        if last is not None and end >= last:
            yield Period(start, last, end == last).from_day(first)
            return
        if end >= first:
            yield Period(start, end, whole=True).from_day(first)
        start = end + DAY


def round_up(exact: Fraction, currency: str) -> Decimal:
    unit = minor_unit(currency)
    return math.ceil(exact / Fraction(unit)) * unit


class Calendar(NamedTuple):
    anchor: date  # on which a whole period starts
    months: int  # in a period
    by_actual_days: bool = False

    @classmethod
    def of(cls, signing: Signing) -> "Calendar":
        start = signing.start
        if not signing.rent_day:
            return cls(start, signing.pay_every)
        first = add_months(start.replace(day=signing.rent_day), int(start.day > signing.rent_day))
        return cls(first, signing.pay_every, by_actual_days=True)

    def periods(self, first: date, last: date | None) -> Iterator[Period]:
        return periods(self.anchor, self.months, first, last)

    def months_in(self, first: date, last: date) -> Iterator[Period]:
        return periods(self.anchor, 1, first, last)

    def by_the_day(self, first: date, last: date) -> Fraction:
        """What these days cost, in months' rent."""
        if not self.by_actual_days:
            return Fraction(max(_days(first, last), 0), _DAYS_IN_MONTH)
        shares = (
            Fraction(_days(part.start, part.end), self._days_in_month(part.start))
            for part in self.months_in(first, last)
        )
        return sum(shares, Fraction())

    def _days_in_month(self, day: date) -> int:
        opens = add_months(day.replace(day=self.anchor.day), -int(day.day < self.anchor.day))
        return (add_months(opens, 1) - opens).days


def _days(first: date, last: date) -> int:
    return (last - first).days + 1


def rent(monthly_rent: Decimal, period: Period, calendar: Calendar, currency: str) -> Decimal:
    """A short period is priced by the day, and never costs more than a whole one."""
    whole = monthly_rent * calendar.months
    if period.whole:
        return whole
    exact = Fraction(monthly_rent) * calendar.by_the_day(period.start, period.end)
    return min(whole, round_up(exact, currency))


def metered(usage: Decimal, unit_price: Decimal, currency: str) -> Decimal:
    return round_up(Fraction(usage) * Fraction(unit_price), currency)


class Unused(NamedTuple):
    """A month of a rent bill, with days after the move-out."""

    worth: Decimal
    days_price: Fraction  # of those days
    wholly: bool
    paid: bool  # in full


class RentBill(NamedTuple):
    rows: Sequence[Bill]  # the bill, then the negative bills that correct it
    worth: Decimal
    paid: Decimal


def unused_after(day: date, bills: Sequence[RentBill], signing: Signing) -> list[Decimal]:
    """What comes off each bill. One for several months is treated as a bill for each of them."""
    months = [list(_months_after(day, each, signing)) for each in bills]
    cuts = iter(unused_rent([month for own in months for month in own], signing.currency))
    return [sum(islice(cuts, len(own)), ZERO) for own in months]


def _months_after(day: date, bill: RentBill, signing: Signing) -> Iterator[Unused]:
    """Its worth is shared out by what each month was priced at. Money pays the earliest first."""
    calendar, first, last = Calendar.of(signing), bill.rows[0].period_start, bill.rows[0].period_end
    assert first
    assert last

    def price(days: Period, *, by_the_day: bool) -> Fraction:
        total = Fraction()
        for row in bill.rows:
            if row.monthly_rent and row.period_start:
                part = days.from_day(row.period_start)
                whole = part.whole and not by_the_day
                share = 1 if whole else calendar.by_the_day(part.start, part.end)
                total += Fraction(row.monthly_rent) * share
        return total

    months = list(calendar.months_in(first, last))
    weights = [max(price(month, by_the_day=False), Fraction()) for month in months]
    weights = weights if any(weights) else [Fraction(1)] * len(months)
    whole, before = sum(weights), ZERO
    for month, so_far in zip(months, accumulate(weights), strict=True):
        up_to = round_up(Fraction(bill.worth) * so_far / whole, signing.currency)
        if month.end > day:
            days_price = price(month.from_day(day + DAY), by_the_day=True)
            yield Unused(up_to - before, days_price, month.start > day, up_to <= bill.paid)
        before = up_to


def unused_rent(bills: Sequence[Unused], currency: str) -> list[Decimal]:
    """What comes off each month.

    The paid days are priced together, at no less than the paid months that are wholly unused and
    no more than was paid. A month not paid in full loses its own unused days.
    """
    paid = [each for each in bills if each.paid]
    together = round_up(sum((each.days_price for each in paid), Fraction()), currency)
    spare = max(together - sum(each.worth for each in paid if each.wholly), ZERO)
    cuts = []
    for each in bills:
        if each.wholly:
            cuts.append(each.worth)
        elif each.paid:
            cuts.append(min(each.worth, spare))
            spare -= cuts[-1]
        else:
            cuts.append(min(each.worth, max(round_up(each.days_price, currency), ZERO)))
    return cuts
