"""What the three statements share: a period, last year's, and figures by heading and fund."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.journal.book_chart import FUNDS, Chart
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.storage.schema import entries
from duesbook_ledger.core.values.errors import NotFoundError
from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.core.values.years import add_months
from duesbook_ledger.modules.accounts.lookups import FUND

ONE_DAY = timedelta(days=1)


class Heading(NamedTuple):
    """A line of a statement. Its fields are in the order in which lines are sorted."""

    currency: str
    rank: int  # of its section
    section: str
    order: str  # its account's code, less any name
    name: str


class Figures(defaultdict[Heading, defaultdict[str | None, Decimal]]):
    """By heading and then by fund, on the heading's usual side. None is the general fund."""

    def __init__(self) -> None:
        super().__init__(lambda: defaultdict(Decimal))

    def in_all(self) -> dict[Heading, Decimal]:
        sums = {heading: sum(own.values(), ZERO) for heading, own in self.items()}
        return {heading: amount for heading, amount in sums.items() if amount}

    def of_funds(self, funds: "Funds") -> dict[Heading, Decimal]:
        sums = {
            heading: sum((amount for fund, amount in own.items() if fund in funds), ZERO)
            for heading, own in self.items()
        }
        return {heading: amount for heading, amount in sums.items() if amount}


class Funds:
    """Those that a report is narrowed to."""

    def __init__(self, view: View, chart: Chart) -> None:
        typed = view.only.get(FUND.name)
        if typed is not None and not chart.is_fund(typed):
            raise NotFoundError(f"There is no fund {typed}. Check against the chart report.")
        named = chart.named(typed, FUNDS) if typed else []
        self.is_all, self._fund = typed is None, named[0].stored_as if named else None

    def __contains__(self, fund: object) -> bool:
        return self.is_all or fund == self._fund


def first_day(view: View) -> date:
    return view.since or view.year_start


def a_year_earlier(view: View) -> View | None:
    """The same period, unless the book had not begun by its end."""
    last = add_months(view.as_of + ONE_DAY, -12) - ONE_DAY
    if not has_begun(view, last):
        return None
    return replace(view, as_of=last, since=view.since and add_months(view.since, -12))


def has_begun(view: View, day: date) -> bool:
    query = sa.select(entries.c.EntryID).where(entries.c.EntryDate <= day)
    return view.connection.scalar(query.limit(1)) is not None


def side_by_side(
    now: Mapping[Heading, Decimal], *others: Mapping[Heading, Decimal] | None
) -> Iterator[tuple[Heading, list[Decimal | None]]]:
    """A column that is None stays blank."""
    headings = {*now, *(heading for each in others for heading in each or ())}
    for heading in in_order(headings):
        yield heading, [None if e is None else e.get(heading, ZERO) for e in (now, *others)]


def in_order(headings: Iterable[Heading]) -> list[Heading]:
    return sorted(headings, key=lambda each: (*each[:-1], each.name.casefold()))


def order_of(code: str) -> str:
    return code.partition("-")[0]
