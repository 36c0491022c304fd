"""What of a lease's bills may be chased: all that is outstanding, but for three things.

Rent that the tenant's credit covers is as good as paid, though the credit reaches it only once its
period has started. Rent for days after a handover, and a deposit still unpaid by then, will be
taken off by the settlement.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.core.jobs.chasing import Chased
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.movements import in_hand
from duesbook_ledger.core.storage.loading import load
from duesbook_ledger.core.storage.schema import charges, credits
from duesbook_ledger.core.values.bill_numbers import bill_no
from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.core.values.records import ChargeKind
from duesbook_ledger.core.values.text import shortened, spoken_date
from duesbook_ledger.modules.leasing import fees
from duesbook_ledger.modules.leasing.queries.lease_positions import lease_positions
from duesbook_ledger.modules.leasing.records import Bill, Signing
from duesbook_ledger.modules.leasing.states import State
from duesbook_ledger.modules.leasing.tables import bills

_WIDTH = 40  # of a bill's own description, which a late fee's must have room for


def bills_to_chase(view: View, parts: list[Chased]) -> Iterator[Chased]:
    parts = sorted(parts, key=lambda each: (each.due_date, each.charge.ChargeID))
    return _less_credit(view, _less_unused(view, parts))


def _less_unused(view: View, parts: list[Chased]) -> list[Chased]:
    bills_of: defaultdict[int, list[Bill]] = defaultdict(list)  # each, then its negative bills
    for bill in load(view.connection, Bill, bills.c.ChargeID, (p.charge.ChargeID for p in parts)):
        bills_of[bill.charge_id].append(bill)
    # A run that is catching up knows of a handover that was still to come on its day.
    then, now = lease_positions(view), lease_positions(replace(view, as_of=date.max))
    unused: dict[int, Decimal] = {}
    left = []
    for part in parts:
        charge, bill = part.charge, bills_of[part.charge.ChargeID][0]
        moved_out, cut = now[charge.LeaseID].moved_out, ZERO
        if moved_out and then[charge.LeaseID].state is not State.MOVED_OUT:
            if charge.Kind == ChargeKind.DEPOSIT:
                continue
            if charge.Kind == ChargeKind.RENT:
                whole = _unused(
                    bills_of[bill.charge_id], moved_out, charge, now[charge.LeaseID].signing
                )
                cut = min(part.amount, unused.setdefault(bill.id, whole))
                unused[bill.id] -= cut
        cells = {"lease_no": now[charge.LeaseID].lease_no}  # so that a late fee is a bill too
        left.append(
            Chased(charge, part.due_date, part.amount - cut, _in_words(bill, charge), cells)
        )
    return left


def _unused(own: list[Bill], moved_out: date, charge: sa.Row[Any], signing: Signing) -> Decimal:
    """What the settlement will take off a rent bill that is not paid in full."""
    bill = fees.RentBill(own, charge.Amount + charge.Adjusted, paid=ZERO)
    return fees.unused_after(moved_out, [bill], signing)[0]


def _less_credit(view: View, parts: list[Chased]) -> Iterator[Chased]:
    free = _free_credit(view) if any(p.charge.Kind == ChargeKind.RENT for p in parts) else {}
    for part in parts:
        charge, left = part.charge, part.amount
        for lease_id in (charge.FirstLeaseID, None) if charge.Kind == ChargeKind.RENT else ():
            purse = charge.HeadID, charge.CurrencyCode, lease_id
            if used := min(left, free.get(purse, ZERO)):
                free[purse] -= used
                left -= used
        if left:
            yield part._replace(amount=left)


def _free_credit(view: View) -> dict[tuple[int, str, int | None], Decimal]:
    """By household, currency and the run of leases that it is kept for, if it is.

    It is money that had come by the date, and that nothing has been promised since.
    """
    held, who = in_hand(replace(view, as_of=date.max)), view.people()
    left = sa.func.sum(held.c.Amount)
    about = credits.c["CreditID", "CurrencyCode", "ForYear", "ForLeaseID", "IsRefundDue"]
    query = (
        sa.select(*about, who.c.HeadID, left.label("Free"))
        .join_from(held, credits, credits.c.CreditID == held.c.Number)
        .join(who, who.c.MemberID == credits.c.MemberID)
        .where(credits.c.CreditDate <= view.as_of)
        .group_by(*about, who.c.HeadID)
        .having(left > 0)
    )
    billed = (
        sa.select(who.c.HeadID, *charges.c["CurrencyCode", "MembershipYear", "LeaseID"])
        .join_from(charges, who, who.c.MemberID == charges.c.MemberID)
        .where(view.covers(charges.c.MemberID))
        .distinct()
    )
    found = view.connection.execute(billed).all()
    years, leases = {tuple(row[:3]) for row in found}, {row.LeaseID for row in found}
    free: defaultdict[tuple[int, str, int | None], Decimal] = defaultdict(Decimal)
    for credit in view.connection.execute(query):
        whose = credit.HeadID, credit.CurrencyCode
        waiting = (credit.ForYear and (*whose, credit.ForYear) not in years) or (
            credit.ForLeaseID and credit.ForLeaseID not in leases
        )
        owed_elsewhere = credit.IsRefundDue and not credit.ForLeaseID  # as for returned goods
        if not (waiting or owed_elsewhere):
            free[*whose, credit.ForLeaseID if credit.IsRefundDue else None] += credit.Free
    return free


def _in_words(bill: Bill, charge: sa.Row[Any]) -> str:
    what = shortened(charge.Description, _WIDTH) if charge.Kind == ChargeKind.OTHER else charge.Kind
    if bill.period_start and bill.period_end:
        what += f" for {spoken_date(bill.period_start)} to {spoken_date(bill.period_end)}"
    return f"bill {bill_no(bill.id)} ({what})"
