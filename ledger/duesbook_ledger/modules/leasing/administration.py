"""Rent is billed before a year is closed, and a tenant moves out before being erased."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

import sqlalchemy as sa

from duesbook_ledger.core.administration.declaring import (
    BarToErasing,
    BeforeClosing,
    CatchUp,
    Leaver,
)
from duesbook_ledger.core.journal.batch import Batch
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.modules.leasing.nightly import NIGHTLY_TAB, run_nightly
from duesbook_ledger.modules.leasing.queries.endings import unanswered_ends
from duesbook_ledger.modules.leasing.queries.lease_positions import lease_positions
from duesbook_ledger.modules.leasing.queries.refunds_due import refunds_due
from duesbook_ledger.modules.leasing.states import State


def _unfinished(connection: sa.Connection, batch: Batch, leaver: Leaver) -> Iterator[str]:
    view = View(connection, batch.settings, date.max, leaver.ids)  # with any renewal to come
    owed_back = {each.first_lease_id for each in refunds_due(view) if each.left}
    today = lease_positions(replace(view, as_of=batch.today))
    for number, lease in lease_positions(view).items():
        state, about = today[number].state, f"{leaver.member_no}'s lease {lease.lease_no}"
        if not {state, lease.state} <= {State.MOVED_OUT, State.RENEWED, State.CLOSED, State.VOID}:
            how = "signed" if state is State.DRAFT else state
            yield f"{about} is not over ({how}). Finish its move-out on Lease Actions first."
        if lease.signing.first_lease_id in owed_back:
            yield f"{about} has a refund to pay. Type Pay Refund for it first."


DECLARED = (
    CatchUp(run_nightly, NIGHTLY_TAB),
    BeforeClosing(unanswered_ends, lambda _view, _close: None),
    BarToErasing(_unfinished),
)
