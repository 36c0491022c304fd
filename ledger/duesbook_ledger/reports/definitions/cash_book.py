"""The cash book: money in and out in the year so far, with the balance after each line."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

import sqlalchemy as sa

from duesbook_ledger.records import AdjustmentKind, CreditKind
from duesbook_ledger.reports import movements
from duesbook_ledger.reports.declaration import Report, View
from duesbook_ledger.reports.table import (
    CURRENCY,
    MEMBER_NO,
    NAME,
    ColumnKind,
    ReportColumn,
    ReportRow,
)
from duesbook_ledger.store.schema import (
    credits,
    payment_methods,
    payments,
    provider_fees,
    suspense_moves,
)

_KINDS = (CreditKind.PAYMENT.value, AdjustmentKind.REFUND.value, AdjustmentKind.REVERSAL.value)
PROVIDER_FEE = "provider fee"
SUSPENSE = "suspense"
BROUGHT_FORWARD = "brought forward"


def _through_bank(view: View) -> sa.Subquery:
    money, fee = movements.in_hand(view), provider_fees.c
    members_money = (
        sa.select(
            *money.c["MemberID", "CurrencyCode", "EventID", "Day", "Kind", "Amount"],
            *payments.c["PaymentID", "PaymentMethodID", "ReferenceNumber"],
        )
        .join_from(money, credits, credits.c.CreditID == money.c.Number)
        .outerjoin(payments, payments.c.PaymentID == credits.c.PaymentID)
        .where(money.c.Kind.in_(_KINDS))
    )
    fees = sa.select(
        *fee["MemberID", "CurrencyCode", "EventID", "FeeDate"],
        sa.literal_column(f"'{PROVIDER_FEE}'").label("Kind"),
        (-fee.Amount).label("Amount"),
        sa.null().label("PaymentID"),
        sa.null().label("PaymentMethodID"),
        fee.ReferenceNumber,
    ).where(fee.FeeDate <= view.as_of, view.covers(fee.MemberID))
    if view.member_ids is not None:  # suspense is nobody's
        return sa.union_all(members_money, fees).subquery()
    move = suspense_moves.c
    unidentified = sa.select(
        sa.null().label("MemberID"),
        *move["CurrencyCode", "EventID", "MoveDate"],
        sa.literal_column(f"'{SUSPENSE}'").label("Kind"),
        move.Amount,
        *(sa.null().label(name) for name in ("PaymentID", "PaymentMethodID", "ReferenceNumber")),
    ).where(move.MoveDate <= view.as_of)
    return sa.union_all(members_money, fees, unidentified).subquery()


def movements_since(view: View, first_day: date, *only_kinds: str) -> sa.Executable:
    money, who = _through_bank(view), view.people()
    return (
        sa.select(
            *money.c["Day", "Kind", "Amount", "CurrencyCode", "EventID"],
            money.c.PaymentID,
            *who.c["MemberNo", "MemberName"],
            payment_methods.c.PaymentMethodName,
            money.c.ReferenceNumber,
        )
        .join_from(money, who, who.c.MemberID == money.c.MemberID, isouter=not view.member_ids)
        .outerjoin(payment_methods, payment_methods.c.PaymentMethodID == money.c.PaymentMethodID)
        .where(money.c.Day >= first_day, money.c.Kind.in_(only_kinds) if only_kinds else sa.true())
        .order_by(money.c.Day, money.c.EventID, money.c.PaymentID)
    )


def _rows(view: View) -> Iterator[ReportRow]:
    money = _through_bank(view)
    earlier = (
        sa.select(money.c.CurrencyCode, sa.func.sum(money.c.Amount))
        .where(money.c.Day < view.year_start)
        .group_by(money.c.CurrencyCode)
        .order_by(money.c.CurrencyCode)
    )
    balances: defaultdict[str, Decimal] = defaultdict(Decimal)
    for currency, balance in view.connection.execute(earlier).all():
        balances[currency] = balance
        yield (view.year_start, BROUGHT_FORWARD, *[None] * 7, balance, currency, None)

    query = movements_since(view, view.year_start)
    for day, kind, amount, currency, event_id, *about in view.connection.execute(query):
        balances[currency] += amount
        undone = amount > 0 and kind not in (CreditKind.PAYMENT, SUSPENSE)
        sides = (amount, None) if amount > 0 else (None, -amount)
        yield (
            day,
            kind + " undone" * undone,
            *about,
            *sides,
            balances[currency],
            currency,
            event_id,
        )


REPORT = Report(
    "cash-book",
    "Cash Book",
    "Money in and out in the year so far, with a running balance.",
    (
        ReportColumn("Date", ColumnKind.DATE),
        ReportColumn("Kind"),
        ReportColumn("Payment No", ColumnKind.NUMBER),
        MEMBER_NO,
        NAME,
        ReportColumn("Method"),
        ReportColumn("Reference"),
        ReportColumn("In", ColumnKind.MONEY),
        ReportColumn("Out", ColumnKind.MONEY),
        ReportColumn("Balance", ColumnKind.UNTOTALLED_MONEY),
        CURRENCY,
        ReportColumn("Event No", ColumnKind.NUMBER),
    ),
    _rows,
)
