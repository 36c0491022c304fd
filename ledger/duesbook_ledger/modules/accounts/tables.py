"""Vouchers and budgets. The chart itself is the core's, since payments land in its accounts."""

import sqlalchemy as sa

from duesbook_ledger.core.storage import declaring as d
from duesbook_ledger.core.values import limits
from duesbook_ledger.modules.accounts.records import BudgetLine, Voucher
from duesbook_ledger.store.columns import Instant, Money

vouchers = d.table(
    "Vouchers",
    Voucher,
    d.number("VoucherID"),
    d.link("EventID", "Events"),
    d.required("VoucherDate", sa.Date),
    d.required("Amount", Money),
    d.required("CurrencyCode", d.CURRENCY),
    d.required("FromAccount", d.NAME),
    d.required("ToAccount", d.NAME),
    d.optional("FromFund", d.NAME),
    d.optional("ToFund", d.NAME),
    d.link("MemberID", "Members", nullable=True),
    d.optional("Party", d.NAME),
    d.optional("ReferenceNumber", sa.Unicode(limits.REFERENCE_LENGTH)),
    d.optional("ReferenceKey", d.KEY),
    d.optional("CostCentre", d.NAME),
    d.check("Amount", "Amount >= 0"),
    sa.Index("IX_Vouchers_EventID", "EventID"),
    sa.Index("IX_Vouchers_VoucherDate", "VoucherDate"),
    d.index_where_given("IX_Vouchers_MemberID", "MemberID"),
    d.index_where_given("IX_Vouchers_ReferenceKey", "ReferenceKey"),
)

budget_lines = d.table(
    "BudgetLines",
    BudgetLine,
    d.number("BudgetLineID"),
    d.required("BudgetYear", sa.Integer),
    d.required("Account", d.NAME),
    d.required("Amount", Money),
    d.required("ChangedAt", Instant),
    d.required("ChangedBy", d.NAME),
    d.check("Amount", "Amount >= 0"),
)

DECLARED = (d.Tables(posted=(vouchers,), logs=(budget_lines,)),)
