"""No money is used twice, and no charge is paid twice, on any date.

A charge and a credit are each a sum that starts on some date, is changed by adjustments and is used
up by allocations. What is left of either is never below zero. Only a few members' rows are held at
a time, which is possible because an allocation stays within a household.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.module import declared
from duesbook_ledger.core.storage import schema
from duesbook_ledger.core.values.records import AdjustmentKind, CreditKind
from duesbook_ledger.core.verification import stored
from duesbook_ledger.core.verification.declaring import OwnKinds
from duesbook_ledger.core.verification.faults import Faults, Layer, amount
from duesbook_ledger.core.verification.stored import Stored

PAGE_MEMBERS = 100

# Every other kind lowers its charge or credit. Undoing one can only bring its total back to zero.
_RAISING_KINDS = (AdjustmentKind.INCREASE, AdjustmentKind.CHARGE_BACK, AdjustmentKind.RECOVERY)

_contracts_of = attrgetter(schema.CONTRACT.name, schema.FIRST_CONTRACT.name)
_contract_named = attrgetter(schema.FOR_CONTRACT.name)

_Found = Iterator[tuple[int, str]]  # the event at fault, and what is wrong
_Change = tuple[str, int, int]  # date, event, amount


@dataclass(slots=True)
class _Sum:
    """A charge or a credit, and all that has happened to it."""

    noun: str
    row: Stored
    start: str
    left: int
    changes: list[_Change] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.noun} {self.row[0]}"

    def change(self, day: str, event_id: int, units: int) -> None:
        self.changes.append((day, event_id, units))
        self.left += units

    def spoken(self, units: int) -> str:
        return amount(units, self.row.CurrencyCode)


class _Members(NamedTuple):
    """Some members, with everyone who has ever shared a household with one of them."""

    connection: sa.Connection
    numbers: list[int]
    heads: dict[int, set[int]]  # whom each has been under

    def rows(self, table: sa.Table, through: sa.Table | None = None) -> list[Stored]:
        query = stored.select(table)
        if through is not None:
            query = query.select_from(table.join(through))
        owner = (table if through is None else through).c.MemberID
        found: list[Stored] = []
        for start in range(0, len(self.numbers), stored.PAGE_ROWS):
            some = query.where(owner.in_(self.numbers[start : start + stored.PAGE_ROWS]))
            found += stored.fetch(self.connection, table, some)
        return sorted(found, key=lambda row: row[0])

    def may_share(self, one: int, other: int) -> bool:
        return one == other or not {one, *self.heads.get(one, ())}.isdisjoint(
            {other, *self.heads.get(other, ())}
        )


def check(connection: sa.Connection, faults: Faults) -> None:
    heads: dict[int, set[int]] = defaultdict(set)
    linked: dict[int, set[int]] = defaultdict(set)
    for page in stored.pages(connection, schema.household_links):
        for _, member, head in page:
            heads[member].add(head)
            linked[member].add(head)
            linked[head].add(member)
    done: set[int] = set()
    for page in stored.pages(connection, schema.members):
        for start in range(0, len(page), PAGE_MEMBERS):
            some = new = {each[0] for each in page[start : start + PAGE_MEMBERS]} - done
            while new := {other for each in new for other in linked.get(each, ())} - some:
                some = some | new
            done |= some & linked.keys()
            for event_id, text in _check(_Members(connection, sorted(some), heads)):
                faults.add(Layer.RULES, event_id, text)


def _check(members: _Members) -> _Found:
    charges = {c[0]: _Sum("charge", c, c.StartDate, c.Amount) for c in members.rows(schema.charges)}
    credits = {
        c[0]: _Sum("credit", c, c.CreditDate, c.Amount) for c in members.rows(schema.credits)
    }
    allocations = members.rows(schema.allocations, schema.charges)
    yield from _adjust(charges, members.rows(schema.charge_adjustments, schema.charges))
    yield from _adjust(credits, members.rows(schema.credit_adjustments, schema.credits))
    yield from _allocate(members, allocations, charges, credits)
    yield from _check_names(allocations, credits, members.rows(schema.subscriptions))
    yield from _check_undoings(allocations)
    for each in (*charges.values(), *credits.values()):
        if shortfall := first_below_zero(each.row.Amount, each.changes):
            day, event_id, left = shortfall
            yield event_id, f"on {day}, {each} is used beyond its amount by {each.spoken(-left)}."
    yield from _check_tenders(allocations, credits)
    yield from _check_credit_is_used(charges, credits)


def _adjust(sums: dict[int, _Sum], adjustments: list[Stored]) -> _Found:
    by_kind: dict[tuple[int, str], list[_Change]] = defaultdict(list)
    raising = {*_RAISING_KINDS, *(kind for own in declared(OwnKinds) for kind in own.raising)}
    for _, event_id, number, kind, day, units in (row[:6] for row in adjustments):
        subject = sums[number]
        subject.change(day, event_id, units)
        by_kind[number, kind].append((day, event_id, units if kind in raising else -units))
        if day < subject.start:
            yield event_id, f"it adjusts {subject} on {day}, before its date of {subject.start}."
    for (number, kind), changes in by_kind.items():
        if kind != AdjustmentKind.REPRICING and (shortfall := first_below_zero(0, changes)):
            day, event_id, left = shortfall
            excess = sums[number].spoken(-left)
            yield event_id, f"on {day}, {sums[number]} has {excess} more {kind} undone than done."


def _allocate(
    members: _Members, allocations: list[Stored], charges: dict[int, _Sum], credits: dict[int, _Sum]
) -> _Found:
    for each in allocations:
        charge, credit = charges[each.ChargeID], credits.get(each.CreditID)
        day, event_id = each.AllocationDate, each.EventID
        charge.change(day, event_id, -each.AllocatedAmount)
        if credit is None or not members.may_share(credit.row.MemberID, charge.row.MemberID):
            yield event_id, f"it pays {charge} out of credit {each.CreditID}, another member's."
            continue
        credit.change(day, event_id, -each.AllocatedAmount)
        if (paid_in := credit.row.CurrencyCode) != (owed_in := charge.row.CurrencyCode):
            yield event_id, f"it pays {charge}, in {owed_in}, out of {credit}, in {paid_in}."
        for subject in (charge, credit):
            if day < subject.start:
                yield (
                    event_id,
                    f"allocation {each[0]} is dated {day}, before {subject} of {subject.start}.",
                )
            if event_id < subject.row.EventID:
                yield event_id, f"allocation {each[0]} uses {subject}, which had not been posted."


def _check_names(
    allocations: list[Stored], credits: dict[int, _Sum], subscriptions: list[Stored]
) -> _Found:
    """Users' own queries go by an allocation's payment and subscription, so those must be right."""
    subscription_of = {each.ChargeID: each.MemberSubscriptionID for each in subscriptions}
    received = (c.row for c in credits.values() if c.row.Kind == CreditKind.PAYMENT)
    payer_of = {credit.PaymentID: credit.MemberID for credit in received}
    for each in allocations:
        if credit := credits.get(each.CreditID):
            payment = credit.row.PaymentID
            own = payer_of.get(payment) == credit.row.MemberID
            expected = (payment if own else None, subscription_of.get(each.ChargeID))
            if expected != (found := (each.PaymentID, each.MemberSubscriptionID)):
                should, does = (
                    f"PaymentID {p or 'empty'} and MemberSubscriptionID {s or 'empty'}"
                    for p, s in (expected, found)
                )
                yield each.EventID, f"allocation {each[0]} should have {should}, not {does}."


def _check_undoings(allocations: list[Stored]) -> _Found:
    """With these rules kept, a credit's net payment of a charge is never below zero either."""
    done: dict[int, Stored] = {}
    undone: dict[int, int] = defaultdict(int)
    for each in allocations:
        if each.AllocatedAmount > 0 and each.UndoesAllocationID is None:
            done[each[0]] = each
            continue
        name, first = f"allocation {each[0]}", done.get(each.UndoesAllocationID)
        if (
            each.AllocatedAmount >= 0
            or first is None
            or (first.CreditID, first.ChargeID) != (each.CreditID, each.ChargeID)
        ):
            yield (
                each.EventID,
                f"{name} should either pay something, or undo an earlier allocation of credit "
                f"{each.CreditID} to charge {each.ChargeID}.",
            )
            continue
        undone[first[0]] -= each.AllocatedAmount
        if each.AllocationDate < first.AllocationDate:
            yield (
                each.EventID,
                f"{name} undoes allocation {first[0]} on {each.AllocationDate}, "
                f"before its date of {first.AllocationDate}.",
            )
        if undone[first[0]] > first.AllocatedAmount:
            yield each.EventID, f"{name} undoes more of allocation {first[0]} than was left of it."


