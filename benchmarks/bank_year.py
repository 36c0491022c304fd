"""A generated year of bank lines, matched month by month: `python benchmarks/bank_year.py`.

The generator knows whose each line is. A simulated person decides the doubtful lines after each
statement, and is always right. The payers' habits are invented, not taken from a real club.
"""

import argparse
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import NamedTuple

import sqlalchemy as sa

from duesbook_ledger.bank.deciding import decide
from duesbook_ledger.bank.importing import import_statements
from duesbook_ledger.bank.statements import Line, Statement
from duesbook_ledger.book import Book
from duesbook_ledger.posting.post import post
from duesbook_ledger.records import LineState
from duesbook_ledger.roles import Actor, Role
from duesbook_ledger.rows import (
    BankDecisionRow,
    MemberRow,
    RateRow,
    Row,
    Submission,
    SubscriptionRow,
)
from duesbook_ledger.settings import Settings
from duesbook_ledger.store import schema

TREASURER = Actor("treasurer", Role.ADMIN)
SURNAMES = (
    "Smith Jones Taylor Brown Patel Wilson Khan Davies Evans Okafor Murphy O'Neill Singh Wright "
    "Walker Hughes Green Hall Lewis Clarke Nowak Chen Begum Wood Turner Hill Moore Cooper Ward King"
)
GIVEN = "Ada Ben Cara Dev Eve Finn Gita Hugo Isla Jane John Kofi Mia Noor Omar Ravi Siân Tom Zoë"

Shares = dict[str, Decimal]  # by member number


class Order(NamedTuple):
    """A standing order, and whose money it really is."""

    payer: str
    account: str
    members: list[MemberRow]
    fee: Decimal
    day: int
    reference: str | None  # None where the payer types it afresh each month


class Month(NamedTuple):
    lines: int
    automatic: int
    misled: int  # posted to the one number that the payer quoted, though they meant otherwise
    wrong: int  # in any other way


def families(random: Random, count: int) -> Iterator[Order]:
    """One family in four has several members, paid for together or by an order each."""
    numbers = iter(random.sample(range(1, 4 * count), 3 * count))
    for family in range(count):
        surname, size = random.choice(SURNAMES.split()), random.choice([1] * 6 + [2, 3])
        parent, *names = random.sample(GIVEN.split(), size + 1)
        members = [
            MemberRow(tab="M", number=2, member_no=f"M{next(numbers):04}", name=f"{name} {surname}")
            for name in names
        ]
        given = parent if random.random() < (0.5 if size > 1 else 0.1) else names[0]
        payer = f"{random.choice([given, given[0], 'MX ' + given[0]])} {surname}".upper()
        fee, day = Decimal(random.choice([10, 10, 15, 25])), random.randint(1, 28)
        for some in [members] if random.random() < 0.6 else [[each] for each in members]:
            fixed = reference(random, some) if random.random() < 0.8 else None
            yield Order(payer, f"{20_000_000 + family}", some, fee, day, fixed)


def reference(random: Random, members: list[MemberRow]) -> str:
    def mangled(member: MemberRow) -> str:
        no = member.member_no
        swapped = no[:3] + no[4] + no[3]  # often another member's
        slips = [f"M {no[1:]}", no.replace("0", "O"), no[1:].lstrip("0"), f"SUBS{no}", swapped]
        return random.choice([no] * 6 + [no.lower(), *slips, str(member.name).split()[0], ""])

    words = " ".join(map(mangled, members))
    return f"{random.choice(['', 'SUBS', 'CLUB FEES'])} {words}".strip()[:18]  # as BACS cuts it


