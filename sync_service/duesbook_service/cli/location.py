"""Which book a command works on: `--db`, before or after the command's name."""

import os
from collections.abc import Callable
from typing import Any

import click

DEFAULT_BOOK = "duesbook.db"
_LOCATION = "duesbook.location"


def _remember_location(ctx: click.Context, _option: click.Parameter, given: str | None) -> None:
    if given is None:
        return
    if not given.strip():
        raise click.BadParameter("it is empty. Give the path of the book.")
    ctx.meta[_LOCATION] = given  # a command shares `meta` with its groups


db_option = click.option(
    "--db",
    metavar="BOOK",
    expose_value=False,
    callback=_remember_location,
    help=f"The book: a file or a database URL.  [default: DUESBOOK_DB, or {DEFAULT_BOOK}]",
)


class BookCommand(click.Command):
    """One that takes `--db`, after its own options."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        db_option(self)


def book_command(run: Callable[..., None]) -> BookCommand:
    return click.command(cls=BookCommand)(run)


def book_location() -> str:
    given: str | None = click.get_current_context().meta.get(_LOCATION)
    return given or os.environ.get("DUESBOOK_DB") or DEFAULT_BOOK
