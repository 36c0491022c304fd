"""What has been sent to payers, and what stops the jobs from sending. None of it is personal."""

import sqlalchemy as sa

from duesbook_ledger.core.storage import declaring as d
from duesbook_ledger.store.columns import Instant

letter_items = d.table(
    "LetterItems",  # what each notice, statement or receipt was about
    None,
    d.number("LetterItemID"),
    d.link("ReminderID", "Reminders"),
    d.required("Kind", d.CODE),
    d.required("About", sa.Integer),  # a notice's year, a receipt's payment; 0 for a statement
    d.required("Figures", d.HASH),  # differs once there is something new to say
    d.required("SentBy", d.NAME),
    sa.Index("IX_LetterItems_ReminderID", "ReminderID"),
    may=("UPDATE",),
)

channel_faults = d.table(
    "ChannelFaults",  # a channel has a row while it is down
    None,
    d.number("ChannelFaultID"),
    d.required("Channel", d.CODE),
    d.required("Since", Instant),
    d.required("Outcome", d.REASON),
    may=("UPDATE", "DELETE"),
)

clock_checks = d.table(
    "ClockChecks",  # the latest row follows the clock, and each confirmation starts another
    None,
    d.number("ClockCheckID"),
    d.required("TrustedAt", Instant),
    d.optional("JumpedTo", Instant),
    d.optional("ConfirmedAt", Instant),
    d.optional("ConfirmedBy", d.NAME),
    may=("UPDATE",),
)

TABLES = (letter_items, channel_faults, clock_checks)
