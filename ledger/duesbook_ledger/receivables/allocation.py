"""The allocation rule: which money pays which charge.

1. Money goes first to the year that it names.
2. Then it goes to the other open charges that it may pay, earliest due date first.
3. What would otherwise be credit recovers any debt that was written off.
4. Money that names a year not yet billed waits for that year. Arrears don't take it.

The oldest money is used first, currencies never mix, and what is left is credit. The date of a
payment never decides the year.
"""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from duesbook_ledger.money import ZERO
from duesbook_ledger.receivables.positions import ChargePosition, CreditPosition


class Share(NamedTuple):
    money: CreditPosition
    owed: ChargePosition
    amount: Decimal
    recovered: Decimal  # the part of the amount that had been written off


def is_waiting(money: CreditPosition, charges: Iterable[ChargePosition]) -> bool:
    return money.credit.for_year is not None and not any(_names(money, each) for each in charges)


def allocations(
    charges: Sequence[ChargePosition], credits: Iterable[CreditPosition]
) -> list[Share]:
    unpaid = [each for each in charges if each.left or each.written_off]
    if not unpaid:
        return []
    unpaid.sort(key=lambda each: (each.charge.due_date, each.charge.id))
    usable = (each for each in credits if each.left and not is_waiting(each, charges))
    free = {each: each.left for each in sorted(usable, key=lambda each: each.age)}
    outstanding = {each: each.left for each in unpaid if each.left}
    written_off = {each: each.written_off for each in unpaid if each.written_off}

    # A recovery is a share of its own: it can't count before the write-off, and the rest can.
    shares = []
    for named_only in (True, False):
        for room in (outstanding, written_off):
            for money in free if room else ():
                for owed in room:
                    amount = min(free[money], room[owed])
                    if not amount or owed.charge.currency != money.credit.currency:
                        continue
                    if named_only and not _names(money, owed):
                        continue
                    free[money] -= amount
                    room[owed] -= amount
                    recovered = amount if room is written_off else ZERO
                    shares.append(Share(money, owed, amount, recovered))
    return shares


def _names(money: CreditPosition, owed: ChargePosition) -> bool:
    return owed.is_for(money.credit.for_year, money.credit.currency)
