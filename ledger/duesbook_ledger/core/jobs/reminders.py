"""Reminders: who is due one, and what it says.

Each charge or instalment goes through the stages, days before or after its due date, and each stage
is recorded once. Only the latest stage reached is used, so a long gap brings one reminder and not a
string of them. A household's payer gets one for everyone.

Arrears are old if they were brought in and no plan spreads them, or entered over 30 days after they
fell due. They get one reminder, in the app only, unless the book asks for more.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.jobs.chasing import parts_to_chase
from duesbook_ledger.core.jobs.options import Option, Options, day_counts, one_of
from duesbook_ledger.core.jobs.paging import days_entered, scan
from duesbook_ledger.core.jobs.sparing import Sparing
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.plans import plans_by_charge
from duesbook_ledger.core.storage import schema
from duesbook_ledger.core.storage.appending import append_numbered
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.storage.job_tables import deliveries, reminder_items, reminders
from duesbook_ledger.core.storage.loading import load
from duesbook_ledger.core.values import records
from duesbook_ledger.core.values.job_states import QUEUED
from duesbook_ledger.core.values.money import ZERO

OLD_ARREARS = "old arrears"

_OLD_AFTER = timedelta(days=30)
_OLD_STAGE = 9999

STAGES = Option(
    "reminder-days",
    "When to remind, in days after the due date; negative is before.",
    day_counts("days from the due date, such as -7, 1, 14", signed=True),
    "-7, 1, 14, 30",
)
REMIND_OLD = Option(
    "remind-old-arrears",
    "`yes` sends reminders of arrears that were brought in.",
    one_of("no", "yes"),
    "no",
)


class AmountDue(NamedTuple):
    """What is unpaid of one charge or instalment."""

    charge_id: int
    member_no: str
    description: str
    due_date: date
    amount: Decimal
    currency: str
    old: bool


@dataclass(frozen=True, slots=True)
class Owing:
    """All that a household has overdue, or falling due within the first stage."""

    payer: records.Member
    parts: Sequence[AmountDue]

    @property
    def totals(self) -> dict[str, Decimal]:
        totals: dict[str, Decimal] = {}
        for part in self.parts:
            totals[part.currency] = totals.get(part.currency, ZERO) + part.amount
        return totals


class Due(NamedTuple):
    debt: Owing
    kind: str
    stages: list[tuple[int, date, int]]  # the charge, due date and stage of each that is new


def debts(view: View, options: Options, sparing: Sparing | None = None) -> list[Owing]:
    # Seen from a few days on, so that next year's fee is in view before its year starts.
    ahead = view.as_of + timedelta(days=-min([0, *options[STAGES]]))
    later = replace(view, as_of=ahead)
    found = [each for each in parts_to_chase(later) if each.due_date <= ahead]
    if found:
        found = (sparing or Sparing(view, with_modules=False)).left_to_chase(
            later, found, view.as_of
        )
    entered = days_entered(view, (charge.EventID for charge, *_ in found))
    planned = plans_by_charge(later, (each.charge for each in found))
    parts = defaultdict(list)
    for charge, due_date, amount, in_words, _ in found:
        old = (
            charge.Kind == records.ChargeKind.OPENING and charge.ChargeID not in planned
        ) or entered[charge.EventID] > due_date + _OLD_AFTER
        about = charge.ChargeID, charge.MemberNo, in_words or charge.Description
        parts[charge.HeadID].append(AmountDue(*about, due_date, amount, charge.CurrencyCode, old))
    payers = load(view.connection, records.Member, schema.members.c.MemberID, parts)
    return [Owing(payer, sorted(parts[payer.id], key=lambda p: p.due_date)) for payer in payers]


def due_reminders(book: Book, options: Options, day: date, sparing: Sparing) -> Iterator[list[Due]]:
    """The reminders that are due on a day and not yet recorded, a page at a time."""
    return filter(None, scan(book, day, partial(_due, options, sparing)))


def queue_reminders(
    book: Book, options: Options, day: date, channels: Sequence[str], sparing: Sparing
) -> int:
    count = 0
    for page in due_reminders(book, options, day, sparing):
        book.write(partial(_record, book, page, day, channels))
        count += len(page)
    return count


def _due(options: Options, sparing: Sparing, view: View) -> list[Due]:
    stages, remind_old = options[STAGES], options[REMIND_OLD] == "yes"
    if not stages:
        return []
    item = reminder_items.c
    reached = (
        sa.select(item.ChargeID, item.DueDate, sa.func.max(item.StageDays))
        .join_from(reminder_items, schema.charges)
        .where(view.covers(schema.charges.c.MemberID))
        .where(item.StageDays != _OLD_STAGE if remind_old else sa.true())
        .group_by(item.ChargeID, item.DueDate)
    )
    recorded = {
        (charge, day): stage for charge, day, stage in view.connection.execute(reached).all()
    }

    found = []
    for debt in debts(view, options, sparing):
        new = {}
        for part in debt.parts:
            late = (view.as_of - part.due_date).days
            # Once it is overdue, it is too late to say that it is due soon.
            passed = [days for days in stages if days <= late and (days > 0 or late <= 0)]
            stage = _OLD_STAGE if part.old and not remind_old else max(passed, default=None)
            which = part.charge_id, part.due_date
            if stage is not None and stage > recorded.get(which, stage - 1):
                new[which] = stage
        if new:
            found.append(
                Due(debt, _kind(set(new.values()), stages), [(*k, s) for k, s in new.items()])
            )
    return found


def _kind(reached: set[int], stages: list[int]) -> str:
    stage = max(reached - {_OLD_STAGE}, default=None)
    if stage is None:
        return OLD_ARREARS
    if stage <= 0:
        return "due soon"
    if stage == min(days for days in stages if days > 0):
        return "overdue"
    return "final" if stage == stages[-1] else "still overdue"


def _record(
    book: Book, page: list[Due], day: date, channels: Sequence[str], connection: sa.Connection
) -> None:
    now = book.now()
    sums = [(due, currency, total) for due in page for currency, total in due.debt.totals.items()]
    rows = [
        (due.debt.payer.id, due.kind, day, total, currency, now) for due, currency, total in sums
    ]
    first = append_numbered(connection, reminders, rows)
    number_of: dict[int, int] = {}  # a debt in two currencies has two rows, and one message
    for number, (due, *_) in enumerate(sums, first):
        number_of.setdefault(due.debt.payer.id, number)

    items: list[tuple[Any, ...]] = []
    sends: list[tuple[Any, ...]] = []
    for due in page:
        payer = due.debt.payer
        items += [(number_of[payer.id], *stage) for stage in due.stages]
        if due.kind != OLD_ARREARS:
            sends += deliveries_to(payer, number_of[payer.id], channels, now)
    append_numbered(connection, reminder_items, items)
    append_numbered(connection, deliveries, sends)


def deliveries_to(
    member: records.Member, reminder_id: int, channels: Sequence[str], now: datetime
) -> list[tuple[object, ...]]:
    """A row for the queue, for each channel by which they can be reached."""
    reached = (channel for channel in channels if address_of(member, channel))
    return [(reminder_id, channel, QUEUED, 0, now, None) for channel in reached]


def address_of(member: records.Member, channel: str) -> str | None:
    return member.email if channel == "email" else member.phone
