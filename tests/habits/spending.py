"""The rest of what really happened: bills, other income and transfers, and the banks' lines."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from habits.truth import CURRENT, FIRST_DAY, IN_THE_BANK, LAST_DAY, YEAR, Line, days, working_day

SAVINGS, CASH_BOX = "Savings", "Cash In Hand"
OPENING = {CURRENT: IN_THE_BANK, SAVINGS: Decimal(5000), CASH_BOX: Decimal(300)}
EXPENSES, INCOME, TRANSFERS = "Expenses", "Other Income", "Transfers"

BILLS = (5, 9)
WAYS_TO_PAY = {"card": 35, "transfer": 25, "cheque": 20, "cash": 20}
IS_ROUND = 0.3  # of amounts: 20, 50 or 120, as dues and other bills are
HAS_TWO_CATEGORIES = 0.15  # of bills: two rows, and one line
PAID_TWICE = 0.06  # of small bills: two real ones, alike in everything
REFUNDED = 0.12  # of bills paid by card, in part
CHEQUE_IS_SLOW = 0.3  # 2 to 6 weeks
HAS_WEEKLY_CLEANER = 0.3
HIRES = (1, 4)

SUPPLIERS = {
    "Northgate Sports": "Equipment",
    "Brightwell Print": "Postage and stationery",
    "Harbour Coaches": "Travel",
    "Oakfield Catering": "Events",
    "Tapwell Plumbing": "Repairs",
    "Shield Mutual": "Insurance",
}
_HIRERS = ("Riverside Yoga", "Little Acorns Nursery", "Singh Dance School")


@dataclass(frozen=True, eq=False)
class Item:
    """An expense, other income or a transfer. It has what the checks ask of a member's `Money`."""

    sheet: str
    day: date
    amount: Decimal  # a refund is below zero
    category: str  # or where a transfer goes
    account: str = CURRENT  # or where a transfer comes from
    party: str | None = None
    serial: str | None = None
    times: int = 1
    bounces = False

    @property
    def moves(self):
        """What it adds to its account, and to its category as a debit."""
        amount = self.amount if self.sheet == INCOME else -self.amount
        return {self.account: amount, self.category: -amount}

    def __str__(self):
        said = f"{self.day:%d %b} {self.amount} {self.account}/{self.category}"
        return " ".join(
            [said, *filter(None, (self.party, self.serial, "twice" * (self.times > 1)))]
        )


def add_spending(truth, random):
    spender = _Spender(truth, random)
    spender.explain_lines()
    spender.pay_regulars()
    for _ in range(random.randint(*BILLS)):
        spender.pay_a_bill()
    spender.earn()
    spender.move()
    truth.items.sort(key=lambda item: item.day)
    truth.lines.sort(key=lambda line: line.day)


