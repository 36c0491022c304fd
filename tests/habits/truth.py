"""What really happened: who the members are, what they paid, and what the bank saw of it.

All of it is invented before the book is told anything. `spending` adds what is no member's.
"""

from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from enum import StrEnum
from random import Random

YEAR = 2026
FIRST_DAY, LAST_DAY = date(YEAR, 1, 1), date(YEAR, 3, 31)
CURRENT, IN_THE_BANK = "Current", Decimal(1000)
FEES = {"Adult": Decimal(240), "Junior": Decimal(120)}

HOUSEHOLDS = 12
HAS_CHILD = 0.25
IS_NAMESAKE = 0.2  # of someone in another household; half of them share the initial too
QUOTES_NUMBER = 0.75  # of payers; the rest give the bank only their name
PAYS_FOR_EXTRAS = 0.3  # a dinner or a locker, by any method
EXTRA_EQUALS_DUES = 0.15  # of extras
GIVES = 0.12
GIFT_RIDES_ON_TRANSFER = 0.25  # of transfers: one bank line for the dues and a gift
PAYS_TWICE = 0.06  # of cash and transfers: two real payments, alike in everything
CASH_HAS_RECEIPT = 0.4
BANKED_LATE = 0.25  # of cheques: after 2 to 6 weeks, and not within the week
CHEQUE_LINE_NAMES_PAYER = 0.4
BOUNCES = 0.08

_FORENAMES = ("Ann", "Alan", "Tom", "Tess", "Kate", "Kofi", "Priya", "Paul", "Mei", "Mark")
_SURNAMES = (
    *("Archer", "Baker", "Chen", "Davies", "Evans", "Fraser", "Gupta", "Hughes"),
    *("Iqbal", "Jones", "Kowalski", "Lee", "Murphy", "Novak", "Okafor", "Singh"),
)


class Method(StrEnum):
    CASH = "Cash"
    CHEQUE = "Cheque"
    CARD = "Card"
    TRANSFER = "Bank Transfer"
    STANDING_ORDER = "Standing Order"


@dataclass(frozen=True)
class Member:
    number: str
    name: str
    kind: str
    household: str  # the number of whoever pays


@dataclass(frozen=True, eq=False)
class Money:
    member: Member
    day: date
    amount: Decimal
    method: Method
    serial: str | None = None  # of the cheque, the receipt or the provider's transaction
    is_gift: bool = False
    is_monthly: bool = False
    times: int = 1  # payments that nothing tells apart are one `Money`
    fee: Decimal = Decimal(0)
    bounces: bool = False

    def __str__(self):
        notes = [self.serial, "gift" * self.is_gift, "twice" * (self.times > 1)]
        notes += ["bounces" * self.bounces]
        said = f"{self.member.number} {self.day:%d %b} {self.amount} {self.method}"
        return " ".join([said, *filter(None, notes)])


@dataclass(frozen=True, eq=False)
class Line:
    """A line of the bank's own ledger. One that takes money back is below zero."""

    day: date
    amount: Decimal
    kind: str
    text: str
    money: tuple[Money, ...] = ()
    items: tuple = ()  # spending, other income or a transfer
    account: str = CURRENT

    def __str__(self):
        return f"{self.day:%d %b} {self.amount} {self.kind} {self.text}"


@dataclass
class Truth:
    members: list[Member] = field(default_factory=list)
    money: list[Money] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    items: list = field(default_factory=list)


def invent(random: Random) -> Truth:
    truth = Truth()
    for household in _households(random):
        truth.members += household
        _Payer(truth, household, random).pay()
    _pay_in_cash(truth, random)
    _pay_out_cards(truth)
    truth.lines.append(Line(date(YEAR, 2, 1), Decimal("1.37"), "INT", "INTEREST"))
    truth.lines.append(Line(date(YEAR, 2, 16), Decimal(-85), "DD", "COUNTY WATER"))
    truth.money.sort(key=lambda money: money.day)
    truth.lines.sort(key=lambda line: line.day)
    return truth


