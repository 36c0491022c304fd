"""What a till asks most: how many of a product can be sold, and whether a court is free."""

import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

import sqlalchemy as sa

from duesbook_ledger.book import Book
from duesbook_ledger.till.facilities import free_places
from duesbook_ledger.till.products import find_product
from trading import COURTS, LAST_DAY, PRODUCTS

_ROUNDS = 7
_MAX_RATIO = 1.25  # the same, but for noise and one more level of an index
_MORNING = datetime(LAST_DAY.year, LAST_DAY.month, LAST_DAY.day, 9, tzinfo=UTC)

_Lookups = Callable[[sa.Connection], list[object]]


def _stock(connection: sa.Connection) -> list[object]:
    return [find_product(connection, code).available for code in PRODUCTS]


def _places(connection: sa.Connection) -> list[object]:
    hours = [_MORNING + timedelta(hours=n) for n in range(10)]
    return [
        free_places(connection, court, starts, starts + timedelta(hours=1), _MORNING).free
        for court in COURTS
        for starts in hours
    ]


def compare(short: Path, long: Path, *, judged: bool) -> bool:
    """Print the cost of each lookup in two books, of which `long` has ten times the history."""
    print(f"\n{'CPU ms a lookup':18}{'Short':>8}{'Long':>10}{'Ratio':>8}")
    all_met = True
    with Book.open(str(short)) as short_book, Book.open(str(long)) as long_book:
        for name, lookups in (("stock", _stock), ("free places", _places)):
            rounds = [(_ms(short_book, lookups), _ms(long_book, lookups)) for _ in range(_ROUNDS)]
            before, after = map(min, zip(*rounds, strict=True))
            met = after / before <= _MAX_RATIO
            all_met &= met or not judged
            verdict = f"  at most {_MAX_RATIO}x: {'met' if met else 'MISSED'}" if judged else ""
            print(f"{name:18}{before:8.3f}{after:10.3f}{after / before:7.2f}x{verdict}")
    return all_met


def _ms(book: Book, lookups: _Lookups) -> float:
    with book.reading() as connection:
        start = time.process_time()
        answers = lookups(connection)
        return (time.process_time() - start) * 1000 / len(answers)
