"""Income by month, for the year that the date is in.

A subscription is spread by the day from its first day to the end of its year, and so is any later
change to it. The share of days still to come is Deferred. Other income counts in its own month.
Each month is rounded so that the months always add up to what the trial balance has.
Modules add what they earn in other ways.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import pairwise

import sqlalchemy as sa

from duesbook_ledger.core.journal import accounts
from duesbook_ledger.core.journal.chart import LedgerAccount, ledger_account
from duesbook_ledger.core.reporting import movements
from duesbook_ledger.core.reporting.contributions import Earning, contributed
from duesbook_ledger.core.reporting.declaration import Report, View
from duesbook_ledger.core.reporting.table import ReportRow, report_columns
from duesbook_ledger.core.storage.schema import charges
from duesbook_ledger.core.values.money import ZERO, round_half_up
from duesbook_ledger.core.values.records import AdjustmentKind
from duesbook_ledger.core.values.years import add_months


def _rows(view: View) -> Iterator[ReportRow]:
    tomorrow = view.as_of + timedelta(days=1)
    spans: defaultdict[tuple[LedgerAccount, str], list[tuple[date, date, Decimal]]]
    spans = defaultdict(list)
    for account, currency, first, last, amount in _income(view):
        spans[account, currency].append((first, last, amount))
    months = [view.year_start]
    last_day = max((last for each in spans.values() for _, last, _ in each), default=date.min)
    while months[-1] <= last_day:
        months.append(add_months(view.year_start, len(months)))

    @cache
    def before(day: date, account: LedgerAccount, currency: str) -> Decimal:
        exact = Fraction(0)
        for first, last, amount in spans[account, currency]:
            days = (last - first).days + 1
            exact += Fraction(amount) * Fraction(min(max((day - first).days, 0), days), days)
        return round_half_up(abs(exact), currency) * (-1 if exact < 0 else 1)

    for start, end in pairwise(months):
        for each in sorted(spans, key=lambda each: each[::-1]):
            today = min(max(tomorrow, start), end)
            earned = before(today, *each) - before(start, *each)
            deferred = before(end, *each) - before(today, *each)
            if earned or deferred:
                yield f"{start:%Y-%m}", each[0].name, earned, deferred, each[1]


def _income(view: View) -> Iterator[Earning]:
    owed, held, cash = movements.earned(view), movements.in_hand(view), movements.other_cash(view)
    same = (charges.c.Account, owed.c.CurrencyCode, owed.c.Day, charges.c.MembershipYear)
    billed = (
        sa.select(*same, sa.func.sum(owed.c.Amount))
        .join_from(owed, charges, charges.c.ChargeID == owed.c.Number)
        .where(owed.c.Day >= view.year_start)
        .group_by(*same)
    )
    taken = sa.select(*cash.c["Account", "CurrencyCode", "Day"], sa.null(), cash.c.Amount)
    for query in (billed, taken.where(cash.c.Day >= view.year_start)):
        for name, currency, day, year, amount in view.connection.execute(query).all():
            if (account := ledger_account(name)).kind == "Income":
                last = max(day, view.settings.years.end(year)) if year else day
                yield Earning(account, currency, day, last, amount)
    yield from contributed(Earning, view)
    gifts = (
        sa.select(held.c.CurrencyCode, held.c.Day, sa.func.sum(held.c.Amount))
        .where(held.c.Day >= view.year_start, held.c.Kind == AdjustmentKind.DONATION.value)
        .group_by(held.c.CurrencyCode, held.c.Day)
    )
    for currency, day, amount in view.connection.execute(gifts).all():
        yield Earning(ledger_account(accounts.DONATIONS), currency, day, day, ZERO - amount)


REPORT = Report(
    "income",
    "Income by Month",
    "The year's income by month, with subscriptions spread over the days that they cover.",
    report_columns("Month, Account, Earned, Deferred, Currency", money="Earned, Deferred"),
    _rows,
)