def days(count):
    return timedelta(days=count)


def _households(random):
    numbers = (f"M{number:03}" for number in range(1, 1000))
    names = []
    for surname in random.sample(_SURNAMES, HOUSEHOLDS):
        if names and random.random() < IS_NAMESAKE:
            forename, surname = random.choice(names).split()
            alike = [each for each in _FORENAMES if each[0] == forename[0]]
            forenames = alike if random.random() < 0.5 else _FORENAMES
        else:
            forenames = _FORENAMES
        names.append(f"{random.choice(forenames)} {surname}")
        number = next(numbers)
        household = [Member(number, names[-1], "Adult", number)]
        if random.random() < HAS_CHILD:
            name = f"{random.choice(('Zoe', 'Ravi', 'Ollie'))} {surname}"
            household.append(Member(next(numbers), name, "Junior", number))
        yield household


class _Payer:
    """A household, which keeps to one way of paying its dues."""

    def __init__(self, truth, household, random):
        self.truth, self.household, self.random = truth, household, random
        self.cheque_no = random.randrange(100, 900)
        self.quotes_number = random.random() < QUOTES_NUMBER

    def pay(self):
        random = self.random
        way = random.choices(
            (self._monthly, self._weekly, self._by_hand_monthly, self._at_once), (25, 5, 25, 45)
        )[0]
        usual = way()
        if random.random() < PAYS_FOR_EXTRAS:
            amount = usual if random.random() < EXTRA_EQUALS_DUES else random.choice((8, 15, 35))
            self._pay(self.household[0], self._any_day(), amount, self._any_method())
        if random.random() < GIVES:
            method = random.choice((Method.CASH, Method.CHEQUE))
            self._pay(self.household[0], self._any_day(), random.choice((10, 25, 50)), method, True)

    def _monthly(self):
        day = self.random.choice((1, 1, 5, 15, 25, 28))
        for member in self.household:
            for month in range(FIRST_DAY.month, LAST_DAY.month + 1):
                self._standing_order(member, date(YEAR, month, day), FEES[member.kind] / 12, True)
        return FEES["Adult"] / 12

    def _weekly(self):
        day = FIRST_DAY + days(self.random.randrange(7))
        while day <= LAST_DAY:
            self._standing_order(self.household[0], day, Decimal(5), False)
            day += days(7)
        return Decimal(5)

    def _by_hand_monthly(self):
        method, usual = self._any_method(), self.random.randint(5, 24)
        for month in range(FIRST_DAY.month, LAST_DAY.month + 1):
            day = date(YEAR, month, usual + self.random.randint(-4, 4))
            for member in self.household:
                self._pay(member, day, FEES[member.kind] / 12, method)
        return FEES["Adult"] / 12

    def _at_once(self):
        method, day, parts = self._any_method(), self._any_day(), self.random.choice((1, 1, 2, 4))
        for member in self.household:
            self._pay(member, day, FEES[member.kind] / parts, method)
        return FEES["Adult"] / parts

    def _any_day(self):
        return FIRST_DAY + days(self.random.randint(0, (LAST_DAY - FIRST_DAY).days))

    def _any_method(self):
        methods = (Method.CASH, Method.CHEQUE, Method.TRANSFER, Method.CARD)
        return self.random.choices(methods, (30, 30, 25, 15))[0]

    def _add(self, *about, **more):
        self.truth.money.append(Money(*about, **more))
        return self.truth.money[-1]

    def _words(self, member):
        """What the bank shows. A parent may quote their own number for a child's dues."""
        payer = self.household[0]
        forename, surname = payer.name.upper().split()
        quoted = self.random.choice((member, member, payer)).number if self.quotes_number else ""
        return f"{forename[0]} {surname} SUBS {quoted}".strip()

    def _standing_order(self, member, day, amount, monthly):
        money = self._add(member, day, amount, Method.STANDING_ORDER, is_monthly=monthly)
        forename, surname = self.household[0].name.upper().split()
        text = f"{forename[0]} {surname} {member.number if self.quotes_number else 'CLUB'}"
        self.truth.lines.append(Line(working_day(day), amount, "SO", text, (money,)))

    def _pay(self, member, day, amount, method, is_gift=False):
        random, amount = self.random, Decimal(amount)
        if self._has_paid(member, day, amount):
            return  # it would be a `Money` with `times`, which is made on purpose below
        about = member, day, amount, method
        times = 2 if amount <= 60 and random.random() < PAYS_TWICE else 1
        if method is Method.CHEQUE:
            self._cheque(about, is_gift)
        elif method is Method.CARD:
            fee = (amount * Decimal("0.015") + Decimal("0.20")).quantize(Decimal("0.01"))
            self._add(*about, serial=f"pi_{random.getrandbits(48):012x}", fee=fee)
        elif method is Method.TRANSFER:
            self._transfer(about, times)
        elif random.random() < CASH_HAS_RECEIPT:
            self._add(*about, serial=f"R{1001 + len(self.truth.money)}", is_gift=is_gift)
        else:
            self._add(*about, is_gift=is_gift, times=times)

    def _has_paid(self, *about):
        return any((each.member, each.day, each.amount) == about for each in self.truth.money)

    def _transfer(self, about, times):
        member, day, _, method = about
        parts = [self._add(*about, times=times)]
        gives = times == 1 and self.random.random() < GIFT_RIDES_ON_TRANSFER
        if gives and not self._has_paid(member, day, Decimal(12)):
            parts.append(self._add(member, day, Decimal(12), method, is_gift=True))
        total, text = sum(each.amount for each in parts), self._words(member)
        for _ in range(times):
            self.truth.lines.append(Line(working_day(day), total, "FPI", text, tuple(parts)))

    def _cheque(self, about, is_gift):
        random = self.random
        member, day, amount, _ = about
        self.cheque_no += random.randint(1, 6)
        serial, bounces = f"{self.cheque_no:06}", random.random() < BOUNCES
        money = self._add(*about, serial=serial, is_gift=is_gift, bounces=bounces)
        wait = random.randint(14, 42) if random.random() < BANKED_LATE else random.randint(1, 7)
        banked = working_day(day + days(wait))
        named = random.random() < CHEQUE_LINE_NAMES_PAYER
        text = f"CHEQUE {self._words(member)}" if named else "CHEQUE DEPOSIT"
        self.truth.lines.append(Line(banked, amount, "DEP", text, (money,)))
        if bounces:
            back = working_day(banked + days(3))
            self.truth.lines.append(Line(back, -amount, "DR", f"UNPAID CHEQUE {serial}", (money,)))


def working_day(day):
    return day + days({5: 2, 6: 1}.get(day.weekday(), 0))


def _pay_in_cash(truth, random):
    """Each month's cash goes to the bank early in the next."""
    for month in range(FIRST_DAY.month, LAST_DAY.month + 1):
        cash = [m for m in truth.money if m.method is Method.CASH and m.day.month == month]
        if paid_in := tuple(money for money in cash for _ in range(money.times)):
            day = working_day(date(YEAR, month + 1, random.randint(1, 9)))
            total = sum(money.amount for money in paid_in)
            truth.lines.append(Line(day, total, "DEP", "CASH PAID IN AT COUNTER", paid_in))


def _pay_out_cards(truth):
    """The provider pays each week's money on the next Wednesday, less its fees."""
    weeks = {}
    for money in truth.money:
        if money.method is Method.CARD:
            weeks.setdefault(money.day + days(9 - money.day.weekday()), []).append(money)
    for day, paid in weeks.items():
        total = sum(money.amount - money.fee for money in paid)
        truth.lines.append(Line(day, total, "BGC", "STRIPE PAYMENTS UK", tuple(paid)))
