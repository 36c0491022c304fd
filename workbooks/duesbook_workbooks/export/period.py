"""The part of the journal that is exported: one year, or everything, whatever its date."""

from collections.abc import Iterable
from datetime import date
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.ledger_accounts import IS_MONEY
from duesbook_ledger.core.reporting.reports.journal import entries_since
from duesbook_ledger.core.storage.schema import entries, payments
from duesbook_ledger.core.values.settings import Settings


def period(
    connection: sa.Connection, settings: Settings, year: int | None, *, sees_debits: bool
) -> tuple[date, View]:
    """Its first day, and the book as of its last."""
    years = settings.years
    if year is not None:
        return years.start(year), View(
            connection, settings, years.end(year), sees_debits=sees_debits
        )
    day = entries.c.EntryDate
    span = sa.select(sa.func.min(day), sa.func.max(day)).where(IS_MONEY)
    first, last = connection.execute(span).one()
    return first or date.min, View(connection, settings, last or date.min, sees_debits=sees_debits)


def exported_entries(first_day: date, view: View) -> Iterable[sa.Row[Any]]:
    paid = (  # an order paid by two methods is two payments in one event
        sa.select(payments.c.EventID, sa.func.min(payments.c.ReferenceNumber).label("Reference"))
        .group_by(payments.c.EventID)
        .subquery()
    )
    query = entries_since(view, first_day).add_columns(
        *entries.c["EntryID", "FromFund", "ToFund"], paid.c.Reference
    )
    return view.connection.execute(query.outerjoin(paid, paid.c.EventID == entries.c.EventID))


def narration(entry: sa.Row[Any]) -> str:
    about = entry.Reason or entry.Reference
    return f"{entry.Kind}: {about}" if about else str(entry.Kind)
