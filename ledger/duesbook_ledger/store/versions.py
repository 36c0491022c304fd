"""The version of a book's format, and bringing a database up to it."""

from pathlib import Path

import sqlalchemy as sa

from duesbook_ledger.errors import DuesbookError
from duesbook_ledger.store import guards

CURRENT = "0001"

_version = sa.table("alembic_version", sa.column("version_num"))


def require_current(connection: sa.Connection, location: str) -> None:
    if not sa.inspect(connection).has_table("LedgerHead"):
        raise DuesbookError(f"{location} is not a duesbook book. Check where you are pointing.")
    found = connection.scalar(sa.select(_version.c.version_num))
    if found != CURRENT:
        raise DuesbookError(
            f"{location} is in format {found}, and this duesbook reads format {CURRENT}. "
            "Install the newest duesbook."
        )


def upgrade(connection: sa.Connection) -> None:
    """Run the migrations within the caller's transaction.

    Guards are installed afresh afterwards, because SQLite loses a table's triggers whenever a
    migration rebuilds it.
    """
    from alembic import command, config  # slow to import, and seldom needed

    settings = config.Config(attributes={"connection": connection})
    folder = str(Path(__file__).with_name("migrations"))
    settings.set_main_option("script_location", folder.replace("%", "%%"))
    command.upgrade(settings, "head")
    guards.install(connection)
