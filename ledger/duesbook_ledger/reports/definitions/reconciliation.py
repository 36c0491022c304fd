"""Reconciliation: what the bank, the ledger and the providers' callbacks each have for a period.

Each bank line is a row, with the payments that it accounts for. Each payment, refund, reversal or
fee that no line of the period accounts for is a row of its own. So Bank adds up to the statements,
Ledger to the members' money in the cash book, and every difference between them has a reason.
Suspense is not in Ledger: it is the lines that are still to be identified.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.bank.clerk import TAB
from duesbook_ledger.bank.wording import all_of
from duesbook_ledger.money import ZERO
from duesbook_ledger.records import BankLine, CreditKind, LineState
from duesbook_ledger.reports.declaration import Report, View
from duesbook_ledger.reports.definitions import cash_book
from duesbook_ledger.reports.definitions.bank_lines import lines_in
from duesbook_ledger.reports.table import CURRENCY, ColumnKind, ReportColumn, ReportRow
from duesbook_ledger.store import schema
from duesbook_ledger.store.job_tables import callbacks
from duesbook_ledger.unattended.callbacks import State

_WHY: dict[str, str] = {
    LineState.DOUBTFUL: "not identified",
    LineState.SET_ASIDE: "set aside",
    LineState.DEBIT: "a debit that is not matched",
    LineState.RETURNED: "reversed in another period",
}


def _rows(view: View) -> Iterator[ReportRow]:
    first = view.since or view.year_start
    lines = {line.id: line for line in lines_in(view, first)}
    line_of, called_back = _links(view, first)
    booked: defaultdict[int, list[Any]] = defaultdict(list)
    rows: list[tuple[Any, ...]] = []
    for money in view.connection.execute(cash_book.movements_since(view, first)):
        if money.Kind == cash_book.SUSPENSE:
            continue
        is_payment = money.Kind == CreditKind.PAYMENT
        provider = money.Amount if money.EventID in called_back else None
        if (number := line_of.get(money.EventID)) in lines:
            booked[number].append((money, provider))
            continue
        why = "on a statement of another period" if number else "not on a statement"
        about = f"{money.Kind}{f' P{money.PaymentID}' if money.PaymentID else ''}, {money.MemberNo}"
        if is_payment:
            about += f", {money.PaymentMethodName}"
        rows.append(
            (
                money.Day,
                None,
                about,
                None,
                money.Amount,
                provider,
                -money.Amount,
                money.CurrencyCode,
                why,
            )
        )
    rows += [_line_row(line, booked[line.id]) for line in lines.values()]
    rows += _waiting_callbacks(view, first)
    return iter(sorted(rows, key=lambda row: row[0]))


def _line_row(line: BankLine, booked: list[Any]) -> tuple[Any, ...]:
    ledger = sum((money.Amount for money, _ in booked), ZERO)
    called_back: list[Decimal] = [amount for _, amount in booked if amount is not None]
    why = (
        _WHY.get(line.state, "paid in another period, or less fees")
        if ledger != line.amount
        else "agrees"
    )
    sums = line.amount, ledger if booked else None, sum(called_back) or None, line.amount - ledger
    return line.day, line.id, all_of(line), *sums, line.currency, why


def _links(view: View, first: date) -> tuple[dict[int, int], set[int]]:
    """The bank line behind each event that has one, and the events that came by callback."""
    events, paid = schema.events.c, schema.payments.c
    in_period = events.EventDate.between(first, view.as_of)
    from_bank = sa.select(events.EventID, events.SourceRow).where(
        in_period, events.SourceSheet == TAB
    )
    linked = (
        sa.select(paid.EventID, schema.bank_links.c.BankLineID)
        .join_from(schema.bank_links, schema.payments)
        .where(paid.PaymentDate.between(first, view.as_of))
    )
    fee = schema.provider_fees.c
    same_money = sa.and_(fee.MemberID == paid.MemberID, fee.ReferenceNumber == paid.ReferenceNumber)
    fees = linked.with_only_columns(fee.EventID, schema.bank_links.c.BankLineID).join(
        schema.provider_fees, same_money
    )
    line_of = {
        row[0]: row[1]
        for query in (from_bank, linked, fees)
        for row in view.connection.execute(query).all()
    }
    by_callback = sa.select(events.EventID).where(in_period, events.SourceSheet.like("% callback"))
    return line_of, set(view.connection.scalars(by_callback))


def _waiting_callbacks(view: View, first: date) -> Iterator[tuple[Any, ...]]:
    unapplied = callbacks.c.Status.in_((State.RECEIVED.value, State.WAITING.value))
    query = sa.select(*callbacks.c["Provider", "ReceivedAt", "Outcome"]).where(unapplied)
    for each in view.connection.execute(query):
        if first <= (day := each.ReceivedAt.astimezone(view.settings.zone).date()) <= view.as_of:
            about = f"{each.Provider} callback. {each.Outcome or ''}".strip()
            yield day, None, about, None, None, None, None, view.settings.currency, "not posted yet"


REPORT = Report(
    "reconciliation",
    "Reconciliation",
    "Bank, ledger and callbacks side by side, with the reason for each difference.",
    (
        ReportColumn("Date", ColumnKind.DATE),
        ReportColumn("Line No", ColumnKind.NUMBER),
        ReportColumn("Details"),
        *(ReportColumn(t, ColumnKind.MONEY) for t in ("Bank", "Ledger", "Callbacks", "Difference")),
        CURRENCY,
        ReportColumn("Result"),
    ),
    _rows,
    whole_book=True,
    takes_since=True,
)
