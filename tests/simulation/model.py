"""The rules of receivables in their plainest form, to hold the ledger against.

It imports nothing from the product and cares nothing for speed. Money is whole pence in one
currency. Each row is tried on a copy, and is refused if any sum would be below zero on any date.

Where the rules leave a choice, the model makes the ledger's:

- "Newest money" goes by the money's date, then by the order of posting.
- A correction's reversal is final, but a payment's can be reversed.
- A correction is dated no earlier than the changes to the money that it corrects.
- Moved money keeps the year it named, unless it is given another.
- A change of type credits the unused part of the fee as waived or increased, less what was written
  off, on the first day that it can.
"""

import copy
from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction

EVER = date.max


class Refused(Exception):
    pass


def require(condition):
    if not condition:
        raise Refused


def half_up(exact):
    return int(exact + Fraction(1, 2))


@dataclass(eq=False, kw_only=True)
class Sum:
    """An amount that counts from a date, is changed by corrections, and is used by allocations."""

    member: str
    start: date
    amount: int
    year: int | None = None
    changes: list = field(default_factory=list)  # (day, pence)
    allocations: list = field(default_factory=list)

    def adjusted(self, day=EVER):
        return sum(pence for on, pence in self.changes if on <= day)

    def used(self, day=EVER):
        return sum(each.standing(day) for each in self.allocations)

    def left(self, day=EVER):
        return (self.amount if self.start <= day else 0) + self.adjusted(day) - self.used(day)

    def days(self):
        moves = self.changes + [move for each in self.allocations for move in each.moves]
        return {self.start} | {day for day, _ in moves}

    def holds(self):
        return all(self.left(day) >= 0 for day in self.days())

    def spare_from(self, day):
        """How much could be taken on a day without going below zero then or later."""
        return min(self.left(later) for later in self.days() | {day} if later >= day)

    def first_spare(self, pence):
        return min(day for day in self.days() if self.spare_from(day) >= pence)


@dataclass(eq=False, kw_only=True)
class Charge(Sum):
    due: date
    membership_type: str | None = None  # a charge-back has none


@dataclass(eq=False, kw_only=True)
class Money(Sum):
    """A payment, or a part of one that was moved. Its year is the year that it names."""

    reference: str
    number: int

    @property
    def age(self):
        return self.start, self.number


@dataclass(eq=False)
class Allocation:
    money: Money
    charge: Charge
    moves: list  # (day, pence): the allocation, then each undoing

    def standing(self, day=EVER):
        return sum(pence for on, pence in self.moves if on <= day)

    def undo(self, pence, day):
        self.moves.append((max(day, self.moves[0][0]), -pence))


@dataclass(eq=False)
class Correction:
    kind: str
    member: str
    day: date
    changes: list  # (sum, pence); making a new sum counts as a change of its whole amount
    reverses: "Correction | None" = None
    reference: str | None = None  # of the payment that it reversed


