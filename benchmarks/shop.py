"""Posting a shop's events beside as many payments, and what a till asks most."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

import history
import sqlalchemy as sa
from bench import COST_COLUMNS, Bench, show_table, start_book
from measuring import Cost
from shop_history import COURTS, LAST_DAY, PRODUCTS, prepare

from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.modules.shop.queries.availability import find_product
from duesbook_ledger.modules.shop.till.facilities import free_places

_ROUNDS = 7
_MAX_RATIO = 1.25  # the same, but for noise and one more level of an index
_MORNING = datetime(LAST_DAY.year, LAST_DAY.month, LAST_DAY.day, 9, tzinfo=UTC)

_Lookups = Callable[[sa.Connection], list[object]]


def run(bench: Bench) -> None:
    events = bench.members * history.PAYMENTS_PER_MEMBER
    long, short = Path("shop.db"), Path("shop-small.db")
    trading, paying = _trade(bench, events, long), post_payments(bench)
    rows = [
        bench.beside(f"`duesbook post` of {events:,} payments", paying, paying),
        bench.beside(f"`duesbook post` of {events:,} shop events", trading, paying, 2),
    ]
    show_table("A shop", COST_COLUMNS, rows)

    _trade(bench, events // 10, short)
    rows = []
    with Book.open(str(short)) as short_book, Book.open(str(long)) as long_book:
        for label, name, lookups in (
            ("a product's available stock", "stock", _stock),
            ("a court's free places for an hour", "places", _places),
        ):
            rounds = [
                (
                    _ms(bench, f"{name}-small", short_book, lookups),
                    _ms(bench, name, long_book, lookups),
                )
                for _ in range(_ROUNDS)
            ]
            before, after = map(min, zip(*rounds, strict=True))
            figures = f"{before:.3f}", f"{after:.3f}", f"{after / before:.2f}"
            rows.append([label, *figures, bench.at_most(_MAX_RATIO, after / before)])
    sizes = f"CPU ms, {events // 10:,} events", f"{events:,}"
    show_table("What a till asks", ("Lookup", *sizes, "Ratio", "Target"), rows)


def _trade(bench: Bench, events: int, book: Path) -> Cost:
    trade = Path(f"{book.stem}-trade.xlsx")
    prepare(events, book, trade)
    return bench.command(book.stem, "duesbook", "post", trade, "--db", book)


@cache
def post_payments(bench: Bench) -> Cost:
    """The yardstick: a book of billed members, and a workbook of nothing but their payments."""
    book, takings = Path("dues.db"), Path("takings.xlsx")
    sheets = history.sheets_of(history.generate(bench.members))
    history.write_sheets({"Payments": sheets.pop("Payments")}, takings)
    start_book(book, sheets)
    return bench.command("payments", "duesbook", "post", takings, "--db", book)


def _stock(connection: sa.Connection) -> list[object]:
    return [find_product(connection, code).available for code in PRODUCTS]


def _places(connection: sa.Connection) -> list[object]:
    hours = [_MORNING + timedelta(hours=n) for n in range(10)]
    return [
        free_places(connection, court, starts, starts + timedelta(hours=1), _MORNING).free
        for court in COURTS
        for starts in hours
    ]


def _ms(bench: Bench, name: str, book: Book, lookups: _Lookups) -> float:
    answers: list[object] = []
    with book.reading() as connection:
        return bench.call(name, lambda: answers.extend(lookups(connection))) * 1000 / len(answers)
