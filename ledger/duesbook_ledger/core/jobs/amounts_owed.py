"""How every letter ends: what is owed now, what falls due later, and how to pay."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import groupby
from typing import Any, NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.jobs.papers import Line, Section
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.leavers import undecided
from duesbook_ledger.core.reporting.overdue import open_parts
from duesbook_ledger.core.reporting.reports.credits import held_credit
from duesbook_ledger.core.storage.schema import charges
from duesbook_ledger.core.values.money import ZERO, spoken
from duesbook_ledger.core.values.records import ChargeKind, Member
from duesbook_ledger.core.values.text import listed

IS_SUBSCRIPTION = charges.c.Kind == ChargeKind.SUBSCRIPTION.value


class Part(NamedTuple):
    due_date: date
    currency: str
    amount: Decimal
    charge: sa.Row[Any]


def with_renewals(view: View) -> View:
    """Seen from far enough on that a year billed ahead counts, with what was paid towards it."""
    query = sa.select(sa.func.max(charges.c.StartDate))
    last = view.connection.scalar(query.where(IS_SUBSCRIPTION, view.covers(charges.c.MemberID)))
    return replace(view, as_of=max(view.as_of, last or view.as_of))


def in_all(amounts: Iterable[tuple[str, Decimal]]) -> str:
    """Currencies are never added together."""
    totals: dict[str, Decimal] = {}
    for currency, amount in amounts:
        totals[currency] = totals.get(currency, ZERO) + amount
    return listed([spoken(total, currency) for currency, total in sorted(totals.items())])


def charge_name(charge: sa.Row[Any]) -> str:
    whose = "" if charge.PersonID == charge.HeadID else f" for {charge.MemberName}"
    return f"{charge.Description}{whose}"


class AmountsOwed:
    """Of each household in a view, under its payer's ID."""

    def __init__(self, view: View) -> None:
        self._today, ahead = view.as_of, with_renewals(view)
        self._parts: dict[int, list[Part]] = defaultdict(list)
        for charge, due_date, amount in open_parts(ahead):
            if charge.StartDate <= view.as_of or charge.Kind == ChargeKind.SUBSCRIPTION:
                part = Part(due_date, charge.CurrencyCode, amount, charge)
                self._parts[charge.HeadID].append(part)
        unpaid = [part.charge for parts in self._parts.values() for part in parts]
        waiting = undecided(ahead, unpaid)
        self._leavers = {c.HeadID: waiting[c.ChargeID] for c in unpaid if c.ChargeID in waiting}
        self._credit: dict[int, list[tuple[str, Decimal]]] = defaultdict(list)
        heads = payer_ids(view)
        for each in view.connection.execute(held_credit(ahead)):
            self._credit[heads[each.PersonID]].append((each.CurrencyCode, each.Credit))

    def in_doubt(self, payer: Member) -> str | None:
        """Why nobody can yet say what they owe."""
        if leaver := self._leavers.get(payer.id):
            return (
                f"{leaver.member_no} has a Left date, and the rest of a fee awaits a decision. "
                "See the to-do list."
            )
        return None

    def now(self, payer: Member) -> str:
        due = [(p.currency, p.amount) for p in self._parts[payer.id] if p.due_date <= self._today]
        return in_all(due) if due else "nothing"

    def sections(self, payer: Member, how_to_pay: Sequence[str]) -> list[Section]:
        """The last says how to pay."""
        parts = sorted(self._parts[payer.id], key=lambda p: (p.due_date, p.charge.ChargeID))
        due = _by_date(p for p in parts if p.due_date <= self._today)
        found = [Section(f"To pay now: {self.now(payer)}", due)]
        if later := [p for p in parts if p.due_date > self._today]:
            total = in_all((p.currency, p.amount) for p in later)
            ahead = [(p.currency, p.amount) for p in later if p.charge.StartDate > self._today]
            is_mixed = 0 < len(ahead) < len(later)
            words = (
                [f"Of this, {in_all(ahead)} is for fees that have yet to start."]
                if is_mixed
                else []
            )
            found.append(Section(f"To pay later: {total}", _by_date(later), words))
        if credit := self._credit[payer.id]:
            found.append(Section(None, words=[f"We also hold {in_all(credit)} to your credit."]))
        heading = "How to pay" if parts else "For any future payment"
        return [*found, Section(heading, words=[*how_to_pay, f"Reference: {payer.member_no}"])]


def payer_ids(view: View) -> dict[int, int]:
    """For each record in the view."""
    who = view.people()
    query = sa.select(*who.c["MemberID", "HeadID"]).where(view.covers(who.c.MemberID))
    return {each.MemberID: each.HeadID for each in view.connection.execute(query)}


def _by_date(parts: Iterable[Part]) -> list[Line]:
    """One line for each day, since a household makes one payment for everyone."""
    lines = []
    for day, group in groupby(parts, lambda part: part.due_date):
        same = list(group)
        names = list(dict.fromkeys(charge_name(part.charge) for part in same))
        lines.append(Line(day, listed(names), in_all((p.currency, p.amount) for p in same)))
    return lines