class Model:
    def __init__(self, fees, first_month):
        self.fees = fees  # by membership type and year
        self.first_month = first_month
        self.charges = []
        self.monies = []
        self.corrections = []

    def attempt(self, rule, **cells):
        """The model after a row, or None if the row must be refused."""
        after = copy.deepcopy(self)
        try:
            getattr(after, rule)(**cells)
            after._settle()
            require(all(each.holds() for each in after.charges + after.monies))
        except Refused:
            return None
        return after

    # What the reports should show.

    def positions(self, day):
        return [
            (number, c.member, c.amount, c.adjusted(day), c.used(day), c.left(day))
            for number, c in enumerate(self.charges, 1)
            if c.start <= day
        ]

    def credits(self, day):
        totals = {}
        for money in self.monies:
            totals[money.member] = totals.get(money.member, 0) + money.left(day)
        return sorted((member, pence) for member, pence in totals.items() if pence)

    def paid_by(self, day):
        """How much of each payment stands against each charge."""
        totals = Counter()
        for number, charge in enumerate(self.charges, 1):
            for each in charge.allocations:
                totals[each.money.reference, number] += each.standing(day)
        return totals

    def days(self):
        return sorted({day for each in self.charges + self.monies for day in each.days()})

    # One method for each kind of row.

    def subscribe(self, member, year, membership_type, start, percent, due):
        first, after = (date(y, self.first_month, 1) for y in (year, year + 1))
        start = start or first
        if earlier := self._billed(member, year):
            old = earlier[-1]
            require(membership_type != old.membership_type and start > old.start)
            self._cut_short(old, start, Fraction((after - start).days, (after - old.start).days))
        share = Fraction((after - start).days, (after - first).days) * Fraction(100 - percent, 100)
        self.charges.append(
            Charge(
                member=member,
                start=start,
                amount=half_up(self.fees[membership_type, year] * share),
                year=year,
                due=due or start,
                membership_type=membership_type,
            )
        )

    def pay(self, member, day, amount, reference, year):
        self._receive(member, day, amount, reference, year)

    def waive(self, member, day, charge, amount, kind="waiver"):
        target = self.charges[charge - 1]
        require(amount or target.left())
        self._correct(kind, member, day, [(target, -(amount or target.left()))])

    def write_off(self, member, day, charge, amount):
        require((amount or 0) <= self.charges[charge - 1].left())
        self.waive(member, day, charge, amount, "write-off")

    def increase(self, member, day, charge, amount):
        require(self.charges[charge - 1].membership_type)
        self._correct("increase", member, day, [(self.charges[charge - 1], amount)])

    def refund(self, member, day, reference, amount):
        offers = [(m, m.spare_from(day)) for m in self._newest_first(member, reference, day)]
        self._correct("refund", member, day, [(m, -pence) for m, pence in take(amount, offers)])

    def reallocate(self, member, day, reference, year, amount, to_year, to_member):
        to_member = to_member or member
        require((to_member, to_year) != (member, year) and (to_year or to_member != member))
        monies = self._newest_first(member, reference, day)
        # Credit goes before money that has paid something; what is already there stays there.
        offers = [
            (m, m.left())
            for m in monies
            if year in (None, m.year) and (member, m.year) != (to_member, to_year)
        ]
        if reference or year:
            offers += [
                (each, each.standing())
                for money in monies
                for each in reversed(money.allocations)
                if year in (None, each.charge.year)
                and (member, each.charge.year) != (to_member, to_year)
            ]
        if to_member == member and (targets := self._billed(member, to_year)):
            room = sum(charge.left() for charge in targets)
            amount = amount or min(room, sum(pence for _, pence in offers))
            require(0 < amount <= room)
        moved = {}
        for source, pence in take(amount, offers):
            if isinstance(source, Allocation):
                source.undo(pence, day)
                source = source.money
            moved[source] = moved.get(source, 0) + pence
        correction = self._correct("move", member, day, [(m, -p) for m, p in moved.items()])
        for money, pence in moved.items():
            arrived = self._receive(to_member, day, pence, money.reference, to_year or money.year)
            correction.changes.append((arrived, pence))

    def reverse_payment(self, member, day, reference):
        require(not self._is_reversed(reference))
        parts = [money for money in self.monies if money.reference == reference]
        require(parts and parts[0].member == member)
        require(all(on <= day for part in parts for on, _ in [(part.start, 0), *part.changes]))
        changes = [(part, -(part.amount + part.adjusted())) for part in parts]
        correction = self._correct("reversal", member, day, changes, reference=reference)
        for part in parts:
            if refunded := self._taken_off(part, "refund"):
                self.charges.append(Charge(member=part.member, start=day, amount=refunded, due=day))
                correction.changes.append((self.charges[-1], refunded))

    def reverse_correction(self, member, day, number):
        target = self.corrections[number - 1]
        require(day >= target.day and not any(c.reverses is target for c in self.corrections))
        require(target.reverses is None)
        for subject, _ in target.changes:
            if isinstance(subject, Money) and target.kind != "reversal":
                require(not self._is_reversed(subject.reference))
        changes = [(subject, -pence) for subject, pence in target.changes]
        self._correct(target.kind, member, day, changes, target, target.reference)

    # What the rules share.

    def _settle(self):
        """Free money goes first to the year that it names, and then to whatever is due first."""
        charges = sorted(self.charges, key=lambda charge: charge.due)
        monies = sorted(self.monies, key=lambda money: money.age)
        for money in monies:
            for charge in charges:
                if charge in self._billed(money.member, money.year):
                    allocate(money, charge)
        for money in monies:
            if money.year is None or self._billed(money.member, money.year):
                for charge in charges:
                    if charge.member == money.member:
                        allocate(money, charge)

    def _cut_short(self, charge, start, unused):
        lost = self._taken_off(charge, "write-off")
        pence = max(half_up((charge.amount + charge.adjusted() + lost) * unused) - lost, 0)
        for day in sorted(day for day in charge.days() | {start} if day >= start):
            self._change(trial := copy.deepcopy(charge), -pence, day)
            if trial.holds():
                break
        self._change(charge, -pence, day)

    def _correct(self, kind, member, day, changes, reverses=None, reference=None):
        for subject, pence in changes:
            self._change(subject, pence, day)
        self.corrections.append(Correction(kind, member, day, changes, reverses, reference))
        return self.corrections[-1]

    def _change(self, subject, pence, day):
        """Change a sum. If less is then left than was used, the newest money is released."""
        if pence:
            require(day >= subject.start)
            subject.changes.append((day, pence))
        for each in sorted(subject.allocations, key=lambda each: each.money.age)[::-1]:
            if (excess := min(-subject.left(), each.standing())) > 0:
                each.undo(excess, day)

    def _receive(self, member, day, amount, reference, year):
        money = Money(
            member=member,
            start=day,
            amount=amount,
            year=year,
            reference=reference,
            number=len(self.monies),
        )
        self.monies.append(money)
        return money

    def _billed(self, member, year):
        return [
            c for c in self.charges if (c.member, c.year) == (member, year) and c.membership_type
        ]

    def _newest_first(self, member, reference, day):
        monies = [m for m in self.monies if m.member == member and reference in (None, m.reference)]
        return sorted((m for m in monies if m.start <= day), key=lambda m: m.age, reverse=True)

    def _taken_off(self, subject, kind):
        changes = [change for c in self.corrections if c.kind == kind for change in c.changes]
        return -sum(pence for changed, pence in changes if changed is subject)

    def _is_reversed(self, reference):
        # Each of these reverses the payment or brings it back, turn and turn about.
        return sum(c.reference == reference for c in self.corrections) % 2 == 1


def take(amount, offers):
    """Take an amount, or all there is, from (source, pence) offers in order."""
    wanted = amount or sum(pence for _, pence in offers)
    taken = []
    for source, pence in offers:
        if part := min(pence, wanted):
            taken.append((source, part))
            wanted -= part
    require(taken and not wanted)
    return taken


def allocate(money, charge):
    """Pay what can be paid, on the first day from which the money is free and the charge open."""
    if (pence := min(money.left(), charge.left())) > 0:
        day = max(money.first_spare(pence), charge.first_spare(pence))
        allocation = Allocation(money, charge, [(day, pence)])
        money.allocations.append(allocation)
        charge.allocations.append(allocation)
