"""What some reports can be narrowed to, besides a member. Each is given by the name people use."""

from collections.abc import Callable
from dataclasses import dataclass

import sqlalchemy as sa

from duesbook_ledger.core.module import Declaration, declared
from duesbook_ledger.core.values.errors import NotFoundError
from duesbook_ledger.core.values.text import key


@dataclass(frozen=True, eq=False)
class Filter(Declaration):
    file = "lookups"

    name: str
    label: str


@dataclass(frozen=True, eq=False)
class RecordFilter(Filter):
    """One that names a row of a table."""

    key_column: sa.Column[str]
    listed_in: str  # the name of a report

    def find(self, connection: sa.Connection, typed: str) -> int:
        query = sa.select(self.key_column.table.c[0]).where(self.key_column == key(typed))
        found: int | None = connection.scalar(query)
        if found is None:
            raise NotFoundError(
                f"There is no {self.name} {typed}. Check against the {self.listed_in} report."
            )
        return found


@dataclass(frozen=True, eq=False)
class ChargeFilter(Filter):
    """One that picks some charges, and so the payments that went to them."""

    picks: Callable[[sa.Connection, str], sa.ColumnElement[bool]]  # a test on Charges


ACCOUNT = Filter("account", "Account")
REFERENCE = Filter("reference", "Payment reference")


def filter_names() -> list[str]:
    return [each.name for each in (ACCOUNT, REFERENCE, *declared(Filter))]
