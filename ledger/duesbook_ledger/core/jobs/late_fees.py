"""Late fees, where the book has a rule for them.

A fee falls on the day after the days of grace, if any of that instalment was unpaid the evening
before. It is judged as of that day and dated that day, so a run that comes late charges what a
punctual one would have. A charge draws at most one fee in a calendar month.

No fee falls before the rule was made, or before the charge was entered: arrears that are brought in
draw none. A late fee never draws another, and a module may spare other kinds of charge.
"""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from itertools import takewhile
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.core.jobs.chasing import Chased, Chasing, parts_to_chase
from duesbook_ledger.core.jobs.options import Option, Options, amount, one_of, whole_number
from duesbook_ledger.core.jobs.paging import days_entered, scan
from duesbook_ledger.core.jobs.sparing import Sparing
from duesbook_ledger.core.journal import accounts
from duesbook_ledger.core.module import declared
from duesbook_ledger.core.posting.post import post
from duesbook_ledger.core.receivables.plans import collections
from duesbook_ledger.core.reporting.bank_payers import last_statement_day
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.storage import schema
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.storage.loading import load_all, locked_to
from duesbook_ledger.core.values.banking_days import next_banking_day
from duesbook_ledger.core.values.errors import DuesbookError
from duesbook_ledger.core.values.plan_records import Plan
from duesbook_ledger.core.values.records import ChargeKind
from duesbook_ledger.core.values.results import Status
from duesbook_ledger.core.values.roles import Actor
from duesbook_ledger.core.values.rows import ChargeRow, Origin, Submission
from duesbook_ledger.core.values.text import spoken_date
from duesbook_ledger.core.values.years import add_months

FEE = Option("late-fee", "What paying late costs, in the book's currency. Unset, nothing.", amount)
GRACE = Option(
    "late-fee-grace-days", "Days after a due date with no fee.", whole_number(0, 365), "14"
)
REPEAT = Option(
    "late-fee-repeat",
    "`monthly` charges again each month while it is unpaid.",
    one_of("never", "monthly"),
    "never",
)
OPTIONS: tuple[Option[Any], ...] = (FEE, GRACE, REPEAT)

_ACCOUNT = "late fees"
_DAY = timedelta(days=1)
_JUDGED_AGAIN_WITHIN = timedelta(days=100)


def charge_late_fees(
    book: Book, options: Options, done_to: date | None, today: date, actor: Actor, sparing: Sparing
) -> int:
    """Charge the fees that fell after `done_to`, up to today, and say how many."""
    changes = filter(None, map(options.changed_at, OPTIONS))
    since = max(changes).astimezone(book.settings.zone).date()
    with book.reading() as connection:
        view = View(connection, book.settings, today)
        after = max(since, _judged_to(view, done_to or since), locked_to(connection) or since)
        due_dates = _due_dates(view)

    falling: dict[date, set[date]] = {}  # for each day, the due dates whose fee falls on it
    for due_date in due_dates:
        for day in _fee_days(due_date, options, today):
            if day > after:
                falling.setdefault(day, set()).add(due_date)

    count = 0
    for day in sorted(falling):
        pages = scan(book, day - _DAY, partial(_fees, falling[day], options[FEE], sparing))
        for rows in filter(None, pages):
            for result in post(book, Submission(None, rows, origin=Origin.JOB), actor).rows:
                count += result.status is Status.POSTED
                # A changed row means that this month's fee is in.
                if result.status.needs_attention and result.code != "row_changed":
                    raise DuesbookError(f"A late fee could not be charged. {result.message}")
    return count


def _judged_to(view: View, done_to: date) -> date:
    """The days that a new statement covers are judged again, for those who pay by bank."""
    then = last_statement_day(view, datetime.combine(done_to, time.min, view.settings.zone))
    if then == last_statement_day(view):
        return done_to
    return max(min(done_to, then or date.min), done_to - _JUDGED_AGAIN_WITHIN)


def _due_dates(view: View) -> set[date]:
    columns = (
        schema.charges.c.DueDate,
        schema.instalments.c.DueDate,
        schema.charge_adjustments.c.AdjustmentDate,  # an increase is due on its own date
        *(column for rule in declared(Chasing) for column in rule.due_dates),
    )
    found = {day for e in columns for day in view.connection.scalars(sa.select(e).distinct())}
    habits = {(e.start, e.day_of_month, e.months_apart): e for e in load_all(view.connection, Plan)}
    for plan in habits.values():
        every = collections(plan._replace(most_a_year=None), plan.start, view.settings)
        for day in takewhile(view.as_of.__ge__, every):
            found |= {plan.start, day, next_banking_day(day, view.settings.locale)}
    return found


def _fee_days(due_date: date, options: Options, today: date) -> Iterator[date]:
    first, months = due_date + (options[GRACE] + 1) * _DAY, 0
    while (day := add_months(first, months)) <= today:
        yield day
        if options[REPEAT] == "never":
            return
        months += 1


def _fees(due_dates: set[date], fee: Decimal, sparing: Sparing, view: View) -> list[ChargeRow]:
    spared = {ChargeKind.OPENING}.union(*(rule.no_late_fee for rule in declared(Chasing)))
    unpaid = [
        part
        for part in parts_to_chase(view)
        if part.due_date in due_dates
        and part.charge.CurrencyCode == view.settings.currency
        and part.charge.Kind not in spared
        and part.charge.Account != accounts.INCOME + _ACCOUNT
    ]
    day = view.as_of + _DAY
    chased = sparing.left_to_chase(view, unpaid, day, paid_by=view.as_of) if unpaid else ()
    late = {part.charge.ChargeID: part for part in chased}
    entered = days_entered(view, (part.charge.EventID for part in late.values()))
    return [_fee(part, fee, day) for part in late.values() if entered[part.charge.EventID] < day]


def _fee(part: Chased, fee: Decimal, day: date) -> ChargeRow:
    number, cells = part.charge.ChargeID, dict[str, Any](part.fee_cells or {})
    what = part.in_words or f"charge {number}"
    return ChargeRow(
        tab="Late fees",
        number=number,
        row_id=f"late fee {number} {day:%Y-%m}",
        member_no=part.charge.MemberNo,
        day=day,
        amount=fee,
        description=f"Late fee on {what}, due {spoken_date(part.due_date)}",
        account=_ACCOUNT,
        **cells,
    )
