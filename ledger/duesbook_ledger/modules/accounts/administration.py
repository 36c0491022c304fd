"""A member is repaid their claims before they are erased."""

from collections.abc import Iterator
from datetime import date

import sqlalchemy as sa

from duesbook_ledger.core.administration.declaring import BarToErasing, Leaver
from duesbook_ledger.core.journal.batch import Batch
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.values.money import spoken
from duesbook_ledger.modules.accounts.reports import claims


def _unpaid(connection: sa.Connection, batch: Batch, leaver: Leaver) -> Iterator[str]:
    for each in claims.REPORT.records(View(connection, batch.settings, date.max, leaver.ids)):
        owed = spoken(each["Owed to Them"], each["Currency"])
        yield f"{leaver.member_no} is owed {owed} for claims. Repay that on Transfers first."


DECLARED = (BarToErasing(_unpaid),)
