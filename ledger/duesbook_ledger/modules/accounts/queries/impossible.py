"""Balances that can't be so, and show that something is missing or mistyped."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from duesbook_ledger.core.reporting.balances import balance_of, balances
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.storage.schema import entries
from duesbook_ledger.core.values.chart_records import AccountType
from duesbook_ledger.core.values.money import ZERO, spoken
from duesbook_ledger.modules.accounts.queries.funds import is_restricted


class Impossible(NamedTuple):
    kind: str
    where: str
    what: str
    remedy: str
    amount: Decimal
    currency: str


def impossible_balances(view: View) -> Iterator[Impossible]:
    yield from _cash_below_zero(view)
    yield from _restricted_beyond_all(view)


def _cash_below_zero(view: View) -> Iterator[Impossible]:
    so_far = entries.c.EntryDate <= view.as_of
    for each in (e for e in view.chart().of_type(AccountType.CASH) if e.id):
        currency = each.currency or view.settings.currency
        if (held := balance_of(view.connection, each.stored_as, currency, so_far)) < 0:
            what = f"{each.name} is {spoken(-held, currency)} below zero, which cash can't be."
            remedy = (
                "Give it its opening balance, type the cash that was drawn or taken, or correct "
                "what was paid from it."
            )
            yield Impossible("cash below zero", each.name, what, remedy, held, currency)


def _restricted_beyond_all(view: View) -> Iterator[Impossible]:
    names = view.chart()
    if not names.of_type(AccountType.RESTRICTED_FUND):
        return
    in_all: defaultdict[str, Decimal] = defaultdict(Decimal)
    restricted: defaultdict[str, Decimal] = defaultdict(Decimal)
    for each in balances(view, view.year_start):
        if each.account.is_yearly or each.account.kind == "Equity":
            in_all[each.currency] -= each.in_all
            restricted[each.currency] -= each.in_all * is_restricted(each.fund, names)
    for currency, held in sorted(restricted.items()):
        if (short := held - max(in_all[currency], ZERO)) > 0:
            what = f"The restricted funds, of {spoken(held, currency)}, exceed all the funds."
            remedy = (
                "Check the opening balances on Funds and Accounts, and that what a fund paid for "
                "has its Fund."
            )
            yield Impossible("restricted funds not covered", "Funds", what, remedy, short, currency)