class _Spender:
    def __init__(self, truth, random):
        self.truth, self.random = truth, random
        self.cheque_no = random.randrange(100, 900)

    def explain_lines(self):
        """Those that every club's statement has, and that are no one member's."""
        for at, line in enumerate(self.truth.lines):
            if line.kind == "INT":
                item = Item(INCOME, line.day, line.amount, "Bank interest")
            elif line.kind == "DD":
                item = Item(EXPENSES, line.day, -line.amount, "Utilities", party="County Water")
            elif line.text.startswith("CASH"):
                item = Item(TRANSFERS, line.day, line.amount, CURRENT, CASH_BOX)
            else:
                continue
            self.truth.items.append(item)
            self.truth.lines[at] = replace(line, items=(item,))

    def pay_regulars(self):
        rent, day = self._amount(), self.random.choice((1, 15, 28))
        for month in range(FIRST_DAY.month, LAST_DAY.month + 1):
            item = Item(EXPENSES, date(YEAR, month, day), rent, "Rent", party="Parish Hall Trust")
            self._add([item], "SO", "PARISH HALL TRUST")
            charge = Item(EXPENSES, date(YEAR, month, 20), Decimal(5), "Bank charges")
            self._add([charge], "CHG", "SERVICE CHARGE")
        for week in range(6 * self._does(HAS_WEEKLY_CLEANER)):
            day = FIRST_DAY + days(22 + 7 * week)
            item = Item(EXPENSES, day, Decimal(20), "Cleaning", party="Sparkle Cleaners")
            self._add([item], "FPO", "SPARKLE CLEANERS")

    def pay_a_bill(self):
        random = self.random
        party, category = random.choice(list(SUPPLIERS.items()))
        way = random.choices(list(WAYS_TO_PAY), list(WAYS_TO_PAY.values()))[0]
        item = Item(EXPENSES, self._any_day(), self._amount(), category, party=party)
        kind, text, wait = "DEB", f"CARD PAYMENT TO {party.upper()[:14]}", random.randint(0, 3)
        if way == "cash":
            item = replace(item, account=CASH_BOX)
        elif way == "transfer":
            item = replace(item, serial=f"INV-{random.randrange(1000, 9999)}")
            kind, text = "FPO", f"{party.upper()} {item.serial}"
            wait = random.choice((0, 0, 0, 9, 25))  # it is dated as the invoice is
        elif way == "cheque":
            self.cheque_no += 1
            item = replace(item, serial=f"{self.cheque_no:06}")
            kind, text = "CHQ", f"CHEQUE {item.serial}"
            wait = random.randint(*((14, 42) if self._does(CHEQUE_IS_SLOW) else (2, 7)))
        items = [item]
        if self._does(HAS_TWO_CATEGORIES):
            items.append(replace(item, amount=self._amount() + 1, category="Other expenses"))
        elif item.amount <= 50 and not item.serial and self._does(PAID_TWICE):
            items = [replace(item, times=2)]
        self._add(items, kind, text, wait)
        if way == "card" and self._does(REFUNDED):
            back = replace(item, day=item.day + days(8), amount=-(item.amount // 2))
            self._add([back], "CR", f"REFUND {party.upper()[:14]}")

    def earn(self):
        random = self.random
        for _ in range(random.randint(*HIRES)):
            party = random.choice(_HIRERS)
            item = Item(INCOME, self._any_day(), self._amount(), "Hall hire", party=party)
            self._add([item], "FPI", f"{party.upper()} HIRE")
        grant = Item(INCOME, self._any_day(), Decimal(500), "Grants", party="Town Council")
        self._add([grant], "BGC", "TOWN COUNCIL")
        interest = Item(INCOME, LAST_DAY, Decimal("11.42"), "Bank interest", SAVINGS)
        self._add([interest], "INT", "GROSS INTEREST")
        raffle = Item(INCOME, self._any_day(), self._amount(), "Fundraising", CASH_BOX, "Raffle")
        self._add([raffle])
        banked = working_day(raffle.day + days(random.randint(1, 10)))
        self._add(
            [Item(TRANSFERS, banked, raffle.amount, CURRENT, CASH_BOX)], "DEP", "CASH PAID IN"
        )

    def move(self):
        for _ in range(self.random.randint(1, 3)):
            ends = self.random.sample((CURRENT, SAVINGS), 2)
            item = Item(TRANSFERS, self._any_day(), Decimal(self.random.choice((250, 500))), *ends)
            self._add([item], "TFR", "INTERNAL TRANSFER")
        self._add([Item(TRANSFERS, self._any_day(), Decimal(50), CASH_BOX)], "CPT", "CASH MACHINE")

    def _add(self, items, kind="", text="", wait=0):
        """With its line on each bank's statement. Two alike are made on purpose, with `times`."""
        first = items[0]
        if any((e.day, e.amount) == (first.day, first.amount) for e in self.truth.items):
            return
        self.truth.items += items
        for account in (each for each in (CURRENT, SAVINGS) if each in first.moves):
            day = working_day(first.day + days(wait))
            amount = sum(each.moves[account] for each in items)
            for _ in range(first.times):
                self.truth.lines.append(Line(day, amount, kind, text, (), tuple(items), account))

    def _amount(self):
        if self._does(IS_ROUND):
            return Decimal(self.random.choice((20, 50, 120)))
        return Decimal(self.random.randrange(400, 15000)) / 100

    def _any_day(self):
        return FIRST_DAY + days(self.random.randint(0, (LAST_DAY - FIRST_DAY).days))

    def _does(self, rate):
        return self.random.random() < rate
