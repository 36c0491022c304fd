"""Copying a book to another database, with the same numbers and the same hashes."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.core.storage import book_files, building, catalogue, dialects, schema
from duesbook_ledger.core.storage.appending import update
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.storage.database import Database
from duesbook_ledger.core.values.errors import DuesbookError
from duesbook_ledger.core.values.records import Member
from duesbook_ledger.core.values.roles import Actor, Role
from duesbook_ledger.core.verification import Verdict, examine

_PAGE_ROWS = 5000


def copy_book(book: Book, location: str, actor: Actor) -> tuple[str, Verdict]:
    """Copy one moment of a book, and commit the copy only if it verifies.

    Gives the name of the new place, and the verdict on the copy.
    """
    actor.require(Role.ADMIN, "copying the book")
    with book.reading() as source:
        original = examine(source)
        if original.faults:
            raise DuesbookError(
                f"{book.location} was not copied, since it is at fault. {original.faults[0]}"
            )
        place = dialects.at(location)
        if isinstance(book.dialect, dialects.SQLite) and isinstance(place, dialects.SQLite):
            book_files.start_like(book.dialect.file, place.file)
        with Database(location, new=True) as database, building.new_book(database) as target:
            for table in _in_order():
                _copy_table(source, target, table)
            copy = examine(target)
            if copy != original:
                raise DuesbookError(
                    f"The copy was not kept, since it does not verify. {' '.join(copy.faults[:1])}"
                )
    return database.location, copy


def back_up(book: Book, file: Path, actor: Actor) -> Verdict:
    """Copy a book to a new file, which is there only once it is whole and has verified."""
    with book_files.new_file(file) as batch:
        return copy_book(book, str(batch), actor)[1]


def _in_order() -> list[sa.Table]:
    """In the order of a post, and last what shuts out further rows."""
    last = schema.period_closes, schema.head
    return [*(table for table in catalogue.TABLES.values() if table not in last), *last]


def _copy_table(source: sa.Connection, target: sa.Connection, table: sa.Table) -> None:
    pointing: list[Member] = []
    for page in _pages(source, table):
        if table is schema.members:  # one may point at a later one, so the pointers wait
            members = [Member._make(row) for row in page]
            pointing += [each for each in members if each.paid_by_id or each.merged_into_id]
            page = [each._replace(paid_by_id=None, merged_into_id=None) for each in members]
        dialects.insert(target, table, page)
    if pointing:
        update(target, table, pointing)


def _pages(connection: sa.Connection, table: sa.Table) -> Iterator[Sequence[tuple[Any, ...]]]:
    """In the order of the key. A page ends where the key's first column changes."""
    first = table.c[0]
    query = whole = table.select().order_by(*table.primary_key)
    while end := connection.execute(
        query.with_only_columns(first).offset(_PAGE_ROWS).limit(1)
    ).first():
        yield [tuple(row) for row in connection.execute(query.where(first <= end[0]))]
        query = whole.where(first > end[0])
    if rest := [tuple(row) for row in connection.execute(query)]:
        yield rest
