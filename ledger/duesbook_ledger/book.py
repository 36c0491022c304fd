"""A book: one organisation's database, with its settings and the clock that it goes by."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, date, datetime
from typing import Self, TypeVar

import sqlalchemy as sa

from duesbook_ledger.errors import DuesbookError, NotFoundError, UnavailableError
from duesbook_ledger.journal.hashing import GENESIS
from duesbook_ledger.settings import Proration, Settings
from duesbook_ledger.store import dialects, schema, versions
from duesbook_ledger.text import key

Clock = Callable[[], datetime]
T = TypeVar("T")

FIRST_METHODS = ("Cash", "Cheque", "Card", "Bank Transfer", "Standing Order", "Direct Debit")


def system_clock() -> datetime:
    return datetime.now(UTC)


class Book:
    """Get one from `open` or `create`, and close it. Threads may share it."""

    settings: Settings

    def __init__(self, url: sa.URL, clock: Clock) -> None:
        self.engine = dialects.make_engine(url)
        self.location = str(dialects.file_of(url))
        self._clock = clock

    @classmethod
    def open(cls, location: str, clock: Clock = system_clock) -> Self:
        url = dialects.locate(location)
        if (file := dialects.file_of(url)) and not file.is_file():
            raise NotFoundError(
                f"There is no book at {file}. Check the path, or start one with `duesbook init`."
            )
        book = cls(url, clock)
        with book._closed_on_failure(), book.reading() as connection:
            versions.require_current(connection, book.location)
            book.settings = _load_settings(connection)
        return book

    @classmethod
    def create(cls, location: str, settings: Settings, clock: Clock = system_clock) -> Self:
        settings.check()
        url = dialects.locate(location)
        if (file := dialects.file_of(url)) and not file.parent.is_dir():
            raise DuesbookError(f"There is no folder {file.parent}. Make it, or choose another.")
        book = cls(url, clock)
        book.settings = settings
        with book._closed_on_failure(), book._connection() as connection:
            if sa.inspect(connection).get_table_names():
                raise DuesbookError(
                    f"{book.location} is already in use, and was left as it is. "
                    "Choose another place for the new book."
                )
            dialects.prepare_new(connection)
            dialects.begin_writing(connection)
            versions.upgrade(connection)
            _write_first_rows(connection, settings)
            connection.commit()
        return book

    def now(self) -> datetime:
        return self._clock().astimezone(UTC).replace(microsecond=0)

    def today(self) -> date:
        return self._clock().astimezone(self.settings.zone).date()

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """A view of the book at one moment, whatever is posted meanwhile."""
        with self._connection() as connection:
            dialects.begin_reading(connection)
            yield connection

    def write(self, work: Callable[[sa.Connection], T]) -> T:
        """Do `work` as the only writer, and commit it whole or not at all.

        A database may ask for a transaction to be run again, so `work` changes nothing outside it.
        """
        with self._connection() as connection:
            dialects.begin_writing(connection)
            outcome = work(connection)
            connection.commit()
            return outcome

    def close(self) -> None:
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_failure: object) -> None:
        self.close()

    @contextmanager
    def _connection(self) -> Iterator[sa.Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except sa.exc.IntegrityError:
            raise  # the rules let through what the database refuses: a bug, not an outage
        except sa.exc.DBAPIError as error:
            raise UnavailableError(
                f"The book at {self.location} can't be used ({error.orig}). "
                "Nothing was lost; put that right and try again."
            ) from error

    @contextmanager
    def _closed_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise


def _load_settings(connection: sa.Connection) -> Settings:
    stored = {
        row.SettingName: row.SettingValue for row in connection.execute(schema.settings.select())
    }
    return Settings(
        name=stored["name"],
        currency=stored["currency"],
        locale=stored["locale"],
        time_zone=stored["time_zone"],
        first_month=int(stored["first_month"]),
        proration=Proration(stored["proration"]),
    )


def _write_first_rows(connection: sa.Connection, settings: Settings) -> None:
    connection.execute(schema.head.insert().values(HeadID=1, LastEventID=0, LastHash=GENESIS))
    connection.execute(
        schema.settings.insert(),
        [{"SettingName": name, "SettingValue": str(v)} for name, v in asdict(settings).items()],
    )
    connection.execute(
        schema.payment_methods.insert(),
        [
            {"PaymentMethodID": number, "PaymentMethodName": name, "NameKey": key(name)}
            for number, name in enumerate(FIRST_METHODS, 1)
        ],
    )
