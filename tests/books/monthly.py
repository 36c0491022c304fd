"""Members who pay by plan, and the nights on which they might be chased."""

from datetime import UTC, date, datetime, time

from books.rows import row
from duesbook_ledger.core.jobs import late_fees, reminders
from duesbook_ledger.core.jobs.job import SCHEDULER
from duesbook_ledger.core.jobs.options import load_options
from duesbook_ledger.core.jobs.sparing import sparing_on
from duesbook_ledger.core.reporting.catalogue import view_of
from duesbook_ledger.core.reporting.overdue import open_parts

RATES = """
    # Rates
    Membership Type | Year | Annual Fee
    Adult           | 2025 | 240
    Junior          | 2025 | 72
    Adult           | 2026 | 240
    Junior          | 2026 | 72
"""


def plan(day, member="M1", **cells):
    return row("Plans", member_no=member, **{"from": day}, **cells)


def overdue(club, day):
    return club.report("arrears", "Member No", "Overdue", as_of=str(day))


def due(club, day, member="M1"):
    """Each unpaid part, with its date."""
    with club.book.reading() as connection:
        parts = open_parts(view_of(club.book, connection, date.fromisoformat(day), member))
        return [(str(due_date), amount) for _, due_date, amount in parts]


def night(club, day):
    """Move the clock to that day, fine and remind, and give what is said of those spared."""
    today, done_to = date.fromisoformat(str(day)), club.book.today()
    club.now = datetime.combine(today, time(2), UTC)
    options, said = load_options(club.book), ""
    if options.changed_at(late_fees.FEE):
        sparing = sparing_on(club.book, today)
        late_fees.charge_late_fees(club.book, options, done_to, today, SCHEDULER, sparing)
        said = sparing.in_words("fined")
    sparing = sparing_on(club.book, today)
    reminders.queue_reminders(club.book, options, today, [], sparing)
    return said + sparing.in_words("reminded")


def reminded(club):
    return club.report("reminders", "Member No")
