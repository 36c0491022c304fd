"""The buildings, which are the book's cost centres, and what each has earned and cost."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.core.journal.chart import ledger_account
from duesbook_ledger.core.journal.other_sides import other_sides
from duesbook_ledger.core.reporting import movements
from duesbook_ledger.core.reporting.balances import balances
from duesbook_ledger.core.reporting.contributions import CostCentreAmount, Earning, contributed
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.earnings import Spread, deferred
from duesbook_ledger.core.storage.schema import charges
from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.core.values.records import ChargeKind
from duesbook_ledger.core.values.text import key
from duesbook_ledger.modules.leasing.fees import DAY
from duesbook_ledger.modules.leasing.queries.lease_positions import lease_positions
from duesbook_ledger.modules.leasing.tables import bills

Whose = tuple[str | None, str, str]  # a building, an account as it is stored, and a currency


def credited_by_building(view: View) -> dict[Whose, Decimal]:
    """Over the period, so spending is below zero. Rent is earned by the day.

    The journal gives each account's total. What belongs to no building is the rest of that.
    """
    first = view.since or view.year_start
    found: defaultdict[Whose, Decimal] = defaultdict(Decimal)
    for each in balances(view, first):
        found[None, each.account.stored_as, each.currency] += each.before - each.in_all
    for day, sign in ((first - DAY, 1), (view.as_of, -1)):
        for (account, currency), amount in deferred(replace(view, as_of=day)).items():
            found[None, account, currency] += sign * amount
    spelt: dict[str, str] = {}
    for building, account, currency, amount in (
        *_billed(view, first),
        *contributed(CostCentreAmount, view),
    ):
        found[spelt.setdefault(key(building), building), account, currency] += amount
        found[None, account, currency] -= amount
    return found


def _billed(view: View, first: date) -> Iterator[CostCentreAmount]:
    """A bill is of the building that its tenant was in as it started."""
    leases, owed = lease_positions(view), movements.owing(view)
    about = charges.c["LeaseID", "Account", "StartDate", "CurrencyCode"]
    query = (
        sa.select(*about, bills.c.PeriodEnd, charges.c.Kind.label("BillKind"))
        .add_columns(*owed.c["Kind", "Day", "Amount"])
        .join_from(owed, charges, charges.c.ChargeID == owed.c.Number)
        .join(bills, bills.c.ChargeID == charges.c.ChargeID)
        .where(bills.c.Amount >= 0, owed.c.Kind != movements.APPLIED)
        .where(sa.or_(owed.c.Day >= first, bills.c.PeriodEnd >= first))
    )
    earned: defaultdict[str, list[Earning]] = defaultdict(list)
    for each in view.connection.execute(query).all():
        lettings = leases[each.LeaseID].lettings
        begun = [letting for letting in lettings if letting.since <= each.StartDate]
        building = (begun[-1] if begun else lettings[0]).building
        earned[building or ""].append(_earning(each))
    # Each building's figure is the step in a running total, so that they add up to the book's.
    so_far: list[Earning] = []
    counted: defaultdict[object, Decimal] = defaultdict(Decimal)
    for building in sorted(earned):
        so_far += earned[building]
        spread = Spread(so_far)
        for whose in list(spread.spans):
            total = spread.before(view.as_of + DAY, whose) - spread.before(first, whose)
            if building and total - counted[whose] != ZERO:
                yield CostCentreAmount(
                    building, whose[0].stored_as, whose[1], total - counted[whose]
                )
            counted[whose] = total


def _earning(row: sa.Row[Any]) -> Earning:
    account = other_sides(of_charges=True).get(row.Kind, row.Account)
    is_spread = row.BillKind == ChargeKind.RENT and account == row.Account
    last = max(row.Day, row.PeriodEnd) if is_spread else row.Day
    return Earning(ledger_account(account), row.CurrencyCode, row.Day, last, row.Amount)
