"""`serve`: the service, until it is stopped."""

from contextlib import nullcontext

import click

from duesbook_service.cli import options, terminal
from duesbook_service.cli.location import book_command


@book_command
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8470,
    show_default=True,
    help="0: any free one.",
)
@click.option("--jobs/--no-jobs", default=True, help="Whether to run the scheduler too.")
def serve(host: str, port: int, jobs: bool) -> None:
    """Run the service that workbooks are posted to, and its scheduler."""
    import logging

    from duesbook_ledger.core.administration import access
    from duesbook_service.jobs.scheduler import ticking
    from duesbook_service.server import Server

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    with options.open_book() as book:
        server = Server(book, host, port)
        server.stop_on_signals()
        terminal.show(f"Listening on {server.address}")
        if not server.on_loopback:
            terminal.tell(
                "Other machines can reach this address, and it is not encrypted. Put an HTTPS "
                "proxy in front of it: duesbook's own client sends no token there without one."
            )
        if not access.list_users(book):
            terminal.tell("No one can sign in yet. Use `duesbook user add NAME --role ROLE`.")
        with ticking(book) if jobs else nullcontext():
            server.run()
