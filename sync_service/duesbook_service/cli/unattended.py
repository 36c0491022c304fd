"""Commands for what runs by itself: `run-jobs` and `option`."""

import sys
from datetime import date

import click

from duesbook_ledger.errors import DuesbookError
from duesbook_service.cli import options, terminal
from duesbook_service.cli.options import db_option


@click.command("run-jobs")
@click.option("--as-of", type=options.day, metavar="DATE", help="Run as if it were this past day.")
@db_option
def run_jobs(as_of: date | None) -> None:
    """Run what is due, once. For cron or Task Scheduler; `serve` does this by itself."""
    from duesbook_ledger.unattended.runs import RunStatus
    from duesbook_service.jobs.scheduler import run_due

    statuses = []
    with options.open_book() as book:
        for ran in run_due(book, as_of, retry_now=True):
            terminal.show(f"{ran.job} {ran.status}: {ran.outcome}")
            statuses.append(ran.status)
    if not statuses:
        terminal.show("Nothing was due.")
    sys.exit(int(RunStatus.FAILED in statuses))


@click.command()
@click.argument("name", required=False)
@click.argument("value", required=False)
@click.option("--unset", is_flag=True, help="Put it back to its default.")
@db_option
def option(name: str | None, value: str | None, unset: bool) -> None:
    """List the options for unattended work, show one, or set it."""
    from duesbook_ledger.unattended.options import load_options, set_option
    from duesbook_service.jobs.catalogue import OPTIONS

    if (name or unset) and name not in OPTIONS:
        raise DuesbookError(f"There is no option {name or ''}. `duesbook option` lists them.")
    if unset and value is not None:
        raise DuesbookError("Give a value or --unset, not both.")
    with options.open_book() as book:
        if name and (unset or value is not None):
            text = None if value is None else options.storable(value)
            set_option(book, OPTIONS[name], text, options.local_admin())
        current = load_options(book)
    for each in [OPTIONS[name]] if name else OPTIONS.values():
        first, *more = (current.text(each) or "(not set)").splitlines()
        terminal.show(f"{each.name} = {first}", *more, f"    {each.help}")
