"""The items of each account's reconciliation: in the book by the date, and not on its statement."""

from collections.abc import Iterable, Iterator

import sqlalchemy as sa

from duesbook_ledger.core.reporting.declaration import Report, View
from duesbook_ledger.core.reporting.filters import ACCOUNT
from duesbook_ledger.core.reporting.table import ReportRow, report_columns
from duesbook_ledger.core.storage.loading import rows_where
from duesbook_ledger.core.storage.schema import events, members, payments
from duesbook_ledger.core.values.errors import NotFoundError
from duesbook_ledger.core.values.text import spoken_date
from duesbook_ledger.modules.banking.reconciling import reconciliations


def described(connection: sa.Connection, event_ids: Iterable[int]) -> dict[int, tuple[str, str]]:
    """By event, the number that people know it by, and some words on it."""
    query = (
        sa.select(
            *events.c["EventID", "Kind", "Reason"], *payments.c["PaymentID", "ReferenceNumber"]
        )
        .add_columns(members.c.MemberNo)
        .select_from(events.outerjoin(payments).outerjoin(members))
    )
    return {
        each.EventID: (
            f"P{each.PaymentID}" if each.PaymentID else f"E{each.EventID}",
            ", ".join(filter(None, (each.Kind, each.MemberNo, each.ReferenceNumber, each.Reason))),
        )
        for each in rows_where(connection, query, events.c.EventID, event_ids)
    }


def _rows(view: View) -> Iterator[ReportRow]:
    typed = view.only.get(ACCOUNT.name)
    wanted = {each.stored_as for each in view.chart().named(typed)} if typed else None
    if typed and not wanted:
        raise NotFoundError(f"There is no account {typed}. Check against the chart report.")
    for each in reconciliations(view):
        items = each.uncleared if not wanted or each.account.stored_as in wanted else []
        words = described(view.connection, (item.event_id for item in items))
        for day, event_id, amount, line in items:
            sides = (amount, None) if amount > 0 else (None, -amount)
            shown = line and f"line {line.id} of {spoken_date(line.day)}"
            yield each.account.name, day, *words[event_id], *sides, shown, each.currency, event_id


REPORT = Report(
    "uncleared",
    "Uncleared Items",
    "What the book has and the statement does not, by the date, or the other way about.",
    report_columns(
        "Account, Date, Record, Details, In, Out, Shown By, Currency, Event No", money="In, Out"
    ),
    _rows,
    whole_book=True,
    filters=(ACCOUNT,),
    private=True,
)
