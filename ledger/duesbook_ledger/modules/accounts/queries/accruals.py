"""Income and expenditure, and the balance sheet: money counted when it is earned or incurred.

Both are the journal's balances, less what is deferred, with what modules value, such as stock. So
the change in the funds over a period is its surplus, with any opening balances dated within it.
"""

from collections import defaultdict
from dataclasses import replace
from decimal import Decimal

from duesbook_ledger.core.journal.book_chart import GENERAL_FUND, Chart
from duesbook_ledger.core.journal.chart import LedgerAccount
from duesbook_ledger.core.reporting.balances import balances, members_credit, valuations
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.earnings import deferred
from duesbook_ledger.core.storage.loading import load_all
from duesbook_ledger.core.values.chart_records import AccountType
from duesbook_ledger.modules.accounts.queries.statements import (
    ONE_DAY,
    Figures,
    Heading,
    first_day,
    order_of,
)
from duesbook_ledger.modules.accounts.records import BudgetLine

INCOME, EXPENDITURE = "Income", "Expenditure"
ASSETS, LIABILITIES, FUNDS = "Assets", "Liabilities", "Funds"
DEFERRED = "Deferred income"
RESTRICTED_ORDER = "2"  # after the general fund and those set aside
SURPLUS = {"Surplus or deficit": {INCOME: 1, EXPENDITURE: -1}}
NET_ASSETS = {"Net assets": {ASSETS: 1, LIABILITIES: -1}}


def income_and_expenditure(view: View) -> Figures:
    figures, first, names = Figures(), first_day(view), view.chart()
    for each in (*balances(view, first), *valuations(view, first)):
        if each.account.is_yearly:
            sign = -1 if each.account.kind == "Income" else 1
            amount = sign * (each.in_all - each.before)
            figures[_yearly(each.account, each.currency)][each.fund] += amount
    for day, sign in ((first - ONE_DAY, 1), (view.as_of, -1)):
        for (account, currency), amount in deferred(replace(view, as_of=day)).items():
            figures[_yearly(names.account(account), currency)][None] += sign * amount
    return figures


def budget(view: View) -> dict[Heading, Decimal] | None:
    """For the whole of the year that the date is in, if there is one."""
    names, year = view.chart(), view.settings.years.containing(view.as_of)
    lines = (each for each in load_all(view.connection, BudgetLine) if each.year == year)
    latest = {_yearly(names.account(e.account), view.settings.currency): e.amount for e in lines}
    return {heading: amount for heading, amount in latest.items() if amount} or None


def balance_sheets(view: View) -> tuple[dict[Heading, Decimal], dict[Heading, Decimal]]:
    """On the date, and at the end of the year before."""
    names, found = view.chart(), balances(view, view.year_start) + valuations(view, view.year_start)
    earlier = replace(view, as_of=view.year_start - ONE_DAY)
    sheets = []
    for each_view in (view, earlier):
        sheet: defaultdict[Heading, Decimal] = defaultdict(Decimal)
        own = found if each_view is view else [e._replace(in_all=e.before) for e in found]
        for each in (*own, *members_credit(each_view)):
            account = each.account
            if account.kind in (ASSETS, LIABILITIES):
                place = int(account.kind == LIABILITIES), account.kind, order_of(account.code)
                heading = Heading(each.currency, *place, account.name)
            else:
                heading = fund_heading(each.fund, each.currency, names)
            sheet[heading] += each.in_all if account.kind == ASSETS else -each.in_all
        for (_, currency), amount in deferred(each_view).items():
            sheet[Heading(currency, 1, LIABILITIES, "2150", DEFERRED)] += amount
            sheet[fund_heading(None, currency, names)] -= amount
        sheets.append({heading: amount for heading, amount in sheet.items() if amount})
    return sheets[0], sheets[1]


def fund_heading(fund: str | None, currency: str, names: Chart) -> Heading:
    if fund is None:
        return Heading(currency, 2, FUNDS, "0", GENERAL_FUND)
    is_restricted = names.latest[fund].type == AccountType.RESTRICTED_FUND
    return Heading(
        currency, 2, FUNDS, RESTRICTED_ORDER if is_restricted else "1", names.name_of(fund)
    )


def _yearly(account: LedgerAccount, currency: str) -> Heading:
    place = (0, INCOME) if account.kind == "Income" else (1, EXPENDITURE)
    return Heading(currency, *place, order_of(account.code), account.name)
