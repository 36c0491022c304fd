"""Everything that differs between SQLite and SQL Server, apart from column types.

No other module sends SQL that SQLAlchemy has not compiled for the database in hand.
"""

import re
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from textwrap import indent
from typing import Any, ClassVar

import sqlalchemy as sa

from duesbook_ledger.errors import DuesbookError, NotFoundError, UnavailableError
from duesbook_ledger.records import Record
from duesbook_ledger.store import locations, schema
from duesbook_ledger.store.canonical import Columns, is_empty
from duesbook_ledger.store.columns import EXACT_COLLATION
from duesbook_ledger.store.guards import Action, Guard


class Dialect(ABC):
    """One database, and the way in which its kind must be spoken to."""

    today: ClassVar[str]
    exactly: ClassVar[str]
    stores_canonical_form: ClassVar[bool]

    def __init__(self, url: sa.URL) -> None:
        self.url = url

    @property
    @abstractmethod
    def location(self) -> str:
        """The database's name for messages, with no password."""

    @abstractmethod
    def make_engine(self, *, new: bool) -> sa.Engine:
        """`new` allows a database that does not exist yet, where duesbook can make one."""

    @abstractmethod
    def explain(self, error: sa.exc.DBAPIError) -> str:
        """What went wrong and what to do, with no password."""

    def refusal(self, error: sa.exc.DBAPIError) -> str | None:
        """What a constraint or guard said, if it was one of those that failed the statement."""
        return str(error.orig).rstrip(".") if isinstance(error, sa.exc.IntegrityError) else None

    @abstractmethod
    def is_transient(self, error: sa.exc.DBAPIError) -> bool:
        """Whether the same transaction is likely to succeed if it is run again."""

    @abstractmethod
    def prepare(self, connection: sa.Connection) -> None:
        """Set the database up, outside any transaction, so that readers never wait for a post."""

    @abstractmethod
    def forget(self, connection: sa.Connection) -> None:
        """Leave no trace of overwritten values in the database's files, as far as it allows."""

    @abstractmethod
    def begin_reading(self, connection: sa.Connection) -> None:
        """Start a transaction whose statements all see the book at one moment."""

    @abstractmethod
    def begin_writing(self, connection: sa.Connection, *, building: bool = False) -> None:
        """Start the only transaction that may write. `building`: there may be no tables yet."""

    @staticmethod
    @abstractmethod
    def objects(connection: sa.Connection) -> dict[str, str]:
        """The kind (table, view, trigger) of each object by name. A disabled trigger is absent."""

    @staticmethod
    @abstractmethod
    def insert(
        connection: sa.Connection,
        table: sa.Table,
        rows: Iterable[Record],
        canonical: Columns,
    ) -> None:
        """Append rows in order. They are given both as records and as canonical columns."""

    @staticmethod
    @abstractmethod
    def triggers(table: sa.Table, guards: Sequence[Guard]) -> Iterator[tuple[str, list[str]]]:
        """The name of each trigger that a table's guards need, and how to put it in place."""

    @staticmethod
    @abstractmethod
    def view(name: str, query: str) -> list[str]:
        """How to put a view in place."""


