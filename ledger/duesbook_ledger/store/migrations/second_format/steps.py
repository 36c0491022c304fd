"""The words in which this format's steps are written. They are frozen with it."""

from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa
from alembic import op


def required(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def optional(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=True)


def create(
    table: str,
    *columns: sa.Column[Any],
    links: Mapping[str, str] | None = None,
    checks: Mapping[str, str] | None = None,
    indexed: Sequence[str] = (),
) -> None:
    """Its first column is its number, named after it. `links` gives each column's target."""
    number = f"{table.removesuffix('s')}ID"
    op.create_table(
        table,
        sa.Column(number, sa.Integer(), autoincrement=False, nullable=False),
        *columns,
        *(sa.CheckConstraint(test, f"CK_{table}_{name}") for name, test in (checks or {}).items()),
        *(
            sa.ForeignKeyConstraint([column], [target], f"FK_{table}_{column}")
            for column, target in (links or {}).items()
        ),
        sa.PrimaryKeyConstraint(number, name=f"PK_{table}"),
    )
    for column in indexed:
        op.create_index(f"IX_{table}_{column}", table, [column])


def where_given(name: str, table: str, *columns: str, unique: bool = False) -> None:
    given = sa.text(f"{columns[0]} IS NOT NULL")
    op.create_index(name, table, columns, unique=unique, sqlite_where=given, mssql_where=given)
