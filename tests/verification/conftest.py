"""A book with a little of everything in it, and the means to damage a copy of it."""

import sqlite3
from contextlib import closing
from datetime import date
from decimal import Decimal
from itertools import product

import pytest

from club import TREASURER, Club, statuses
from duesbook_ledger.bank.importing import import_statements
from duesbook_ledger.bank.statements import Line, Statement
from duesbook_ledger.book import Book
from duesbook_ledger.journal.hashing import GENESIS, event_hash
from duesbook_ledger.posting.post import post
from duesbook_ledger.rows import ProviderFeeRow, Submission
from duesbook_ledger.store import schema
from duesbook_ledger.verification import verify
from lettings import let_and_leave
from trading import trade

HISTORY = """
    # Rates
    Membership Type | Year | Annual Fee
    Full            | 2024 | 100
    Full            | 2025 | 120
    # Members
    Member No | Name       | Membership Type
    M1        | Ada Okafor | Full
    M2        | Ben Patel  | Full
    # Subscriptions
    Member No | Year | Instalments
    M1        | 2024 |
    M1        | 2025 | 3
    M2        | 2025 |
    # Payments
    Member No | Date       | Amount | Reference
    M1        | 2024-02-01 | 60     | A
    M1        | 2025-02-01 | 70     | B
    M2        | 2025-03-01 | 150    | C
    # Corrections
    Action  | Member No | Date       | Reason   | Payment | Year | Amount
    Refund  | M2        | 2025-04-01 | Overpaid |         |      | 10
    Waive   | M1        | 2025-05-01 | Hardship |         | 2025 | 20
    Reverse | M1        | 2025-06-01 | Bounced  | B       |      |
"""
# Each is posted by itself, so that it is numbered after the history: events 10 to 13.
SEQUELS = (
    """
    # Members
    Member No | Name
    M3        | Cara Jones
    M4        | C Jones
    # Opening Balances
    Member No | Date       | Owing
    M3        | 2024-01-01 | 45
    """,
    """
    # Rate Corrections
    Membership Type | Year | Annual Fee | Reason   | Adjust Subscriptions
    Full            | 2025 | 126        | Mistyped | yes
    """,
    """
    # Merges
    Member No | Into | Reason
    M4        | M3   | Typed twice
    """,
)
# Event 14. It has no sheet to be typed on.
FEE = ProviderFeeRow(
    tab="Card", number=1, member_no="M2", day=date(2025, 3, 1), amount=Decimal(2), reference="C"
)
# The first is linked to payment C. The second goes into suspense, as event 15.
BANKED = [
    Line(date(2025, 3, 2), Decimal(150), "GBP", "SUBS M2"),
    Line(date(2025, 3, 3), Decimal(30), "GBP", "GIRO"),
]


class Copy:
    """A database file in the hands of someone with a query window and no triggers in the way."""

    def __init__(self, original, path):
        self._original, self._path = original, path
        self.restore()
        self.book = Book.open(str(path))

    def restore(self):
        with self._connect(self._original) as original, self._connect(self._path) as copy:
            original.backup(copy)

    def run(self, script):
        with self._connect(self._path) as db:
            db.executescript(f"PRAGMA ignore_check_constraints = ON; {script}")

    def rows(self, query):
        with self._connect(self._path) as db:
            return db.execute(query).fetchall()

    def forge(self, script):
        """Change the book and recompute the chain, so that only the rules can tell."""
        self.run(script)
        tip, updates = GENESIS, []
        with self._connect(self._path) as db:
            postings = {event: {} for event in db.execute("SELECT * FROM Events ORDER BY 1")}
            for (event, rows), table in product(postings.items(), schema.POSTED[1:]):
                query = f"SELECT * FROM {table} WHERE EventID = ? ORDER BY 1"
                if found := db.execute(query, event[:1]).fetchall():
                    rows[str(table.name)] = found
        for event, rows in postings.items():
            tip = event_hash(tip, event, rows)
            updates.append(f"UPDATE Events SET EventHash = '{tip}' WHERE EventID = {event[0]};")
        self.run(f"{''.join(updates)} UPDATE LedgerHead SET LastHash = '{tip}'")

    def faults(self):
        return verify(self.book).faults

    @staticmethod
    def _connect(path):
        db = sqlite3.connect(path)
        db.execute("PRAGMA synchronous = OFF")
        return closing(db)


@pytest.fixture(scope="session")
def _only_copy(tmp_path_factory):
    """Opened once, since a newly opened book has to compile each of its queries afresh."""
    path = tmp_path_factory.mktemp("sound") / "book.db"
    club = Club(str(path))
    with club.book:
        assert set(statuses(club.post(HISTORY))) == {"posted"}
        for sequel in SEQUELS:
            club.given(sequel)
        assert statuses(post(club.book, Submission(None, [FEE]), TREASURER)) == ["posted"]
        import_statements(club.book, [Statement("csv", None, BANKED)], TREASURER, source=None)
    yield from _unguarded(path)


@pytest.fixture(scope="session")
def _only_letting(tmp_path_factory):
    path = tmp_path_factory.mktemp("let") / "book.db"
    club = Club(str(path))
    with club.book:
        let_and_leave(club)
    yield from _unguarded(path)


@pytest.fixture(scope="session")
def _only_shop(tmp_path_factory):
    path = tmp_path_factory.mktemp("shop") / "book.db"
    club = Club(str(path))
    with club.book:
        trade(club)
    yield from _unguarded(path)


def _unguarded(path):
    with closing(sqlite3.connect(path)) as db:
        for (name,) in db.execute(
            "SELECT name FROM sqlite_master WHERE type = 'trigger'"
        ).fetchall():
            db.execute(f'DROP TRIGGER "{name}"')
    copy = Copy(path, path.with_name("copy.db"))
    with copy.book:
        assert copy.faults() == []
        yield copy


@pytest.fixture
def letting(_only_letting):
    """As `copy`, of the book in lettings.py."""
    _only_letting.restore()
    return _only_letting


@pytest.fixture
def shop(_only_shop):
    """As `copy`, of the book in trading.py."""
    _only_shop.restore()
    return _only_shop


@pytest.fixture
def copy(_only_copy):
    _only_copy.restore()
    return _only_copy
