"""When income is earned. What is billed for days still to come is deferred, and never posted.

A subscription is spread by the day from its first day to the last that it was billed for, and so is
any later change to it. Other income counts on its own day. Modules add what else they earn.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction

import sqlalchemy as sa

from duesbook_ledger.core.journal import accounts
from duesbook_ledger.core.journal.chart import LedgerAccount, ledger_account
from duesbook_ledger.core.journal.events import private_kinds
from duesbook_ledger.core.reporting import movements
from duesbook_ledger.core.reporting.contributions import Earning, contributed
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.ledger_accounts import is_cash
from duesbook_ledger.core.storage.plan_tables import subscription_ends
from duesbook_ledger.core.storage.schema import charges, entries, events
from duesbook_ledger.core.values.money import ZERO, round_half_up
from duesbook_ledger.core.values.records import AdjustmentKind

Whose = tuple[LedgerAccount, str]  # and in which currency


class Spread:
    """Each figure is rounded from the year's start, so that the parts always add up."""

    def __init__(self, earnings: Iterable[Earning]) -> None:
        self.spans: defaultdict[Whose, list[Earning]] = defaultdict(list)
        for each in earnings:
            self.spans[each.account, each.currency].append(each)

    def before(self, day: date, whose: Whose) -> Decimal:
        exact = Fraction(0)
        for *_, first, last, amount in self.spans[whose]:
            days = (last - first).days + 1
            exact += Fraction(amount) * Fraction(min(max((day - first).days, 0), days), days)
        return round_half_up(abs(exact), whose[1]) * (-1 if exact < 0 else 1)


def deferred(view: View) -> dict[tuple[str, str], Decimal]:
    """At the end of the date, by stored account and currency."""
    spread = Spread([*_billed(view), *contributed(Earning, view)])
    found: defaultdict[tuple[str, str], Decimal] = defaultdict(Decimal)
    for (account, currency), spans in spread.spans.items():
        earned = spread.before(view.as_of + timedelta(days=1), (account, currency))
        found[account.stored_as, currency] += sum(each.amount for each in spans) - earned
    return {whose: amount for whose, amount in found.items() if amount}


def earnings(view: View) -> Iterator[Earning]:
    """All the income of the year so far."""
    yield from _billed(view)
    yield from contributed(Earning, view)
    yield from _not_billed(view)
    held = movements.in_hand(view)
    gifts = (
        sa.select(held.c.CurrencyCode, held.c.Day, sa.func.sum(held.c.Amount))
        .where(held.c.Day >= view.year_start, held.c.Kind == AdjustmentKind.DONATION.value)
        .group_by(held.c.CurrencyCode, held.c.Day)
    )
    for currency, day, amount in view.connection.execute(gifts).all():
        yield Earning(ledger_account(accounts.DONATIONS), currency, day, day, ZERO - amount)


def _billed(view: View) -> Iterator[Earning]:
    owed = movements.earned(view)
    ends = subscription_ends.c
    same = (
        charges.c.Account,
        owed.c.CurrencyCode,
        owed.c.Day,
        charges.c.MembershipYear,
        ends.LastDate,
    )
    billed_to = sa.and_(ends.ChargeID == charges.c.ChargeID, ends.EventID == charges.c.EventID)
    query = (
        sa.select(*same, sa.func.sum(owed.c.Amount))
        .join_from(owed, charges, charges.c.ChargeID == owed.c.Number)
        .outerjoin(subscription_ends, billed_to)
        .where(owed.c.Day >= view.year_start)
        .group_by(*same)
    )
    for name, currency, day, year, end, amount in view.connection.execute(query).all():
        if (account := ledger_account(name)).kind == "Income":
            last = max(day, end or view.settings.years.end(year)) if year else day
            yield Earning(account, currency, day, last, amount)


def _not_billed(view: View) -> Iterator[Earning]:
    """Money taken straight into the bank, and whatever a journal has put to income."""
    entry, cash = entries.c, movements.other_cash(view)
    taken = sa.select(*cash.c["Account", "CurrencyCode", "Day", "Amount"])
    queries = [taken.where(cash.c.Day >= view.year_start)]
    by_journal = (
        entry.EntryDate.between(view.year_start, view.as_of),
        events.c.Kind.in_(private_kinds()),
        ~is_cash(entry.FromAccount),
        ~is_cash(entry.ToAccount),
    )
    for side, amount in ((entry.FromAccount, entry.Quantity), (entry.ToAccount, -entry.Quantity)):
        query = sa.select(side, entry.ResourceCode, entry.EntryDate, amount).join(events)
        queries += [query.where(*by_journal)] * (view.sees_debits and not view.member_ids)
    for query in queries:
        for name, currency, day, amount in view.connection.execute(query).all():
            if (account := ledger_account(name)).kind == "Income":
                yield Earning(account, currency, day, day, amount)
