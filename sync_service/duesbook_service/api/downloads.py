"""A file as an answer, for the API and the console."""

from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import BinaryIO

from flask import Response, send_file

from duesbook_ledger.core.reporting.table import ReportTable
from duesbook_ledger.core.values.errors import NotAllowedError
from duesbook_ledger.core.values.roles import Actor
from duesbook_service.api.signing_in import book
from duesbook_service.writing.annual_pdf import write_annual_pdf
from duesbook_service.writing.annual_sheet import write_annual_workbook
from duesbook_workbooks.writing.formats import to_csv
from duesbook_workbooks.writing.report_sheet import write_report

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
PDF = "application/pdf"
CSV = "text/csv"
TEXT = "text/plain"


def bodies(*media_types: str) -> dict[str, object]:
    """How the OpenAPI description gives such files."""
    binary = {each: {"contentMediaType": each} for each in (XLSX, PDF)}
    return {each: {"schema": {"type": "string", **binary.get(each, {})}} for each in media_types}


def attachment(name: str, media_type: str, write: Callable[[BinaryIO], object]) -> Response:
    out = BytesIO()
    write(out)
    out.seek(0)
    return send_file(out, media_type, as_attachment=True, download_name=name, conditional=False)


def annual_accounts(year: int, form: str, actor: Actor) -> Response:
    if not actor.sees_debits:
        raise NotAllowedError("The annual accounts show money going out. Ask finance for them.")
    if form == "pdf":
        return attachment(f"accounts-{year}.pdf", PDF, partial(write_annual_pdf, book(), year))
    return attachment(f"accounts-{year}.xlsx", XLSX, partial(write_annual_workbook, book(), year))


def report_file(table: ReportTable, stem: str, form: str) -> Response:
    if form == "xlsx":
        return attachment(f"{stem}.xlsx", XLSX, lambda out: write_report(table, out))
    return attachment(f"{stem}.csv", CSV, lambda out: out.write(to_csv(table).encode()))
