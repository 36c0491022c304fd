"""Every account's balance, from the journal. The trial balance and the statements share it.

The members' account is given as its two sides: what they owe, and the credit that they hold.
"""

from collections import defaultdict
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.journal.accounts import MEMBER
from duesbook_ledger.core.journal.chart import LedgerAccount
from duesbook_ledger.core.reporting import movements
from duesbook_ledger.core.reporting.contributions import contributed
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.ledger_accounts import IS_MONEY, MEMBERS_CREDIT, MEMBERS_OWING
from duesbook_ledger.core.storage.schema import entries
from duesbook_ledger.core.values.money import ZERO


class Balance(NamedTuple):
    """One account's in one currency and fund. Debits are above zero."""

    currency: str
    account: LedgerAccount
    fund: str | None
    before: Decimal  # the first day asked for
    in_all: Decimal


def balances(view: View, first_day: date) -> list[Balance]:
    chart, entry = view.chart(), entries.c
    same = entry["ResourceCode", "FromAccount", "FromFund", "ToAccount", "ToFund"]
    earlier = sa.case((entry.EntryDate < first_day, entry.Quantity))
    query: sa.Executable = (
        sa.select(*same, sa.func.sum(earlier), sa.func.sum(entry.Quantity))
        .where(IS_MONEY, entry.EntryDate <= view.as_of, view.shows(entry.EventID))
        .group_by(*same)
    )
    sums: defaultdict[tuple[str, str, str | None], list[Decimal]] = defaultdict(lambda: [ZERO] * 2)
    for currency, source, from_fund, to, to_fund, before, in_all in view.connection.execute(query):
        for name, fund, sign in ((to, to_fund, 1), (source, from_fund, -1)):
            own = sums[currency, name, fund]
            own[:] = own[0] + sign * (before or ZERO), own[1] + sign * in_all
    return [
        Balance(currency, MEMBERS_OWING if name == MEMBER else chart.account(name), fund, *own)
        for (currency, name, fund), own in sums.items()
    ]


def valuations(view: View, first_day: date) -> list[Balance]:
    """What modules work out and never post, such as the value of stock. They add up to nothing.

    They count in income and expenditure and on the balance sheet, and not in the trial balance.
    """
    return list(contributed(Balance, replace(view, since=first_day)))


def members_credit(view: View) -> list[Balance]:
    """What to add to the balances, so that the members' account shows both its sides."""
    held = movements.in_hand(view)
    query = sa.select(held.c.CurrencyCode, sa.func.sum(held.c.Amount)).group_by(held.c.CurrencyCode)
    return [
        Balance(currency, account, None, ZERO, sign * credit)
        for currency, credit in view.connection.execute(query).all()
        for account, sign in ((MEMBERS_OWING, 1), (MEMBERS_CREDIT, -1))
    ]


def balance_of(
    connection: sa.Connection, account: str, currency: str, *where: sa.ColumnElement[bool]
) -> Decimal:
    """Debits less credits, of those of its entries that pass."""
    entry = entries.c
    signed = sa.case((entry.ToAccount == account, entry.Quantity), else_=-entry.Quantity)
    is_its = sa.or_(entry.ToAccount == account, entry.FromAccount == account)
    query = sa.select(sa.func.sum(signed)).where(is_its, entry.ResourceCode == currency, *where)
    return connection.scalar(query) or ZERO
