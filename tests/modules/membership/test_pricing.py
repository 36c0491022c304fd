"""What a subscription costs, with no book."""

from datetime import date
from decimal import Decimal

import pytest

from duesbook_ledger.core.values.amounts import Percent
from duesbook_ledger.core.values.records import Rate
from duesbook_ledger.core.values.refusals import RowError
from duesbook_ledger.core.values.settings import Proration, Settings
from duesbook_ledger.modules.membership.pricing import amount_due, part_of_year, unused_part

RATE = Rate(1, 1, 2011, Decimal(100), "GBP", False)
MAY = date(2011, 5, 10)


@pytest.mark.parametrize(
    ("start", "discount", "settings", "due"),
    [
        (date(2011, 1, 1), None, Settings(), "100"),
        (MAY, None, Settings(), "64.66"),  # 236 of 365 days
        (MAY, None, Settings(proration=Proration.MONTH), "66.67"),
        (MAY, None, Settings(first_month=4), "89.34"),  # 327 of 366 days
        (MAY, Decimal(10), Settings(), "54.66"),
        (MAY, Percent(Decimal(25)), Settings(), "48.49"),  # rounding twice would give 48.50
    ],
)
def test_a_fee_is_prorated_then_discounted_and_rounded_once(start, discount, settings, due):
    assert amount_due(RATE, start, discount, settings) == Decimal(due)


def test_a_discount_may_be_the_whole_of_the_rounded_fee_and_no_more():
    assert amount_due(RATE, MAY, Decimal("64.66"), Settings()) == 0
    with pytest.raises(RowError, match=r"64\.66"):
        amount_due(RATE, MAY, Decimal("64.67"), Settings())


def test_the_unused_part_is_a_share_of_what_was_charged():
    half = part_of_year(date(2011, 9, 5), Settings())  # 118 days are left
    assert unused_part(Decimal(50), "GBP", (MAY, None), half, Settings()) == 25
