"""What is outstanding on a date, part by part, with when each part falls due."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.core.receivables import plans
from duesbook_ledger.core.receivables.instalments import unpaid_parts
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.plans import plans_by_charge
from duesbook_ledger.core.reporting.positions import charge_positions
from duesbook_ledger.core.storage.schema import allocations, charge_adjustments, instalments


def open_parts(view: View) -> Iterator[tuple[sa.Row[Any], date, Decimal]]:
    """Each with its charge's row of `charge_positions`. One due before the date is overdue."""
    position = charge_positions(view)
    is_open = position.c.Amount + position.c.Adjusted > position.c.Paid
    open_ids = sa.select(position.c.ChargeID).where(is_open)
    billed = _by_charge(
        view,
        sa.select(*instalments.c["ChargeID", "DueDate", "Amount"])
        .where(instalments.c.ChargeID.in_(open_ids))
        .order_by(instalments.c.InstalmentID),
    )
    adjusted = charge_adjustments.c
    day = sa.func.coalesce(adjusted.DueDate, adjusted.AdjustmentDate).label("Day")
    adjustments = _by_charge(
        view,
        sa.select(adjusted.ChargeID, adjusted.Kind, day, adjusted.Amount, adjusted.AdjustmentDate)
        .where(adjusted.ChargeID.in_(open_ids), adjusted.AdjustmentDate <= view.as_of)
        .order_by(adjusted.ChargeAdjustmentID),
    )
    charges = view.connection.execute(sa.select(position).where(is_open)).all()
    planned = plans_by_charge(view, charges)
    made = allocations.c
    payments = sa.select(made.ChargeID, made.AllocationDate, made.AllocatedAmount).where(
        made.ChargeID.in_(open_ids), made.AllocationDate <= view.as_of
    )
    paid = _by_charge(view, payments) if planned else {}
    for charge in charges:
        number, outstanding = charge.ChargeID, charge.Amount + charge.Adjusted - charge.Paid
        own, made_to_it = billed.get(number, []), adjustments.get(number, [])
        if number in planned:
            about = charge.MembershipYear, charge.StartDate, charge.CurrencyCode
            own = own or [(charge.DueDate, charge.Amount)]
            changes = [(kind, on, by) for kind, _, by, on in made_to_it]
            fee = plans.Fee(*about, own, changes, partial(plans.before, paid.get(number, [])))
            parts = plans.unpaid(fee, planned[number], outstanding, view.settings)
        else:
            changes = [each[:3] for each in made_to_it]
            parts = unpaid_parts(charge.DueDate, charge.Amount, own, changes, outstanding)
        for due_date, part in parts:
            yield charge, due_date, part


def _by_charge(view: View, query: sa.Executable) -> dict[int, list[Any]]:
    """The rest of each row, under the Charge No that it starts with."""
    found = defaultdict(list)
    for row in view.connection.execute(query):
        found[row[0]].append(row[1:])
    return found
