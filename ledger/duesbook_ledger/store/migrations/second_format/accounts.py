"""A chart of accounts and funds, money that is no member's, and the bank lines that show it."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from duesbook_ledger.store.columns import Instant, Key, Money
from duesbook_ledger.store.migrations.second_format.steps import (
    create,
    optional,
    required,
    where_given,
)

_CODE, _NAME, _LONG = sa.Unicode(50), sa.Unicode(200), sa.Unicode(500)
_CURRENCY, _HASH = sa.Unicode(3), sa.Unicode(64)

_ADDED: dict[str, dict[str, Any]] = {
    "Entries": {"FromFund": _NAME, "ToFund": _NAME},
    "Payments": {"PaidInto": _NAME},
    "CreditAdjustments": {"PaidFrom": _NAME, "Fund": _NAME},
    "ProviderFees": {"PaidFrom": _NAME},
    "BankLines": {"BookAccount": _NAME, "IsProvisional": sa.Boolean(), "IsPayout": sa.Boolean()},
    "BankStatements": {"BookAccount": _NAME},
    "SuspenseMoves": {"Account": _NAME, "IsDebit": sa.Boolean()},
}


def upgrade() -> None:
    for table, columns in _ADDED.items():
        for name, kind in columns.items():
            op.add_column(table, sa.Column(name, kind, nullable=True))
    where_given("IX_Events_ReversesEventID", "Events", "ReversesEventID")
    # A batch's sum, or its items, is counted on another line. The first format said so in a note.
    op.execute(
        "UPDATE BankLines SET RepeatsLineID = BankLineID\n"
        "WHERE LineState = 'set aside'\n"
        "AND SUBSTRING(Note, 1, 18) IN ('It is part of line', 'It is the sum of a')"
    )
    _chart()
    _vouchers()
    _bank_lines()


def _chart() -> None:
    create(
        "AccountVersions",
        required("StoredAs", _NAME),
        required("AccountName", _NAME),
        *(optional(name, _CODE) for name in ("AccountType", "Code", "AccountNumber")),
        optional("CurrencyCode", _CURRENCY),
        optional("Methods", _LONG),
        optional("OpeningDate", sa.Date()),
        optional("OpeningBalance", Money()),
        optional("Uncleared", _LONG),
        required("IsRetired", sa.Boolean()),
        required("ChangedAt", Instant()),
        required("ChangedBy", _NAME),
    )
    create(
        "BudgetLines",
        required("BudgetYear", sa.Integer()),
        required("Account", _NAME),
        required("Amount", Money()),
        required("ChangedAt", Instant()),
        required("ChangedBy", _NAME),
        checks={"Amount": "Amount >= 0"},
    )


def _vouchers() -> None:
    create(
        "Vouchers",
        required("EventID", sa.Integer()),
        required("VoucherDate", sa.Date()),
        required("Amount", Money()),
        required("CurrencyCode", _CURRENCY),
        *(required(name, _NAME) for name in ("FromAccount", "ToAccount")),
        *(optional(name, _NAME) for name in ("FromFund", "ToFund")),
        optional("MemberID", sa.Integer()),
        optional("Party", _NAME),
        optional("ReferenceNumber", sa.Unicode(100)),
        optional("ReferenceKey", Key(100)),
        links={"EventID": "Events.EventID", "MemberID": "Members.MemberID"},
        checks={"Amount": "Amount >= 0"},
        indexed=("EventID", "VoucherDate"),
    )
    for column in ("MemberID", "ReferenceKey"):
        where_given(f"IX_Vouchers_{column}", "Vouchers", column)


def _bank_lines() -> None:
    line = {"BankLineID": "BankLines.BankLineID"}
    create(
        "Clearings",
        *(required(name, sa.Integer()) for name in ("BankLineID", "ClearedEventID")),
        required("Kind", _CODE),
        required("Amount", Money()),
        required("OtherAccount", _NAME),
        required("MadeAt", Instant()),
        optional("UndoesClearingID", sa.Integer()),
        links={
            **line,
            "ClearedEventID": "Events.EventID",
            "UndoesClearingID": "Clearings.ClearingID",
        },
        indexed=("BankLineID", "ClearedEventID"),
    )
    where_given("UQ_Clearings_UndoesClearingID", "Clearings", "UndoesClearingID", unique=True)
    create(
        "CategoryLessons",
        required("BankLineID", sa.Integer()),
        required("WordingKey", _HASH),
        optional("PayerKey", _HASH),
        required("Amount", Money()),
        *(optional(name, _NAME) for name in ("Account", "Fund")),
        required("Insisted", sa.Boolean()),
        optional("Phrase", _NAME),
        links=line,
    )
    amounts = "StatementBalance", "UnclearedIn", "UnclearedOut", "BookBalance", "Undecided"
    create(
        "ClosingReconciliations",
        required("PeriodCloseID", sa.Integer()),
        required("Account", _NAME),
        required("CurrencyCode", _CURRENCY),
        required("StatementDate", sa.Date()),
        *(required(name, Money()) for name in amounts),
        links={"PeriodCloseID": "PeriodCloses.PeriodCloseID"},
    )