def _check_tenders(allocations: list[Stored], credits: dict[int, _Sum]) -> _Found:
    """What is not money received, and paid for one thing, never turns into money for another."""
    tests = [own.is_tender for own in declared(OwnKinds)]
    tendered = {
        n: each for is_tender in tests for n, each in credits.items() if is_tender(each.row)
    }
    for each in tendered.values():
        if each.left > 0:
            event_id = max([each.row.EventID, *(event_id for _, event_id, _ in each.changes)])
            yield (
                event_id,
                f"it leaves {each.spoken(each.left)} of {each}, a tender, as free money.",
            )
    for made in allocations if tendered else ():
        if (credit := tendered.get(made.CreditID)) and credit.row.ForChargeID != made.ChargeID:
            yield made.EventID, f"it pays charge {made.ChargeID} out of {credit}, another's tender."


def _check_credit_is_used(charges: dict[int, _Sum], credits: dict[int, _Sum]) -> _Found:
    """A charge that takes other money only as the days pass is here owed only by name."""
    named = {kind for own in declared(OwnKinds) for kind in own.named}
    only_by_name = {kind for own in declared(OwnKinds) for kind in own.only_by_name}
    owing: dict[tuple[int, str, object], _Sum] = {}
    billed: set[tuple[int, str, object]] = set()
    for each in charges.values():
        row = each.row
        names: list[object] = [("year", row.MembershipYear)]
        contract, first = _contracts_of(row)
        if contract:
            names = [("bill", row.ChargeID), ("contract", contract), ("contract", first)]
        elif row.Kind in named:
            names.append(("bill", row.ChargeID))
        billed.update((row.MemberID, row.CurrencyCode, name) for name in names)
        if each.left > 0:
            if row.Kind not in only_by_name:
                names += [None, ("refund", first)]
            owing.update({(row.MemberID, row.CurrencyCode, name): each for name in names})
    for credit in credits.values():
        if credit.left <= 0:
            continue
        row = credit.row
        purse = row.MemberID, row.CurrencyCode
        contract = _contract_named(row)
        awaited = [name for name in (("year", row.ForYear), ("contract", contract)) if name[1]]
        if row.IsRefundDue:
            names = [("refund", contract) if contract else ("bill", row.ForChargeID)]
        elif any((*purse, name) not in billed for name in awaited):
            continue
        else:
            names = [None, ("bill", row.ForChargeID), *awaited]
        if charge := next(filter(None, (owing.get((*purse, name)) for name in names)), None):
            events = [event_id for _, event_id, _ in credit.changes + charge.changes]
            yield (
                max(row.EventID, charge.row.EventID, *events),
                f"it leaves {credit.spoken(credit.left)} of {credit} unused "
                f"while {charge.spoken(charge.left)} of {charge} is owing.",
            )


def first_below_zero(left: int, changes: list[_Change]) -> _Change | None:
    """The first day that ends below zero, the last event to lower the sum by then, and the sum."""
    changes.sort()
    blamed = 0
    for index, (day, event_id, units) in enumerate(changes, 1):
        left += units
        if units < 0 and event_id > blamed:
            blamed = event_id
        if left < 0 and (index == len(changes) or changes[index][0] != day):
            return day, blamed, left
    return None
