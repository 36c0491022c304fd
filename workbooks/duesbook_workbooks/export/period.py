"""The part of the journal that is exported: one year, or everything, whatever its date."""

from collections.abc import Iterable
from datetime import date
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.reports.declaration import View
from duesbook_ledger.reports.definitions.journal import entries_since
from duesbook_ledger.settings import Settings
from duesbook_ledger.store.schema import entries, payments


def period(connection: sa.Connection, settings: Settings, year: int | None) -> tuple[date, View]:
    """Its first day, and the book as of its last."""
    years = settings.years
    if year is not None:
        return years.start(year), View(connection, settings, years.end(year))
    day = entries.c.EntryDate
    first, last = connection.execute(sa.select(sa.func.min(day), sa.func.max(day))).one()
    return first or date.min, View(connection, settings, last or date.min)


def exported_entries(first_day: date, view: View) -> Iterable[sa.Row[Any]]:
    query = entries_since(view, first_day).add_columns(
        entries.c.EntryID, payments.c.ReferenceNumber
    )
    return view.connection.execute(
        query.outerjoin(payments, payments.c.EventID == entries.c.EventID)
    )


def narration(entry: sa.Row[Any]) -> str:
    about = entry.Reason or entry.ReferenceNumber
    return f"{entry.Kind}: {about}" if about else str(entry.Kind)
