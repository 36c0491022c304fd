"""A seeded club history, written as an entry workbook, a beancount file and an hledger journal."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import xlsxwriter

YEAR = 2024
PAYMENTS_PER_MEMBER = 10
FEES = {
    "Full": Decimal("480.00"),
    "Concession": Decimal("295.50"),
    "Junior": Decimal("120.00"),
    "Family": Decimal("899.99"),
}

_PENNY = Decimal("0.01")
_METHODS = ("Standing Order", "Direct Debit", "Bank Transfer", "Card", "Cheque", "Cash", None)
_FIRST_NAMES = ("Ada", "Björn", "Chen", "Dafydd", "Esi", "Farah", "Grace", "Hiro", "Inès", "Jack")
_LAST_NAMES = ("Okafor", "Smith", "Müller", "O'Neill", "Patel", "Nguyen", "Kowalski", "García")

Sheets = dict[str, tuple[Sequence[str], Sequence[Sequence[object]]]]  # headers and rows, by name


class Member(NamedTuple):
    number: str
    name: str
    membership_type: str
    joined: date
    discount: Decimal | None
    instalments: int | None

    @property
    def due(self) -> Decimal:
        return FEES[self.membership_type] - (self.discount or 0)


class Payment(NamedTuple):
    member_no: str
    day: date
    amount: Decimal
    method: str | None
    reference: str | None
    for_year: int | None


@dataclass(frozen=True)
class History:
    members: list[Member]
    payments: list[Payment]


def generate(member_count: int, seed: int = 1) -> History:
    """A year in which some members pay exactly, some fall short, some overpay and some prepay."""
    rng = random.Random(seed)
    members, payments = [], []
    for index in range(1, member_count + 1):
        member = Member(
            member_no(index),
            f"{rng.choice(_FIRST_NAMES)} {rng.choice(_LAST_NAMES)}",
            rng.choice(list(FEES)),
            date(YEAR, 1, 1) - timedelta(days=rng.randrange(7000)),
            Decimal(rng.choice((10, 25, 40))) if rng.random() < 0.15 else None,
            rng.choice((None, None, 4, 10)),
        )
        members.append(member)
        payments += _payments_of(member, rng)
    payments.sort(key=lambda payment: payment.day)
    return History(members, payments)


def member_no(index: int) -> str:
    return f"M{index:06}"


def _payments_of(member: Member, rng: random.Random) -> list[Payment]:
    share = (member.due / PAYMENTS_PER_MEMBER).quantize(_PENNY)
    method, irregular = rng.choice(_METHODS), rng.random() < 0.4
    payments = []
    for month in range(1, PAYMENTS_PER_MEMBER + 1):
        amount = (share * rng.randint(50, 150) / 100).quantize(_PENNY) if irregular else share
        reference = f"{member.number}/{rng.randrange(10**7):07}" if rng.random() < 0.8 else None
        for_year = rng.choices((None, YEAR, YEAR + 1), (80, 19, 1))[0]
        day = date(YEAR, month, rng.randint(1, 28))
        payments.append(Payment(member.number, day, amount, method, reference, for_year))
    return payments


def write_workbook(history: History, path: Path) -> None:
    write_sheets(sheets_of(history), path)


def sheets_of(history: History) -> Sheets:
    return {
        "Rates": (
            ("Membership Type", "Year", "Annual Fee"),
            [(name, YEAR, fee) for name, fee in FEES.items()],
        ),
        "Members": (
            ("Member No", "Name", "Membership Type", "Joined", "Email"),
            [(*m[:4], f"{m.number.lower()}@example.org") for m in history.members],
        ),
        "Subscriptions": (
            ("Member No", "Year", "Discount", "Instalments"),
            [(m.number, YEAR, m.discount, m.instalments) for m in history.members],
        ),
        "Payments": (
            ("Member No", "Date", "Amount", "Method", "Reference", "For Year", "Confirm"),
            # A prepayment that happens to equal what is owed would otherwise be held.
            [(*p, "yes" if p.for_year == YEAR + 1 else None) for p in history.payments],
        ),
    }


def write_sheets(sheets: Sheets, path: Path) -> None:
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as workbook:
        for name, (header, rows) in sheets.items():
            sheet = workbook.add_worksheet(name)
            for index, row in enumerate([header, *rows]):
                sheet.write_row(index, 0, row)


def write_beancount(history: History, path: Path) -> None:
    accounts = ["Assets:Bank", "Income:Subscriptions"]
    accounts += [f"Assets:Members:{member.number}" for member in history.members]
    with path.open("w", encoding="utf-8") as out:
        out.writelines(f"{YEAR}-01-01 open {account} GBP\n" for account in accounts)
        for day, payee, note, postings in _transactions(history):
            out.write(f'{day} * "{payee}" "{note}"\n{postings}')


def write_journal(history: History, path: Path) -> None:
    with path.open("w", encoding="utf-8") as out:
        for day, payee, note, postings in _transactions(history):
            out.write(f"{day} * {payee} | {note}\n{postings}\n")


def _transactions(history: History) -> Iterator[tuple[date, str, str, str]]:
    """An account for each member; a transaction for each subscription and each payment."""

    def postings(amount: Decimal, debit: str, credit: str) -> str:
        return f"  {debit}  {amount} GBP\n  {credit}  {-amount} GBP\n"

    for member in history.members:
        billed = postings(member.due, f"Assets:Members:{member.number}", "Income:Subscriptions")
        yield date(YEAR, 1, 1), member.name, f"{member.membership_type} {YEAR}", billed
    for payment in history.payments:
        paid = postings(payment.amount, "Assets:Bank", f"Assets:Members:{payment.member_no}")
        yield payment.day, payment.method or "", payment.reference or "", paid
