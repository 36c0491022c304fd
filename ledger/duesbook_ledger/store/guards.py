"""Triggers by which the database itself refuses changes to what is posted."""

from collections.abc import Iterator

import sqlalchemy as sa

from duesbook_ledger.store import schema


def install(connection: sa.Connection) -> None:
    """Put every guard in place, replacing any older version of it."""
    for name, definition in _triggers():
        connection.exec_driver_sql(f"DROP TRIGGER IF EXISTS {name}")
        connection.exec_driver_sql(f"CREATE TRIGGER {name} {definition}")


def _triggers() -> Iterator[tuple[str, str]]:
    for table in schema.APPEND_ONLY:
        for action in ("Update", "Delete"):
            message = f"Rows of {table.name} are never changed or deleted. Post a correction."
            yield (
                f"TR_{table.name}_No{action}",
                f"BEFORE {action.upper()} ON {table.name} "
                f"BEGIN SELECT RAISE(ABORT, '{message}'); END",
            )
