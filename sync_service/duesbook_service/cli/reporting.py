"""Commands that read the ledger: `report` and `year-end`."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from duesbook_ledger.errors import DuesbookError
from duesbook_service.cli import options, terminal
from duesbook_service.cli.options import PATH, db_option

if TYPE_CHECKING:
    from duesbook_ledger.reports.table import ReportTable

FORMATS = ("table", "csv", "json", "xlsx")


class _ListsReports(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from duesbook_ledger.reports.catalogue import REPORTS

        with formatter.section("Reports"):
            formatter.write_dl([(report.name, report.help) for report in REPORTS.values()])


@click.command(cls=_ListsReports, no_args_is_help=True)
@click.argument("name")
@click.option("--as-of", metavar="DATE", type=options.day, help="Like 2025-12-31. Default: today.")
@click.option("--member", metavar="NO", help="Only this member.")
@click.option(
    "--format",
    "form",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="Default: what the file's name ends in, or table.",
)
@click.option("-o", "--output", metavar="FILE", type=PATH, help="Write to a file.")
@db_option
def report(
    name: str, as_of: date | None, member: str | None, form: str | None, output: Path | None
) -> None:
    """Show a report, as of any date."""
    from duesbook_ledger.reports.catalogue import run_report
    from duesbook_service.outputs import output_file

    def run() -> "ReportTable":
        with options.open_book() as book:
            member_no = member and options.storable(member)
            return run_report(book, name, as_of=as_of, member_no=member_no)

    if output is None:
        if form == "xlsx":
            raise DuesbookError("A workbook needs a file to go in. Add -o FILE.xlsx.")
        terminal.show_document(_as_text(run(), form))
        return

    form = form or output.suffix.lower().removeprefix(".")
    with output_file(output, workbook=form == "xlsx") as file:
        if form == "xlsx":
            from duesbook_workbooks.writing.report_sheet import write_report

            write_report(run(), file)
        else:
            file.write(_as_text(run(), form).encode())
    terminal.tell(f"Wrote {output}.")


def _as_text(table: "ReportTable", form: str | None) -> str:
    from duesbook_workbooks.writing import formats

    if form == "csv":
        return formats.to_csv(table)
    if form == "json":
        return terminal.json_text(formats.to_json_rows(table))
    return formats.to_terminal(table).rstrip("\n") + "\n"


@click.command()
@click.argument("year", type=options.year)
@click.option("-o", "--output", metavar="FILE.xlsx", type=PATH, required=True, help="The workbook.")
@db_option
def year_end(year: int, output: Path) -> None:
    """Make the auditor's workbook for a year."""
    from duesbook_service.outputs import output_file
    from duesbook_workbooks.writing.year_end import write_year_end

    with output_file(output, workbook=True) as file, options.open_book() as book:
        write_year_end(book, year, file)
    terminal.tell(f"Wrote {output}.")
