"""One lease as its tenant would work it out on paper, in pence. It imports none of the product."""

import calendar
from dataclasses import dataclass, field
from datetime import date, timedelta

DAY = timedelta(days=1)

# For each state, where each step that is possible in it leads.
_BILLING = ["Concession", "Charge", "Void Bill", "Negative Bill"]
_PAYING_OUT = ["Pay Refund", "Release Deposit"]
_LIVING = [*_BILLING, *_PAYING_OUT, "Change Room", "Change Rent", "Lodge Deposit"]
STEPS = {
    state: dict.fromkeys(staying, state) | leaving
    for state, staying, leaving in [
        ("draft", [], {"Sign": "active", "Void": "void"}),
        ("active", _LIVING, {"Request Move-out": "move-out requested"}),
        ("move-out requested", _LIVING, {"Handover": "settling", "Withdraw Request": "active"}),
        (
            "settling",
            [*_BILLING, *_PAYING_OUT, "Deduct", "Settle", "Void"],
            {"Approve": "moved out", "Undo Handover": "move-out requested"},
        ),
        ("moved out", _PAYING_OUT, {"Void": "settling"}),
        (
            "expired",
            [*_BILLING, *_PAYING_OUT, "Lodge Deposit"],
            {"Request Move-out": "move-out requested", "Renew": "renewed"},
        ),
        (
            "closed",
            [*_BILLING, *_PAYING_OUT],
            {"Request Move-out": "move-out requested", "Renew": "renewed"},
        ),
        ("renewed", [*_BILLING, *_PAYING_OUT], {}),
        ("void", [], {}),
    ]
}


def months_after(start, months):
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    return date(year, month + 1, min(start.day, calendar.monthrange(year, month + 1)[1]))


def up(pence, divisor):
    return -(-pence // divisor)


@dataclass
class Bill:
    kind: str
    amount: int
    due: date
    first: date | None = None
    last: date | None = None
    paid: int = 0
    cut: int = 0

    @property
    def open(self):
        return self.amount - self.cut - self.paid


@dataclass
class Tenancy:
    start: date
    end: date | None
    months: int
    rent: int
    deposit: int
    in_advance: bool
    bills: list[Bill] = field(default_factory=list)
    named: int = 0  # money that has paid nothing yet
    unnamed: int = 0
    out: date | None = None

    def sign(self, today):
        if self.deposit:
            self.bills.append(Bill("deposit", self.deposit, self.start))
        self._bill(self.end or max(today, self.start), whole=not self.end)

    def wait_until(self, today):
        if not self.end and not self.out:
            self._bill(today, whole=True)
        self._spend(today)

    def pay(self, today, pence, *, named):
        self.named += pence * named
        self.unnamed += pence * (not named)
        self._spend(today)

    def charge(self, today, kind, pence):
        if pence:
            self.bills.append(Bill(kind, pence, today))
        self._spend(today)

    def hand_over(self, today, out):
        self.out = out
        self._bill(out, whole=False)
        while self.named and not self.end:  # paid ahead, for periods that had no bills yet
            self._bill(self.rent_bills[-1].last + DAY, whole=True)
            self._spend(today)
        for bill in self.rent_bills:
            if bill.first > out and not bill.paid:
                bill.cut = bill.amount
        self._spend(today)

    def settlement(self):
        """Open bills, deposit refund, rent refund and still owing; and all that is charged."""
        out = self.out
        unused = [bill for bill in self.rent_bills if bill.last > out and not bill.cut]
        paid = [bill for bill in unused if not bill.open]
        days = sum((bill.last - max(out, bill.first - DAY)).days for bill in paid)
        at_least = sum(bill.amount for bill in paid if bill.first > out)
        back = min(max(up(self.rent * days, 30), at_least), sum(bill.amount for bill in paid))
        charged = sum(bill.amount - bill.cut for bill in self.bills if bill.kind != "deposit")
        charged -= back
        owing = sum(b.open for b in self.bills if b.kind != "deposit" and b not in unused)
        for bill in (bill for bill in unused if bill.open):
            cut = min(bill.amount, up(self.rent * (bill.last - out).days, 30))
            cut = bill.amount if bill.first > out else cut
            charged -= cut
            owing += max(bill.open - cut, 0)
            back += max(cut - bill.open, 0)
        held = sum(bill.paid for bill in self.bills if bill.kind == "deposit")
        after_deposit = max(owing - held, 0)
        refunds = max(held - owing, 0), max(back - after_deposit, 0)
        return (owing, *refunds, max(after_deposit - back, 0)), charged

    @property
    def rent_bills(self):
        return [bill for bill in self.bills if bill.kind == "rent"]

    def _bill(self, until, *, whole):
        first = self.rent_bills[-1].last + DAY if self.rent_bills else self.start
        count = 0
        while first <= until:
            opens = months_after(self.start, count * self.months)
            count += 1
            closes = months_after(self.start, count * self.months) - DAY
            if closes >= first:
                last, price = closes if whole else min(closes, until), self.rent * self.months
                if (first, last) != (opens, closes):
                    price = min(price, up(self.rent * ((last - first).days + 1), 30))
                self.bills.append(
                    Bill("rent", price, first if self.in_advance else last, first, last)
                )
                first = last + DAY

    def _spend(self, today):
        bills = sorted(self.bills, key=lambda bill: bill.due)
        for bill in bills:
            share = min(bill.open, self.named)
            bill.paid, self.named = bill.paid + share, self.named - share
        for bill in (bill for bill in bills if bill.kind != "rent" or bill.first <= today):
            share = min(bill.open, self.unnamed)
            bill.paid, self.unnamed = bill.paid + share, self.unnamed - share
