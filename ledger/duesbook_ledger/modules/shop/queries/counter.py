"""Sales and takings at the counter."""

from datetime import date
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.storage.schema import events
from duesbook_ledger.modules.shop.tables import counter_sales

_sold = counter_sales.c


def counted(view: View, first_day: date, *columns: Any) -> sa.Select[*tuple[Any, ...]]:
    """A period's rows, but for a slip and its reversal when both are within it."""
    later, undoing = events.alias("later"), events.alias("undoing")
    earlier, first = events.alias("earlier"), events.alias("first_of_all")
    is_undone = sa.exists().where(
        undoing.c.ReversesEventID == later.c.EventID, undoing.c.EventDate <= view.as_of
    )
    is_reversed = sa.exists().where(
        later.c.ReversesEventID == _sold.EventID, later.c.EventDate <= view.as_of, ~is_undone
    )
    reverses = sa.exists().where(
        first.c.EventID == _sold.EventID,
        earlier.c.EventID == first.c.ReversesEventID,
        earlier.c.EventDate >= first_day,
    )
    return (
        sa.select(*columns)
        .select_from(counter_sales)
        .where(_sold.SaleDate.between(first_day, view.as_of), view.covers(_sold.MemberID))
        .where(~is_reversed, ~reverses)
    )