class SQLite(Dialect):
    today = "date('now', 'localtime')"
    exactly = ""
    stores_canonical_form = True

    BUSY_TIMEOUT_SECONDS = 120
    _AGAIN = "then try again: no row is ever posted twice."
    _ADVICE: ClassVar[dict[int, str]] = {
        sqlite3.SQLITE_BUSY: f"Close the program that is holding it, or let it finish, {_AGAIN}",
        sqlite3.SQLITE_FULL: f"Make room on its disk, {_AGAIN}",
        sqlite3.SQLITE_IOERR: f"Make room on its disk, or check that the disk is sound, {_AGAIN}",
        sqlite3.SQLITE_CANTOPEN: f"See that its folder can be written and has room, {_AGAIN}",
        sqlite3.SQLITE_READONLY: f"Let this user write the file and its folder, {_AGAIN}",
        sqlite3.SQLITE_CORRUPT: "Run `duesbook restore --replace` with the last good backup.",
        sqlite3.SQLITE_NOTADB: "Check the path. If it is right, restore the last good backup.",
    }
    MOST_PARAMETERS = 999  # before SQLite 3.32

    @property
    def file(self) -> Path:
        return Path(self.url.database or "")

    @property
    def location(self) -> str:
        return str(self.file)

    def make_engine(self, *, new: bool) -> sa.Engine:
        if not new and not self.file.is_file():
            raise NotFoundError(
                f"There is no book at {self.file}. "
                "Check the path, or start one with `duesbook init`."
            )
        if not self.file.parent.is_dir():
            raise DuesbookError(
                f"There is no folder {self.file.parent}. Make it, or choose another."
            )
        engine = sa.create_engine(
            self.url,
            connect_args={"timeout": self.BUSY_TIMEOUT_SECONDS, "isolation_level": None},
            max_overflow=-1,
            hide_parameters=True,
        )

        @sa.event.listens_for(engine, "connect")
        def configure(connection: sqlite3.Connection, _record: object) -> None:
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA cache_size = -32768")  # KiB
            connection.execute("PRAGMA temp_store = MEMORY")  # triggers journal each statement

        return engine

    def explain(self, error: sa.exc.DBAPIError) -> str:
        return self.trouble(self.file, error.orig)

    @classmethod
    def trouble(cls, file: Path, error: BaseException | None) -> str:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # the rest is detail
        advice = cls._ADVICE.get(code, "Put that right and try again.")
        return f"The book at {file} can't be used ({error}). {advice}"

    def is_transient(self, error: sa.exc.DBAPIError) -> bool:
        return False  # the busy timeout has already done the waiting

    def prepare(self, connection: sa.Connection) -> None:
        connection.exec_driver_sql("PRAGMA page_size = 16384")  # only a new file takes it
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")

    def forget(self, connection: sa.Connection) -> None:
        connection.exec_driver_sql("VACUUM")
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def begin_reading(self, connection: sa.Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    def begin_writing(self, connection: sa.Connection, *, building: bool = False) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    @staticmethod
    def objects(connection: sa.Connection) -> dict[str, str]:
        query = "SELECT name, type FROM sqlite_master WHERE type <> 'index'"
        return {row.name: row.type for row in connection.exec_driver_sql(query)}

    @staticmethod
    def insert(
        connection: sa.Connection,
        table: sa.Table,
        rows: Iterable[Record],
        canonical: Columns,
    ) -> None:
        # Many rows to a statement, because a table with triggers costs a journal for each one.
        # The driver is slowest of all at binding a NULL, so empty columns are left out.
        given = {
            column.name: values
            for column, values in zip(table.c, canonical, strict=True)
            if not (column.nullable and is_empty(values))
        }
        start, row = f"INSERT INTO {table.name} ({', '.join(given)})", ", ".join("?" * len(given))
        values = tuple(chain.from_iterable(zip(*given.values(), strict=True)))
        size = SQLite.MOST_PARAMETERS // len(given) * len(given)
        for at in range(0, len(values), size):
            some = values[at : at + size]
            places = ", ".join([f"({row})"] * (len(some) // len(given)))
            connection.exec_driver_sql(f"{start} VALUES {places}", some)

    @staticmethod
    def triggers(table: sa.Table, guards: Sequence[Guard]) -> Iterator[tuple[str, list[str]]]:
        def trigger(name: str, when: str, own: Sequence[Guard]) -> tuple[str, list[str]]:
            name = f"TR_{table.name}_{name}"
            checks = "".join(
                f"    SELECT RAISE(ABORT, '{guard.message}') WHERE {guard.condition or 1};\n"
                for guard in own
            )
            return name, [
                f"DROP TRIGGER IF EXISTS {name}",
                f"CREATE TRIGGER {name} {when} ON {table.name}\nBEGIN\n{checks}END",
            ]

        for action in Action:
            if own := [guard for guard in guards if guard.action is action and not guard.early]:
                yield trigger(action.title(), f"AFTER {action}", own)
        # OR REPLACE deletes whichever row is in its way, and fires no delete trigger.
        if kept := next((guard for guard in guards if guard.action is Action.DELETE), None):
            # One trigger does for the early guards too, since each trigger costs every row.
            first = [kept._replace(condition=_in_the_way(table)), *(e for e in guards if e.early)]
            yield trigger("Admit", "BEFORE INSERT", first)
            if table not in schema.APPEND_ONLY:
                number = table.c[0].name
                clash = _in_the_way(table, f" AND {number} <> old.{number}")
                yield trigger("NoDisplace", "BEFORE UPDATE", [kept._replace(condition=clash)])

    @staticmethod
    def view(name: str, query: str) -> list[str]:
        return [f"DROP VIEW IF EXISTS {name}", f"CREATE VIEW {name} AS\n{query}"]


def _in_the_way(table: sa.Table, also: str = "") -> str:
    unique: list[Any] = [c for c in table.constraints if isinstance(c, sa.UniqueConstraint)]
    unique += [table.primary_key, *(index for index in table.indexes if index.unique)]
    matches = (" AND ".join(f"{c.name} = new.{c.name}" for c in key.columns) for key in unique)
    return " OR ".join(
        f"EXISTS (SELECT 1 FROM {table.name} WHERE {match}{also})" for match in sorted(matches)
    )


class SqlServer(Dialect):
    today = "CAST(SYSDATETIME() AS date)"
    exactly = f" COLLATE {EXACT_COLLATION}"
    stores_canonical_form = False

    DRIVER = "ODBC Driver 18 for SQL Server"
    LOGIN_TIMEOUT_SECONDS = 15
    GUARD_ERROR = 50001

    # sqlcmd starts with QUOTED_IDENTIFIER off, and a filtered index needs it on.
    SCRIPT_OPTIONS = "SET ANSI_NULLS ON;\nSET QUOTED_IDENTIFIER ON;"
    SESSION_OPTIONS = "SET XACT_ABORT ON; SET LOCK_TIMEOUT 30000;"
    ALLOW_SNAPSHOTS = (
        "IF NOT EXISTS (SELECT 1 FROM sys.databases\n"
        "               WHERE name = DB_NAME() AND snapshot_isolation_state = 1)\n"
        "    ALTER DATABASE CURRENT SET ALLOW_SNAPSHOT_ISOLATION ON;"
    )
    REQUIRE_DBO = (
        "IF COALESCE(SCHEMA_NAME(), N'') <> N'dbo'\n"
        "BEGIN\n"
        "    THROW 50000, N'Run this as a user whose default schema is dbo.', 1;\n"
        "END;"
    )

    # A deadlock, a lock timeout, and the states that Azure SQL passes through when it is busy.
    _TRANSIENT = frozenset(
        {1205, 1222, 4221, 10928, 10929, 40197, 40501, 40613, 49918, 49919, 49920}
    )
    _NATIVE_ERROR = re.compile(r"\((\d+)\)(?= \(SQL|;|$)")
    _ADVICE = (
        (
            r"^IM002",  # on Windows a missing driver and an unknown data source look alike
            f"end the URL with /database, and install Microsoft's {DRIVER} or name your driver",
        ),
        (
            r"^IM003|Can't open lib",
            f"install Microsoft's {DRIVER}, or name your driver in the URL",
        ),
        (r"(?i)certificate", "install a certificate on the server that this machine trusts"),
        (r"\(4060\)", "check the database's name, and that your login has a user in it"),
        (r"^28000|\(18456\)", "check the user name and password, and the database's name"),
        (r"^08|^HYT00", "check its name and port, and that it is running and can be reached"),
        (
            r"\((229|230|262|5011)\)",
            "ask your DBA for the permission; `duesbook doctor` lists them",
        ),
        (r"\(3952\)", "ask your DBA to run the first of the scripts from `duesbook schema`"),
    )

    @property
    def location(self) -> str:
        url = self.url
        if url.host:
            return f"{url.host}{f':{url.port}' if url.port else ''}/{url.database or ''}".rstrip(
                "/"
            )
        return "the server in odbc_connect"

    def make_engine(self, *, new: bool) -> sa.Engine:
        try:
            import pyodbc  # only now: it can't be imported on a machine without an ODBC library
        except ImportError:
            raise UnavailableError(
                f"SQL Server is reached through ODBC, which this machine lacks: install unixODBC "
                f"and Microsoft's {self.DRIVER}."
            ) from None
        pyodbc.pooling = False  # its pool would outlive ours, and keep dead connections

        url = self.url.set(drivername="mssql+pyodbc")
        if url.database and not {"driver", "dsn", "odbc_connect"} & url.query.keys():
            url = url.update_query_dict({"driver": self.DRIVER})
        engine = sa.create_engine(
            url,
            connect_args={"timeout": self.LOGIN_TIMEOUT_SECONDS},
            isolation_level="READ COMMITTED",
            pool_pre_ping=True,
            max_overflow=-1,
            hide_parameters=True,
        )

        @sa.event.listens_for(engine, "connect")
        def configure(connection: Any, _record: object) -> None:
            connection.execute(self.SESSION_OPTIONS).close()

        @sa.event.listens_for(engine, "do_execute")
        def run_whole_batch(cursor: Any, statement: str, parameters: Any, context: Any) -> bool:
            # pyodbc raises an error from later in a batch only when asked for its result.
            if context is None or context.compiled is not None:
                return False  # what SQLAlchemy compiles is one statement
            cursor.execute(statement, parameters)
            while cursor.description is None and cursor.nextset():
                pass
            return True

        return engine

    def explain(self, error: sa.exc.DBAPIError) -> str:
        said = _driver_text(error)
        advice = next((a for sign, a in self._ADVICE if re.search(sign, said)), "try again")
        return f"SQL Server at {self.location} can't be used ({self._cause(said)}); {advice}."

    def refusal(self, error: sa.exc.DBAPIError) -> str | None:
        said = _driver_text(error)
        refused = isinstance(error, sa.exc.IntegrityError) or f"({self.GUARD_ERROR})" in said
        return self._cause(said) if refused else None

    def _cause(self, said: str) -> str:
        """The first of the driver's faults, less its codes and any password."""
        for password in locations.passwords(self.url):
            said = said.replace(password, "***")
        codes = r"^\w{5} |\[[^\]]*\] ?| \(\d+\)| \(SQL\w+\)"
        return " ".join(re.sub(codes, "", said.split("; [")[0]).split()).rstrip(".")

    def is_transient(self, error: sa.exc.DBAPIError) -> bool:
        numbers = map(int, self._NATIVE_ERROR.findall(_driver_text(error)))
        # A connection that was cut is worth making again. One that could never be made is not.
        was_cut = error.connection_invalidated and error.statement is not None
        return was_cut or not self._TRANSIENT.isdisjoint(numbers)

    def prepare(self, connection: sa.Connection) -> None:
        connection.rollback()
        _isolate(connection, "AUTOCOMMIT")
        connection.exec_driver_sql(self.ALLOW_SNAPSHOTS)
        connection.rollback()  # ends SQLAlchemy's idea of a transaction; the server has none
        _isolate(connection, "READ COMMITTED")

    def forget(self, connection: sa.Connection) -> None:
        """Its log and backups are for the DBA to expire."""

    def begin_reading(self, connection: sa.Connection) -> None:
        _isolate(connection, "SNAPSHOT")

    def begin_writing(self, connection: sa.Connection, *, building: bool = False) -> None:
        # An update, because SQLAlchemy drops FOR UPDATE here. Its lock lasts until the commit.
        if not building or schema.head.name in self.objects(connection):
            connection.execute(schema.head.update().values(LastEventID=schema.head.c.LastEventID))

    @staticmethod
    def objects(connection: sa.Connection) -> dict[str, str]:
        query = (
            "SELECT o.name, CASE o.type WHEN 'U' THEN 'table' WHEN 'V' THEN 'view'"
            " ELSE 'trigger' END AS kind"
            " FROM sys.objects AS o LEFT JOIN sys.triggers AS t ON t.object_id = o.object_id"
            " WHERE o.is_ms_shipped = 0 AND o.schema_id = SCHEMA_ID(N'dbo')"
            " AND (o.type IN ('U', 'V') OR t.is_disabled = 0)"
        )
        return {row.name: row.kind for row in connection.exec_driver_sql(query)}

    @staticmethod
    def insert(
        connection: sa.Connection,
        table: sa.Table,
        rows: Iterable[Record],
        canonical: Columns,
    ) -> None:
        # SQLAlchemy sends these as multi-row statements of at most 1,000 rows and 2,000 values.
        columns = table.c.keys()
        connection.execute(
            table.insert(),
            [dict(zip(columns, row, strict=True)) for row in rows],
            execution_options={"insertmanyvalues_page_size": min(1000, 2000 // len(columns))},
        )

    @staticmethod
    def triggers(table: sa.Table, guards: Sequence[Guard]) -> Iterator[tuple[str, list[str]]]:
        number = table.c[0].name
        both = f"deleted AS old LEFT JOIN inserted AS new ON new.{number} = old.{number}"
        rows = {
            Action.INSERT: "inserted AS new",
            Action.UPDATE: both,
            Action.DELETE: "deleted AS old",
        }
        for action in Action:
            checks = []
            for guard in (guard for guard in guards if guard.action is action):
                found = "SELECT 1 FROM deleted"
                if guard.condition:
                    found = f"SELECT 1 FROM {rows[action]}\nWHERE {guard.condition}"
                    found = f"\n{indent(found, ' ' * 8)}\n    "
                checks.append(
                    f"    IF EXISTS ({found})\n    BEGIN\n"
                    f"        THROW {SqlServer.GUARD_ERROR}, N'{guard.message}', 1;\n    END;\n"
                )
            if checks:
                name = f"TR_{table.name}_{action.title()}"
                create = (
                    f"CREATE OR ALTER TRIGGER dbo.{name} ON dbo.{table.name} AFTER {action} AS\n"
                    f"BEGIN\n    SET NOCOUNT ON;\n{''.join(checks)}END;"
                )
                yield name, [create, f"ENABLE TRIGGER dbo.{name} ON dbo.{table.name};"]

    @staticmethod
    def view(name: str, query: str) -> list[str]:
        return [f"CREATE OR ALTER VIEW dbo.{name} AS\n{query};"]


def _isolate(connection: sa.Connection, level: str) -> None:
    """This goes to the server, and is the one call whose failure SQLAlchemy does not wrap."""
    try:
        connection.execution_options(isolation_level=level)
    except connection.dialect.loaded_dbapi.Error as error:
        connection.invalidate()  # its level is not known, so it must not go back to the pool
        raise sa.exc.DBAPIError(None, None, error) from None


def _driver_text(error: sa.exc.DBAPIError) -> str:
    """pyodbc's SQLSTATE, then its message, in which each fault ends with the server's number."""
    return " ".join(map(str, getattr(error.orig, "args", ())))


def at(location: str) -> Dialect:
    url = locations.parse(location)
    return SQLite(url) if url.get_backend_name() == "sqlite" else SqlServer(url)


def of(connection: sa.Connection) -> type[Dialect]:
    return SQLite if connection.dialect.name == "sqlite" else SqlServer
