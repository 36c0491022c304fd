"""A book: one organisation's database, with its settings and the clock that it goes by."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict
from datetime import UTC, date, datetime
from typing import Self, TypeVar

import sqlalchemy as sa

from duesbook_ledger.core.journal.hashing import GENESIS
from duesbook_ledger.core.storage import building, identity, schema, sealing, versions
from duesbook_ledger.core.storage.database import Database
from duesbook_ledger.core.storage.loading import stored_settings
from duesbook_ledger.core.values.errors import DuesbookError
from duesbook_ledger.core.values.settings import Proration, RentDue, Settings
from duesbook_ledger.core.values.text import key

T = TypeVar("T")
Clock = Callable[[], datetime]

FIRST_METHODS = ("Cash", "Cheque", "Card", "Bank Transfer", "Standing Order", "Direct Debit")


def system_clock() -> datetime:
    return datetime.now(UTC)


class Book(Database):
    """Get one from `open` or `create`, and close it."""

    settings: Settings
    _clock: Clock

    @classmethod
    def open(cls, location: str, clock: Clock = system_clock) -> Self:
        with ExitStack() as on_failure:
            book = cls(location)
            on_failure.callback(book.close)
            with book.connection() as connection:
                if building.format_of(book, connection) != versions.CURRENT:
                    raise DuesbookError(
                        f"{book.location} is in an older format. Run `duesbook upgrade`."
                    )
                book.settings, book._clock = _load_settings(connection, book.location), clock
            on_failure.pop_all()
        return book

    @classmethod
    def create(cls, location: str, settings: Settings, clock: Clock = system_clock) -> Self:
        settings.check()
        with Database(location, new=True) as database, building.new_book(database) as connection:
            _write_first_rows(connection, settings)
            identity.establish(connection)
            sealing.seal_as_found(connection)
        return cls.open(location, clock)

    def write(self, work: Callable[[sa.Connection], T]) -> T:
        def in_this_format(connection: sa.Connection) -> T:
            # A newer release may have upgraded the book since this process opened it.
            versions.stored_format(connection, self.location)
            with sealing.sealing(connection):
                return work(connection)

        return super().write(in_this_format)

    def now(self) -> datetime:
        return self._clock().astimezone(UTC).replace(microsecond=0)

    def today(self) -> date:
        return self._clock().astimezone(self.settings.zone).date()


def _load_settings(connection: sa.Connection, location: str) -> Settings:
    stored = stored_settings(connection)
    if not stored:
        raise DuesbookError(f"{location} has its tables, but no book yet. Run `duesbook init`.")
    return Settings(
        name=stored["name"],
        currency=stored["currency"],
        locale=stored["locale"],
        time_zone=stored["time_zone"],
        first_month=int(stored["first_month"]),
        proration=Proration(stored["proration"]),
        rent_due=RentDue(stored["rent_due"]),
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
