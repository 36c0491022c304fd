"""Importing bank lines against posting as many payments: `python benchmarks/bank_speed.py`.

Both start from rows that have been read, on copies of one book in which every member is billed.
"""

import argparse
import shutil
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path
from random import Random

from bank_year import GIVEN, SURNAMES, TREASURER, reference

from duesbook_ledger.bank.importing import import_statements
from duesbook_ledger.bank.statements import Line, Statement
from duesbook_ledger.book import Book
from duesbook_ledger.posting.post import post
from duesbook_ledger.posting.renewing import renew
from duesbook_ledger.rows import MemberRow, PaymentRow, RateRow, Submission
from duesbook_ledger.settings import Settings

NOW, FEE, TARGET = datetime(2025, 6, 1, tzinfo=UTC), Decimal(10), 3


def compare(folder: Path, count: int) -> float:
    random = Random(1)
    members, payments, lines = [], [], []
    for n in range(count):
        no, day = f"M{n:04}", date(2025, 4, 1 + n % 28)
        # About two hundred people share each common surname, and five each rare one.
        ending = random.choice(["", "", "", "s", "son"]) and "".join(random.choices("aeiou", k=2))
        name = f"{random.choice(GIVEN.split())} {random.choice(SURNAMES.split())}{ending}"
        member = MemberRow(tab="M", number=n, member_no=no, name=name)
        members.append(replace(member, membership_type="Full"))
        payments.append(PaymentRow(tab="P", number=n, member_no=no, day=day, amount=FEE))
        lines.append(Line(day, FEE, "GBP", f"{name.upper()} {reference(random, [member])}"))
    rate = RateRow(tab="R", number=2, membership_type="Full", year=2025, annual_fee=12 * FEE)
    typed, banked = folder / "typed.db", folder / "banked.db"
    with Book.create(str(typed), Settings(), lambda: NOW) as book:
        post(book, Submission(None, [rate, *members]), TREASURER)
        renew(book, 2025, TREASURER)
    shutil.copy(typed, banked)

    with Book.open(str(typed), lambda: NOW) as book:
        start = time.process_time()
        rows = post(book, Submission("april.xlsx", payments), TREASURER).rows
        posting = time.process_time() - start
    print(f"post: {posting:.2f} CPU s,", dict(Counter(str(row.status) for row in rows)))
    with Book.open(str(banked), lambda: NOW) as book:
        start = time.process_time()
        result = import_statements(book, [Statement("csv", None, lines)], TREASURER, source="b.csv")
        importing = time.process_time() - start
    print(f"bank: {importing:.2f} CPU s,", dict(Counter(each.line.state for each in result.lines)))
    return importing / posting


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--members", type=int, default=10_000)
    with tempfile.TemporaryDirectory() as folder:
        ratio = compare(Path(folder), parser.parse_args().members)
    print(f"{ratio:.2f} times as long; the target is at most {TARGET}.")
    sys.exit(ratio > TARGET)
