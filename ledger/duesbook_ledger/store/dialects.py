"""Everything that differs between the databases a book can live in."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.errors import DuesbookError
from duesbook_ledger.journal.hashing import CanonicalRow
from duesbook_ledger.records import Record

BUSY_TIMEOUT_SECONDS = 120


def locate(location: str) -> sa.URL:
    """A book's location is a SQLAlchemy URL, or else the path of a SQLite file."""
    if "://" not in location:
        return sa.URL.create("sqlite", database=str(Path(location).expanduser()))
    try:
        url = sa.make_url(location)
    except (sa.exc.ArgumentError, ValueError):
        raise DuesbookError("The database URL can't be read. Check its spelling.") from None
    if url.get_backend_name() != "sqlite" or not url.database:
        raise DuesbookError("A book lives in a SQLite file. Give the path of one.")
    return url


def file_of(url: sa.URL) -> Path | None:
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def make_engine(url: sa.URL) -> sa.Engine:
    engine = sa.create_engine(
        url,
        connect_args={"timeout": BUSY_TIMEOUT_SECONDS, "isolation_level": None},
        max_overflow=-1,
        hide_parameters=True,
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA recursive_triggers = ON")
        connection.execute("PRAGMA cache_size = -32768")  # KiB

    return engine


def prepare_new(connection: sa.Connection) -> None:
    """Set a new database up so that reports and posts don't wait for each other."""
    connection.exec_driver_sql("PRAGMA journal_mode = WAL")


def begin_reading(connection: sa.Connection) -> None:
    """Start a transaction whose statements all see the book at one moment."""
    connection.exec_driver_sql("BEGIN")


def begin_writing(connection: sa.Connection) -> None:
    """Start a transaction that no other writer can join until it ends."""
    connection.exec_driver_sql("BEGIN IMMEDIATE")


def insert(
    connection: sa.Connection,
    table: sa.Table,
    rows: Sequence[Record],
    canonical_rows: Sequence[CanonicalRow],
) -> None:
    """Append rows, given both as records and in the canonical form that SQLite stores."""
    statement: Any = table.insert().compile(connection)
    connection.exec_driver_sql(str(statement), list(canonical_rows))
