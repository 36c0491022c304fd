"""The doubtful bank lines, each with its suggestions and a form for anything else."""

from decimal import Decimal, InvalidOperation

import sqlalchemy as sa
from flask import Blueprint, abort, render_template, request

from duesbook_ledger.bank.importing import sees_debits
from duesbook_ledger.bank.suggestions import doubtful_lines
from duesbook_ledger.records import LineState
from duesbook_ledger.reports.declaration import View
from duesbook_ledger.results import RowResult
from duesbook_ledger.rows import BankDecisionRow
from duesbook_ledger.store.schema import bank_lines
from duesbook_service.api.signing_in import book
from duesbook_service.console.paging import page_of
from duesbook_service.console.sessions import actor
from duesbook_service.console.typed import post_form

_COLUMNS = (
    *("Line", "Date", "Member No", "Link To", "Reverse"),
    *("Set Aside", "Always", "Remember", "Confirm"),
)

blueprint = Blueprint("bank", __name__)


def count_doubtful() -> int:
    """How many lines this page has for whoever is signed in."""
    query = sa.select(sa.func.count()).where(
        bank_lines.c.LineState == LineState.DOUBTFUL.value,
        sa.true() if sees_debits(actor()) else bank_lines.c.Amount > 0,
    )
    with book().reading() as connection:
        return connection.execute(query).scalar_one()


@blueprint.get("/bank")
def show(result: RowResult | None = None) -> str:
    with book().reading() as connection:
        view = View(connection, book().settings, book().today(), sees_debits=sees_debits(actor()))
        lines = doubtful_lines(view)
    return render_template("bank.html", page=page_of(lines), result=result)


@blueprint.post("/bank")
def decide() -> str:
    actor().require(BankDecisionRow.role, "deciding bank lines")
    try:  # the page wrote this, so it is not read in the book's locale
        amount = Decimal(request.form["Amount"])
    except InvalidOperation:
        abort(400)
    if not amount.is_finite():
        abort(400)
    return show(post_form(BankDecisionRow.sheet, _COLUMNS, {"Amount": amount}))
