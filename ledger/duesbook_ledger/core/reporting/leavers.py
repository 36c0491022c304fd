"""Fees that wait for a person's decision, because their member or their payer has left.

The decision is a waiver or a write-off, an early end, or a row on Plans from the day of leaving.
"""

from collections.abc import Iterable
from datetime import date
from operator import itemgetter
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.core.receivables.plans import FEES, standing
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.plans import entered_for
from duesbook_ledger.core.storage.loading import load, rows_where, values_where
from duesbook_ledger.core.storage.plan_tables import subscription_ends
from duesbook_ledger.core.storage.schema import charge_adjustments, members
from duesbook_ledger.core.values.records import AdjustmentKind, Member

_LET_OFF = (AdjustmentKind.WAIVER.value, AdjustmentKind.WRITE_OFF.value)


def undecided(view: View, charges: Iterable[sa.Row[Any]]) -> dict[int, Member]:
    """Of these open rows of `charge_positions`, by number, with whoever has left or is to."""
    connection, years = view.connection, view.settings.years
    fees = {each.ChargeID: each for each in charges if each.Kind in FEES}
    people = {person for each in fees.values() for person in (each.PersonID, each.HeadID)}
    gone = load(connection, Member, members.c.MemberID, people, members.c.LeftOn.is_not(None))
    by_id = {each.id: each for each in gone}
    found = {
        number: leaver
        for number, fee in fees.items()
        for leaver in (by_id.get(fee.HeadID), by_id.get(fee.PersonID))
        if leaver and leaver.left and leaver.left < years.end(fee.MembershipYear)
    }
    if not found:
        return {}
    ends = subscription_ends.c.ChargeID
    ended = values_where(connection, ends, ends, found)
    let_off = _last_let_off(connection, found)
    entered = entered_for(view, {*by_id, *(fees[number].PersonID for number in found)})

    def is_decided(number: int, leaver: Member) -> bool:
        left = leaver.left or date.max
        whose = leaver.id, fees[number].PersonID
        plans = (plan for person in whose for plan in standing(entered[person], date.max))
        is_collected = any(each.start >= left and not each.copied_to for each in plans)
        return number in ended or let_off.get(number, date.min) >= left or is_collected

    return {number: each for number, each in found.items() if not is_decided(number, each)}


def _last_let_off(connection: sa.Connection, numbers: Iterable[int]) -> dict[int, date]:
    made = charge_adjustments.c
    query = sa.select(made.ChargeID, made.AdjustmentDate, made.Amount).where(
        made.Kind.in_(_LET_OFF)
    )
    found = {}
    for each in sorted(rows_where(connection, query, made.ChargeID, numbers), key=itemgetter(1)):
        found[each.ChargeID] = each.AdjustmentDate if each.Amount < 0 else date.min
    return found
