"""The allocation rule: which money pays which charge, and from what date.

1. Money goes first to the year that it names.
2. Then it goes to the member's other open charges, earliest due date first.
3. Money that names a year not yet billed waits for that year. Arrears don't take it.

The oldest money is used first, currencies never mix, and what is left is credit. The date of a
payment never decides the year.
"""

from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal

from duesbook_ledger.receivables.positions import Account, ChargePosition, CreditPosition


def is_waiting(account: Account, money: CreditPosition) -> bool:
    year = money.credit.for_year
    return year is not None and not account.subscriptions_for(year, money.credit.currency)


def allocations(
    account: Account, credits: Iterable[CreditPosition]
) -> Iterator[tuple[CreditPosition, ChargePosition, Decimal, date]]:
    """Yield each allocation to make. The caller makes it before asking for the next."""
    open_charges = [each for each in account.charges if each.left]
    if not open_charges:
        return
    open_charges.sort(key=lambda each: (each.charge.due_date, each.charge.id))
    free = [each for each in credits if each.left and not is_waiting(account, each)]
    free.sort(key=lambda each: each.age)

    for named_only in (True, False):
        for money in free:
            for owed in open_charges:
                if not money.left:
                    break
                if owed.charge.currency != money.credit.currency or not owed.left:
                    continue
                if named_only and not _names(money, owed):
                    continue
                amount = min(money.left, owed.left)
                # It counts once the money is free and the charge open, and both stay so.
                day = owed.first_day_with(amount, money.first_day_with(amount, money.start))
                yield money, owed, amount, day


def _names(money: CreditPosition, owed: ChargePosition) -> bool:
    return owed.subscription_id is not None and owed.charge.year == money.credit.for_year
