"""Commands that check the book against itself: `verify` and `rebuild`."""

import sys

import click

from duesbook_service.cli import options, terminal
from duesbook_service.cli.options import db_option


@click.command()
@db_option
def verify() -> None:
    """Check the hash chain, the rules and the stored balances."""
    from duesbook_ledger import verification

    with options.open_book() as book:
        verdict = verification.verify(book)
    if verdict.faults:
        terminal.show("The book does not verify:", *verdict.faults)
        sys.exit(1)
    terminal.show(f"The book is sound. Events: {verdict.events:,}. Last hash: {verdict.tip}")


@click.command()
@db_option
def rebuild() -> None:
    """Work the stored balances out again from what was posted."""
    from duesbook_ledger import verification

    with options.open_book() as book:
        put_right = verification.rebuild(book, options.local_admin())
    terminal.show(f"Rebuilt. Stored balances put right: {put_right:,}.")
