"""The calculator of a lease, with no book."""

from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest

from duesbook_ledger.modules.leasing.fees import (
    Calendar,
    Period,
    Unused,
    metered,
    rent,
    unused_rent,
)

RENT = Decimal(3000)


@pytest.mark.parametrize(
    ("monthly", "last", "is_whole", "price"),
    [(1000, 31, True, "1000"), (1000, 10, False, "333.34"), (900, 31, False, "900")],
)
def test_a_short_period_is_by_the_day_rounded_up_and_never_dearer(monthly, last, is_whole, price):
    period = Period(date(2025, 1, 1), date(2025, 1, last), is_whole)
    assert rent(Decimal(monthly), period, Calendar(period.start, 1), "GBP") == Decimal(price)


def test_a_meter_bill_rounds_up():
    assert metered(Decimal(101), Decimal("0.2801"), "GBP") == Decimal("28.30")


def bill(days, *, wholly=False, paid=True):
    return Unused(RENT, Fraction(100 * days), wholly, paid)


@pytest.mark.parametrize(
    ("bills", "cuts"),
    [
        ([bill(4), bill(31, wholly=True)], [500, 3000]),  # 35 paid days
        ([bill(31, wholly=True)], [3000]),  # no more than was paid
        ([bill(1), bill(28, wholly=True)], [0, 3000]),  # no less than the unused period
        ([bill(10, paid=False)], [1000]),
    ],
)
def test_unused_rent_is_the_paid_days_priced_together(bills, cuts):
    assert unused_rent(bills, "GBP") == cuts
