"""`close` and `reopen`: locking a year, and unlocking it."""

import click

from duesbook_service.cli import options, terminal
from duesbook_service.cli.location import book_command


@book_command
@click.argument("year", type=options.year)
def close(year: int) -> None:
    """Lock every date up to the end of a year."""
    from duesbook_ledger.core.administration.closing import close_year

    with options.open_book() as book:
        terminal.show(close_year(book, year, options.local_admin()).message)


@book_command
@click.argument("year", type=options.year)
@click.option("--reason", required=True, help="Why, for the auditor.")
def reopen(year: int, reason: str) -> None:
    """Unlock a closed year, and any after it."""
    from duesbook_ledger.core.administration.closing import reopen_year

    with options.open_book() as book:
        closing = reopen_year(book, year, options.storable(reason), options.local_admin())
    terminal.show(closing.message)
