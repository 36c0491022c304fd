"""What was owed and held under each lease on a date, as the journal has it."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

import sqlalchemy as sa

from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.overdue import open_parts
from duesbook_ledger.core.reporting.positions import charge_positions
from duesbook_ledger.core.storage.schema import events
from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.core.values.records import ChargeKind
from duesbook_ledger.modules.leasing.tables import scheme_moves, signings


@dataclass(slots=True)
class Deposit:
    billed: Decimal = ZERO  # less what has been given back or carried over
    held: Decimal = ZERO
    with_scheme: Decimal = ZERO


@dataclass(slots=True)
class Debt:
    outstanding: Decimal = ZERO  # on bills that have started
    overdue: Decimal = ZERO


def deposits(view: View) -> defaultdict[int, Deposit]:
    """By LeaseID."""
    found: defaultdict[int, Deposit] = defaultdict(Deposit)
    position = charge_positions(view)
    query = sa.select(position).where(position.c.Kind == ChargeKind.DEPOSIT.value)
    for charge in view.connection.execute(query):
        found[charge.LeaseID].billed += charge.Amount + charge.Adjusted
        found[charge.LeaseID].held += charge.Paid
    moves: sa.Executable = (
        sa.select(*scheme_moves.c["LeaseID", "Amount"])
        .join(signings, signings.c.LeaseID == scheme_moves.c.LeaseID)
        .where(scheme_moves.c.MoveDate <= view.as_of, view.covers(signings.c.MemberID))
    )
    for number, amount in view.connection.execute(moves):
        found[number].with_scheme += amount
    return found


def debts(view: View) -> defaultdict[int, Debt]:
    """By LeaseID. A tenancy's whole debt is under its latest lease to have started."""
    begun = sa.select(*signings.c["FirstLeaseID", "LeaseID"]).join(events)
    begun = begun.where(signings.c.StartDate <= view.as_of, events.c.EventDate <= view.as_of)
    begun = begun.where(view.covers(signings.c.MemberID)).order_by(signings.c.StartDate)
    latest = {e.FirstLeaseID: e.LeaseID for e in view.connection.execute(begun)}
    if view.as_first_format:
        latest.clear()
    found: defaultdict[int, Debt] = defaultdict(Debt)
    for charge, due_date, part in open_parts(view):
        if charge.LeaseID:
            debt = found[latest.get(charge.FirstLeaseID, charge.LeaseID)]
            debt.outstanding += part
            debt.overdue += part if due_date < view.as_of else ZERO
    return found
