"""Letters to payers, channels that are down, and the time that the jobs last trusted."""

import sqlalchemy as sa

from duesbook_ledger.store.columns import Instant
from duesbook_ledger.store.migrations.second_format.steps import create, optional, required


def upgrade() -> None:
    create(
        "LetterItems",
        required("ReminderID", sa.Integer()),
        required("Kind", sa.Unicode(50)),
        required("About", sa.Integer()),
        required("Figures", sa.Unicode(64)),
        required("SentBy", sa.Unicode(200)),
        links={"ReminderID": "Reminders.ReminderID"},
        indexed=["ReminderID"],
    )
    create(
        "ChannelFaults",
        required("Channel", sa.Unicode(50)),
        required("Since", Instant()),
        required("Outcome", sa.Unicode(500)),
    )
    create(
        "ClockChecks",
        required("TrustedAt", Instant()),
        optional("JumpedTo", Instant()),
        optional("ConfirmedAt", Instant()),
        optional("ConfirmedBy", sa.Unicode(200)),
    )
