"""Commands that write to the ledger: `post` and `renew`."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from duesbook_ledger.errors import DuesbookError
from duesbook_service.cli import options, terminal
from duesbook_service.cli.options import PATH, db_option

if TYPE_CHECKING:
    from duesbook_ledger.results import PostResult
    from duesbook_workbooks.cells import Tab

LONG_FILE_BYTES = 2**20
LONG_FILE_ROWS = 5_000

check_option = click.option("--check", is_flag=True, help="Give the same answer; write nothing.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print every row's result.")


@click.command()
@click.argument("file", type=PATH)
@check_option
@click.option("--sheet", metavar="NAME", help="Which sheet a CSV file is, or which tab to post.")
@json_option
@click.option("--receipt", metavar="FILE.xlsx", type=PATH, help="Write each row with its status.")
@click.option("--server", metavar="URL", help="Post through a service, not to a book here.")
@click.option(
    "--token",
    envvar="DUESBOOK_TOKEN",
    help="For --server. DUESBOOK_TOKEN is safer: other users can see a command line.",
)
@db_option
def post(
    file: Path,
    check: bool,
    sheet: str | None,
    as_json: bool,
    receipt: Path | None,
    server: str | None,
    token: str | None,
) -> None:
    """Post a workbook or CSV file.

    Each row posts once, however often it is sent. A bad row is refused and the others still post.
    FILE is never changed.
    """
    from duesbook_service.outputs import output_file
    from duesbook_service.summary import post_summary

    source = options.storable(file.name)
    with ExitStack() as stack:
        out = receipt and stack.enter_context(output_file(receipt, workbook=True, posted=file))
        if server is None:
            tabs, result = _post_here(file, sheet, source, check)
        else:
            tabs, result = _post_through(server, token, file, sheet, source, check)
        # Shown first, so that a full disk under the receipt can't hide what was posted.
        _show(result, post_summary, as_json)
        if out:
            from duesbook_workbooks.writing.receipt import write_receipt

            write_receipt(source, tabs, result, out)
    sys.exit(int(result.needs_attention))


@click.command()
@click.argument("year", type=options.year)
@check_option
@json_option
@db_option
def renew(year: int, check: bool, as_json: bool) -> None:
    """Bill every current member for a year.

    Instalment plans and standing discounts carry forward. Running it twice bills no one twice.
    """
    from duesbook_ledger.posting import post as ledger
    from duesbook_service.summary import renewal_summary

    with options.open_book() as book:
        result = ledger.renew(book, year, options.local_admin(), check=check)
    _show(result, renewal_summary, as_json)
    sys.exit(int(result.needs_attention))


def _post_here(
    file: Path, sheet: str | None, source: str, check: bool
) -> "tuple[list[Tab], PostResult]":
    from duesbook_ledger.posting import post as ledger
    from duesbook_workbooks.reading import read_tabs

    with options.open_book() as book:
        tabs = _read(file, sheet)
        submission = read_tabs(tabs, book.settings, source=source)
        actor = options.local_admin()
        return tabs, ledger.post(book, submission, actor, check=check, progress=_progress())


def _post_through(
    server: str, token: str | None, file: Path, sheet: str | None, source: str, check: bool
) -> "tuple[list[Tab], PostResult]":
    from duesbook_addin.client import Client

    if not token:
        raise DuesbookError(
            "--server needs a token. Put yours in DUESBOOK_TOKEN; an admin gets you one with "
            "`duesbook user add`."
        )
    client = Client(server, token)
    tabs = _read(file, sheet)
    if sum(len(tab.rows) for tab in tabs) >= LONG_FILE_ROWS:
        terminal.tell(f"Sending the rows to {client.address} and waiting for its answer...")
    return tabs, client.post(tabs, source=source, check=check)


def _read(file: Path, sheet: str | None) -> "list[Tab]":
    from duesbook_workbooks.files import read_file

    if file.is_file() and file.stat().st_size >= LONG_FILE_BYTES:
        terminal.tell(f"Reading {file.name}...")
    return read_file(file, sheet=sheet)


def _progress() -> Callable[[int, int], None]:
    """Says how far a long post has got, a line for each tenth."""
    tenths_told = 0

    def tell(done: int, total: int) -> None:
        nonlocal tenths_told
        if total >= LONG_FILE_ROWS and (tenths := done * 10 // total) > tenths_told:
            tenths_told = tenths
            terminal.tell(f"Working: {done:,} of {total:,} rows")

    return tell


def _show(
    result: "PostResult", summary: "Callable[[PostResult], list[str]]", as_json: bool
) -> None:
    from duesbook_addin.result_json import result_to_json

    if as_json:
        terminal.show_json(result_to_json(result))
    else:
        terminal.show(*summary(result))
