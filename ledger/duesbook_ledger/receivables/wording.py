"""How the result of an event is told to the person who typed its row."""

from decimal import Decimal

from duesbook_ledger.money import ZERO, spoken
from duesbook_ledger.receivables.accounts import Applied
from duesbook_ledger.receivables.allocation import is_waiting
from duesbook_ledger.receivables.positions import Account, ChargePosition, CreditPosition
from duesbook_ledger.years import Years


def charge_name(owed: ChargePosition, years: Years) -> str:
    charge = owed.charge
    if owed.subscription_id and charge.year:
        return years.label(charge.year)
    return f"charge {charge.id} ({charge.description})"


def applied_to(applied: Applied, years: Years) -> list[str]:
    """`£200.00 to 2010`, for each year or other charge that money went to."""
    sums: dict[tuple[str, str], Decimal] = {}
    for owed, amount in applied:
        where = charge_name(owed, years), owed.charge.currency
        sums[where] = sums.get(where, ZERO) + amount
    return [f"{spoken(amount, currency)} to {name}" for (name, currency), amount in sums.items()]


def where_it_went(account: Account, money: CreditPosition, applied: Applied, years: Years) -> str:
    """`£200.00 to 2010, £10.00 kept as credit`."""
    parts = applied_to(applied, years)
    if money.left:
        kept = f"{spoken(money.left, money.credit.currency)} kept as credit"
        if money.credit.for_year and is_waiting(account, money):
            kept += f" for {years.label(money.credit.for_year)}, which is not billed yet"
        parts.append(kept)
    return ", ".join(parts)
