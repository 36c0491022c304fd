"""Credits: money held to a member's name that no charge had taken by the date."""

from collections.abc import Iterator

import sqlalchemy as sa

from duesbook_ledger.reports.declaration import Report, View
from duesbook_ledger.reports.ordering import natural
from duesbook_ledger.reports.table import (
    CURRENCY,
    MEMBER_NO,
    NAME,
    ColumnKind,
    ReportColumn,
    ReportRow,
)
from duesbook_ledger.store.schema import allocations, credit_adjustments, credits, members


def _rows(view: View) -> Iterator[ReportRow]:
    whose = sa.select(credits.c.MemberID, credits.c.CurrencyCode).where(
        view.covers(credits.c.MemberID)
    )
    movements = sa.union_all(
        whose.add_columns(credits.c.Amount).where(credits.c.CreditDate <= view.as_of),
        whose.add_columns(credit_adjustments.c.Amount)
        .join_from(credits, credit_adjustments)
        .where(credit_adjustments.c.AdjustmentDate <= view.as_of),
        whose.add_columns(-allocations.c.AllocatedAmount)
        .join_from(credits, allocations)
        .where(allocations.c.AllocationDate <= view.as_of),
    ).subquery()
    free = sa.func.sum(movements.c.Amount)
    held = (
        sa.select(movements.c.MemberID, movements.c.CurrencyCode, free.label("Credit"))
        .group_by(movements.c.MemberID, movements.c.CurrencyCode)
        .having(free != 0)
        .subquery()
    )
    query = (
        sa.select(members.c.MemberNo, members.c.MemberName, held.c.Credit, held.c.CurrencyCode)
        .join_from(held, members, members.c.MemberID == held.c.MemberID)
        .order_by(held.c.CurrencyCode)
    )
    return map(tuple, sorted(view.connection.execute(query), key=lambda row: natural(row[0])))


REPORT = Report(
    "credits",
    "Credits",
    "Members who have paid more than they have been charged, or have paid ahead.",
    (MEMBER_NO, NAME, ReportColumn("Credit", ColumnKind.MONEY), CURRENCY),
    _rows,
)
