"""A lease's settlement as a file. The console offers the same two."""

from datetime import date
from functools import partial
from typing import Any

from apiflask import APIBlueprint
from flask import Response
from werkzeug.utils import secure_filename

from duesbook_ledger.modules.leasing.queries.settlement_papers import settlement_paper
from duesbook_service.api.downloads import PDF, XLSX, attachment, bodies
from duesbook_service.api.requests import SettlementQuery
from duesbook_service.api.signing_in import auth, book
from duesbook_service.writing.settlement_pdf import write_settlement_pdf
from duesbook_service.writing.settlement_sheet import write_settlement_sheet

_FILE: Any = {200: {"description": "The settlement.", "content": bodies(PDF, XLSX)}}

blueprint = APIBlueprint("settlements", __name__, url_prefix="/api/v1", tag="Leases")


@blueprint.get("/settlement")
@blueprint.auth_required(auth)
@blueprint.input(SettlementQuery, location="query", arg_name="query")
@blueprint.doc(responses=_FILE)
def settlement(query: SettlementQuery) -> Response:
    """Print a lease's latest settlement."""
    return settlement_file(query.lease, query.format, query.as_of)


def settlement_file(lease_no: str, form: str, as_of: date | None = None) -> Response:
    paper, book_name = settlement_paper(book(), lease_no, as_of), book().settings.name
    name = secure_filename(f"settlement-{paper.lease_no}.{form}")
    if form == "xlsx":
        return attachment(name, XLSX, partial(write_settlement_sheet, book_name, paper))
    return attachment(name, PDF, partial(write_settlement_pdf, book_name, paper))
