"""The `duesbook` command. Each module here holds one group of commands.

A command imports what it needs when it runs, so that `--help` answers at once.
"""

import gc
import sys
from typing import Any

import click

from duesbook_ledger.errors import DuesbookError
from duesbook_service.cli import (
    addin,
    administering,
    banking,
    checking,
    closing,
    posting,
    reporting,
    serving,
    starting,
    terminal,
    unattended,
    users,
)
from duesbook_service.cli.options import db_option

UNUSABLE = 2
INTERRUPTED = 130


class _Duesbook(click.Group):
    """Turns whatever stops a command into one message and an exit status."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except DuesbookError as error:
            terminal.tell(str(error))
            sys.exit(UNUSABLE)
        except OSError as error:
            terminal.tell(f"{error.filename or 'A file'} can't be used: {error.strerror or error}.")
            sys.exit(UNUSABLE)
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)


@click.group(
    cls=_Duesbook,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    commands=[
        starting.demo,
        starting.init,
        starting.template,
        posting.post,
        posting.renew,
        posting.headers,
        banking.bank,
        banking.bank_sheet,
        reporting.report,
        reporting.receipts,
        reporting.settlement,
        reporting.year_end,
        reporting.export,
        closing.close,
        closing.reopen,
        checking.verify,
        checking.rebuild,
        serving.serve,
        unattended.run_jobs,
        unattended.option,
        unattended.reminders,
        unattended.callback,
        users.user,
        addin.addin,
        administering.doctor,
        administering.backup,
        administering.restore,
        administering.copy,
        administering.upgrade,
        administering.schema,
        administering.erase,
    ],
)
@click.version_option(package_name="duesbook")
@db_option
def duesbook() -> None:
    """A real ledger behind a club's Excel workbooks. Try `duesbook demo`.

    Exit status: 0 all is well; 1 a row was held or refused, or a check failed; 2 the call or the
    file could not be used.
    """


def main() -> None:
    terminal.use_utf8()
    gc.set_threshold(100_000)  # a long post keeps most of what it makes, so sweeping often is waste
    # Left to itself, click expands wildcards and %NAMES% inside every argument on Windows.
    duesbook.main(prog_name="duesbook", windows_expand_args=False)
