"""The to-do list, on which a waiting callback can be decided."""

import sqlalchemy as sa
from flask import Blueprint, render_template, request

from duesbook_ledger import limits
from duesbook_ledger.bank.importing import sees_debits
from duesbook_ledger.errors import DuesbookError
from duesbook_ledger.reports.catalogue import run_report
from duesbook_ledger.roles import Role
from duesbook_ledger.store.job_tables import callbacks as stored_callbacks
from duesbook_ledger.unattended import callbacks
from duesbook_ledger.unattended.callbacks import State
from duesbook_service.api.signing_in import book
from duesbook_service.console.paging import page_of
from duesbook_service.console.sessions import actor
from duesbook_service.console.typed import typed
from duesbook_service.jobs import applying_callbacks

blueprint = Blueprint("to_do", __name__)


@blueprint.get("/to-do")
def show(done: str | None = None, problem: str | None = None) -> str:
    items = run_report(book(), "to-do", sees_debits=sees_debits(actor())).rows
    query = sa.select(*stored_callbacks.c["Provider", "TransactionNo", "CallbackID"])
    with book().reading() as connection:
        waiting = connection.execute(query.where(stored_callbacks.c.Status == State.WAITING.value))
        numbers = {f"{provider} {transaction}": no for provider, transaction, no in waiting}
    return render_template(
        "to_do.html", page=page_of(items), callbacks=numbers, done=done, problem=problem
    )


@blueprint.post("/to-do")
def decide() -> str:
    actor().require(Role.FINANCE, "deciding a callback")
    number = request.form.get("callback", 0, type=int)
    if not 0 < number <= limits.MAX_NUMBER:
        raise DuesbookError("The form names no callback. Open the to-do list and try again.")
    stored = applying_callbacks.find(book(), number)
    if "reason" in request.form:
        if not (reason := typed("reason")):
            return show(problem="Say why it is dismissed, such as where it was entered instead.")
        state, outcome = State.DISMISSED, f"{actor().name}: {reason}"
        callbacks.record(book(), number, state, outcome)
    else:
        state, outcome = applying_callbacks.apply(
            book(), stored, actor(), member_no=typed("member"), confirm="confirm" in request.form
        )
    words = f"{state.capitalize()}. {outcome}"
    return show(problem=words) if state is State.WAITING else show(done=words)