def statement(
    random: Random, orders: list[Order], month: int, *, accounts: bool
) -> list[tuple[Line, Shares]]:
    found = []
    for order in (each for each in orders if random.random() < 0.95):
        day, words = date(2025, month, order.day), order.reference
        if words is None:
            words = f"{reference(random, order.members)} {random.choice(['', f'{day:%b %y}'])}"
        fee = order.fee * (2 if random.random() < 0.03 else 1)
        line = Line(day, fee * len(order.members), "GBP", f"{order.payer} {words}".strip())
        if accounts:
            line = replace(line, text=words, payer=order.payer, payer_account=order.account)
        found.append((line, {each.member_no: fee for each in order.members}))
    for _ in range(len(orders) // 100):
        order, day = random.choice(orders), date(2025, month, random.randint(1, 28))
        line = Line(day, order.fee, "GBP", "COUNTER CREDIT")
        found.append((line, {order.members[0].member_no: order.fee}))
    return found


def run(file: Path, seed: int, size: int, *, accounts: bool) -> Iterator[Month]:
    random = Random(seed)
    orders = list(families(random, size))
    with Book.create(str(file), Settings(), lambda: datetime(2026, 1, 5, tzinfo=UTC)) as book:
        post(book, Submission(None, list(_club(orders))), TREASURER)
        for month in range(1, 13):
            lines = statement(random, orders, month, accounts=accounts)
            sent = Statement("csv", None, [line for line, _ in lines])
            result = import_statements(book, [sent], TREASURER, source=f"{month}.csv")
            truth = {e.line.id: shares for e, (_, shares) in zip(result.lines, lines, strict=True)}
            decisions = [
                BankDecisionRow(
                    tab="Bank Lines",
                    number=line.id,
                    line=line.id,
                    day=line.day,
                    amount=line.amount,
                    members="; ".join(f"{no}={share}" for no, share in truth[line.id].items()),
                )
                for line, _ in result.lines
                if line.state == LineState.DOUBTFUL
            ]
            decide(book, decisions, TREASURER, source=None)
            posted = _posted(book, min(truth))
            astray = [line for line, _ in result.lines if posted[line.id] != truth[line.id]]
            misled = sum(
                re.findall(r"\bM\d{4}\b", line.text.upper()) == list(posted[line.id]) != []
                for line in astray
            )
            yield Month(len(lines), len(lines) - len(decisions), misled, len(astray) - misled)


def _club(orders: list[Order]) -> Iterator[Row]:
    """Everyone is billed for the year, in the twelve instalments that their order pays."""
    place = {"tab": "M", "number": 2, "year": 2025}
    for fee in {order.fee for order in orders}:
        yield RateRow(**place, membership_type=f"Type {fee}", annual_fee=12 * fee)
    for order in orders:
        for member in order.members:
            yield member
            kind = f"Type {order.fee}"
            yield SubscriptionRow(
                **place, member_no=member.member_no, membership_type=kind, instalments=12
            )


def _posted(book: Book, first_line: int) -> defaultdict[int, Shares]:
    link = schema.bank_links.c
    query = sa.select(link.BankLineID, schema.members.c.MemberNo, schema.payments.c.PaymentAmount)
    query = query.select_from(schema.bank_links.join(schema.payments).join(schema.members))
    found: defaultdict[int, Shares] = defaultdict(dict)
    with book.reading() as connection:
        for line, member_no, amount in connection.execute(
            query.where(link.BankLineID >= first_line)
        ):
            found[line][member_no] = amount
    return found


def _share(months: list[Month]) -> str:
    return f"{sum(m.automatic for m in months) / sum(m.lines for m in months):.1%}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--families", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    arguments, wrong = parser.parse_args(), 0
    for accounts in (True, False):
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "book.db")
            months = list(run(file, arguments.seed, arguments.families, accounts=accounts))
        wrong += sum(month.misled + month.wrong for month in months)
        print(
            f"{'With' if accounts else 'Without'} payers' accounts: "
            f"{sum(m.lines for m in months):,} lines, {sum(m.misled for m in months)} misled "
            f"by a quoted number, {sum(m.wrong for m in months)} otherwise wrong. "
            f"Automatic: {_share(months[:1])} in January, {_share(months[1:])} after."
        )
    sys.exit("A line went to the wrong member." if wrong else 0)
