"""A club of 450 moves in on 1 October, imports seven statements and renews in April.

What each member owes, and whether they should be reminded, is worked out here from their habits.
"""

import random
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise, product

from books.banking import bank, line
from books.monthly import RATES, night, reminded
from club import statuses

MOVED_IN, RENEWED, LAST_DAY = date(2025, 10, 1), date(2026, 4, 1), date(2026, 4, 30)
MONTHS = [date(2025 + (n > 12), (n - 1) % 12 + 1, 1) for n in range(10, 18)]
BANK_HOLIDAYS = {
    *(date(2025, 12, 25), date(2025, 12, 26), date(2026, 1, 1)),
    *(date(2026, 4, 3), date(2026, 4, 6)),
}
GIVEN = [
    "Ada",
    "Ben",
    "Cara",
    "Dev",
    "Eve",
    "Finn",
    "Gita",
    "Hugo",
    "Isla",
    "Jack",
    "Kofi",
    "Lena",
    "Mia",
    "Noor",
    "Omar",
]
SURNAMES = [
    a + b
    for a, b in product(
        ["Ash", "Brad", "Cole", "Dun", "Elm", "Fair"], ["by", "ford", "ley", "ton", "worth"]
    )
]
FEES = {"Adult": 240, "Junior": 72}


@dataclass
class Member:
    number: str
    name: str
    kind: str
    owing: int = 0  # at the move-in
    day: int | None = None  # of their standing order
    due: list = field(default_factory=list)
    paid: list = field(default_factory=list)

    def overdue(self, day):
        due = sum(amount for on, amount in self.due if on < day)
        return max(due - sum(amount for on, amount in self.paid if on <= day), 0)


def banked(day):
    while day.weekday() > 4 or day in BANK_HOLIDAYS:
        day += timedelta(days=1)
    return day


def members():
    """Of 200 standing orders, 10 stop. Of 250 who pay yearly, 15 are behind and 50 don't renew."""
    pick, found = random.Random(1), []
    for at, (given, surname) in enumerate(product(GIVEN, SURNAMES)):
        member = Member(
            f"M{at + 1:04}", f"{given} {surname}", pick.choice(["Adult", "Adult", "Junior"])
        )
        fee = FEES[member.kind]
        if at < 200:
            member.day, member.owing = pick.choice([1, 1, 1, 5, 15, 25, 28]), fee // 2
            member.due = [(banked(each.replace(day=member.day)), fee // 12) for each in MONTHS[:7]]
            member.paid = member.due[: pick.randint(1, 5) if at < 10 else None]
        else:
            member.owing = fee * (at < 215)
            member.due = [(MOVED_IN, member.owing), (RENEWED, fee)]
            member.paid = [(RENEWED, fee)] * (at >= 250)
        found.append(member)
    return found


def sheet(name, header, rows):
    return "\n".join([f"# {name}", header, *(" | ".join(map(str, each)) for each in rows), ""])


def test_nobody_who_pays_to_plan_is_overdue_or_reminded(new_club, long):
    club, everyone = new_club(first_month=4), members()
    club.now = datetime(2025, 10, 1, 9, tzinfo=UTC)
    orders = [each for each in everyone if each.day]
    club.given(
        RATES
        + sheet(
            "Members",
            "Member No | Name | Membership Type",
            ((e.number, e.name, e.kind) for e in everyone),
        )
        + sheet(
            "Opening Balances",
            "Member No | Date | Year | Owing",
            ((e.number, MOVED_IN, 2025, e.owing) for e in everyone),
        )
        + sheet(
            "Plans", "Member No | From", ((e.number, MOVED_IN.replace(day=e.day)) for e in orders)
        )
    )
    days = [MOVED_IN + timedelta(days=n) for n in range((LAST_DAY - MOVED_IN).days + 1)]
    days = [day for day in days if long or day.day in (2, 16, 27)]
    for first, following in pairwise(MONTHS):
        if first == RENEWED:
            assert statuses(club.renew(2026)) == ["posted"] * 450
        for day in (each for each in days if first <= each < following):
            night(club, day)
        night(club, following)
        lines = sorted(
            (on, f"{e.name} SUBS {e.number}".upper(), amount)
            for e in everyone
            for on, amount in e.paid
            if first <= on < following
        )
        result = bank(club, *(line(text, amount, str(on)) for on, text, amount in lines))
        assert Counter(each.line.state for each in result.lines) == {"posted": len(lines)}
    night(club, date(2026, 5, 2))

    for day in days:
        true = [f"{e.number} | {e.overdue(day)}" for e in everyone if e.overdue(day)]
        assert club.report("arrears", "Member No", "Overdue", as_of=str(day)) == true, day
    chased = set(reminded(club))
    assert {e.number for e in orders} & chased == {e.number for e in orders[:10]}
    assert {e.number for e in everyone if e.overdue(LAST_DAY)} <= chased
    listed = club.report("standing-orders", "Member No", "Status", as_of=str(LAST_DAY))
    assert listed == [f"{e.number} | {'stopped' if e.due != e.paid else 'paying'}" for e in orders]
