"""Arrears: what each member should have paid before the date and had not, by how late it is.

Every kind of charge counts. Under an instalment plan, only instalments past their date do.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.money import ZERO
from duesbook_ledger.receivables.instalments import unpaid_parts
from duesbook_ledger.reports.declaration import Report, View
from duesbook_ledger.reports.ordering import natural
from duesbook_ledger.reports.positions import charge_positions
from duesbook_ledger.reports.table import (
    CURRENCY,
    MEMBER_NO,
    NAME,
    ColumnKind,
    ReportColumn,
    ReportRow,
)
from duesbook_ledger.store.schema import charge_adjustments, instalments

_BANDS = ("1-30 Days", "31-60 Days", "61-90 Days", "Over 90 Days")
_BAND_ENDS = (30, 60, 90)


def _rows(view: View) -> Iterator[ReportRow]:
    position = charge_positions(view)
    is_open = position.c.Amount + position.c.Adjusted > position.c.Paid
    open_ids = sa.select(position.c.ChargeID).where(is_open)
    plans = _by_charge(
        view,
        sa.select(*instalments.c["ChargeID", "DueDate", "Amount"])
        .where(instalments.c.ChargeID.in_(open_ids))
        .order_by(instalments.c.InstalmentID),
    )
    adjustments = _by_charge(
        view,
        sa.select(
            *charge_adjustments.c["ChargeID", "Kind"],
            sa.func.coalesce(*charge_adjustments.c["DueDate", "AdjustmentDate"]).label("Day"),
            charge_adjustments.c.Amount,
        )
        .where(charge_adjustments.c.ChargeID.in_(open_ids))
        .where(charge_adjustments.c.AdjustmentDate <= view.as_of)
        .order_by(charge_adjustments.c.ChargeAdjustmentID),
    )

    owed: defaultdict[tuple[str, str, str], list[Decimal]]
    owed = defaultdict(lambda: [ZERO] * len(_BANDS))
    for charge in view.connection.execute(sa.select(position).where(is_open)):
        for due_date, part in unpaid_parts(
            charge.DueDate,
            charge.Amount,
            plans.get(charge.ChargeID, []),
            adjustments.get(charge.ChargeID, []),
            charge.Amount + charge.Adjusted - charge.Paid,
        ):
            if part and (days_late := (view.as_of - due_date).days) > 0:
                bands = owed[charge.MemberNo, charge.MemberName, charge.CurrencyCode]
                bands[bisect_left(_BAND_ENDS, days_late)] += part

    for member_no, name, currency in sorted(owed, key=lambda who: (natural(who[0]), who[2])):
        bands = owed[member_no, name, currency]
        yield (member_no, name, sum(bands, ZERO), *bands, currency)


def _by_charge(view: View, query: sa.Executable) -> dict[int, list[Any]]:
    """The rest of each row, under the Charge No that it starts with."""
    found = defaultdict(list)
    for row in view.connection.execute(query):
        found[row[0]].append(row[1:])
    return found


REPORT = Report(
    "arrears",
    "Arrears",
    "Who is behind, by how much, and for how long.",
    (
        MEMBER_NO,
        NAME,
        *(ReportColumn(title, ColumnKind.MONEY) for title in ("Overdue", *_BANDS)),
        CURRENCY,
    ),
    _rows,
)
