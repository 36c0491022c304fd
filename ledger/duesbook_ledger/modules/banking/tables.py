"""Statements, what their debits show, and what people have decided about their lines."""

import sqlalchemy as sa

from duesbook_ledger.core.storage.declaring import (
    CODE,
    CURRENCY,
    HASH,
    NAME,
    REASON,
    SOURCE,
    Tables,
    check,
    link,
    number,
    optional,
    required,
    table,
)
from duesbook_ledger.core.values import limits
from duesbook_ledger.modules.banking import records
from duesbook_ledger.store.columns import Instant, Money

bank_statements = table(
    "BankStatements",
    records.BankStatement,
    number("BankStatementID"),
    optional("Account", CODE),
    required("CurrencyCode", CURRENCY),
    required("FirstDate", sa.Date),
    required("LastDate", sa.Date),
    optional("OpeningBalance", Money),
    optional("ClosingBalance", Money),
    optional("SourceFile", SOURCE),
    required("ImportedAt", Instant),
    optional("BookAccount", NAME),
    optional("Provider", CODE),
    may=("UPDATE",),
)

bank_withdrawals = table(
    "BankWithdrawals",
    records.BankWithdrawal,
    number("BankWithdrawalID"),
    optional("Account", CODE),
    required("BanksOwnID", sa.Unicode(limits.REFERENCE_LENGTH)),
)

bank_returns = table(
    "BankReturns",
    records.BankReturn,
    number("BankReturnID"),
    link("BankLineID", "BankLines"),
    link("CorrectionID", "Corrections"),
    sa.UniqueConstraint("CorrectionID", name="UQ_BankReturns_CorrectionID"),
    sa.Index("IX_BankReturns_BankLineID", "BankLineID"),
    may=("DELETE",),
)

bank_decisions = table(
    "BankDecisions",
    records.BankDecision,
    number("BankDecisionID"),
    link("BankLineID", "BankLines", nullable=True),
    required("Kind", CODE),
    required("What", REASON),
    optional("Reason", REASON),
    required("DecidedAt", Instant),
    required("DecidedBy", NAME),
    optional("SourceFile", SOURCE),
    sa.Index("IX_BankDecisions_BankLineID", "BankLineID"),
)

payer_rules = table(
    "PayerRules",
    records.PayerRule,
    number("PayerRuleID"),
    required("PayerKey", HASH),
    required("HabitKey", HASH),
    required("Shares", sa.Unicode()),
    optional("BankLineID", sa.Integer),
    optional("LineDate", sa.Date),
    optional("AfterEventID", sa.Integer),
    optional("Insisted", sa.Boolean),
    optional("ForgottenAt", Instant),
    may=("UPDATE",),
)

set_aside_rules = table(
    "SetAsideRules",
    records.SetAsideRule,
    number("SetAsideRuleID"),
    required("Phrase", NAME),
    optional("BankLineID", sa.Integer),
    may=("DELETE",),
)

suspense_moves = table(
    "SuspenseMoves",
    records.SuspenseMove,
    number("SuspenseMoveID"),
    link("EventID", "Events"),
    link("BankLineID", "BankLines"),
    required("MoveDate", sa.Date),
    required("Amount", Money),
    required("CurrencyCode", CURRENCY),
    optional("Account", NAME),
    optional("IsDebit", sa.Boolean),
    check("Amount", "Amount <> 0"),
    sa.Index("IX_SuspenseMoves_BankLineID", "BankLineID"),
)

bank_batches = table(
    "BankBatches",  # whose items have been imported as bank lines
    None,
    number("BankBatchID"),
    required("Layout", CODE),
    optional("Account", CODE),
    optional("BankID", sa.Unicode(limits.REFERENCE_LENGTH)),
    required("BatchDate", sa.Date),
    required("Amount", Money),
    required("CurrencyCode", CURRENCY),
    optional("SumLineID", sa.Integer),  # the bank line, from another file, that is its bare sum
    sa.Index("IX_BankBatches_BatchDate", "BatchDate"),
    may=("UPDATE",),
)

category_lessons = table(
    "CategoryLessons",
    records.CategoryLesson,
    number("CategoryLessonID"),
    link("BankLineID", "BankLines"),
    required("WordingKey", HASH),
    optional("PayerKey", HASH),
    required("Amount", Money),
    optional("Account", NAME),
    optional("Fund", NAME),
    required("Insisted", sa.Boolean),
    optional("Phrase", NAME),
    optional("CostCentre", NAME),
    may=("DELETE",),
)

closing_reconciliations = table(
    "ClosingReconciliations",
    records.ClosingReconciliation,
    number("ClosingReconciliationID"),
    link("PeriodCloseID", "PeriodCloses"),
    required("Account", NAME),
    required("CurrencyCode", CURRENCY),
    required("StatementDate", sa.Date),
    required("StatementBalance", Money),
    required("UnclearedIn", Money),
    required("UnclearedOut", Money),
    required("BookBalance", Money),
    required("Undecided", Money),
)

DECLARED = (
    Tables(
        posted=(suspense_moves,),
        logs=(bank_decisions, closing_reconciliations),
        plain=(
            bank_statements,
            bank_withdrawals,
            bank_returns,
            bank_batches,
            payer_rules,
            set_aside_rules,
            category_lessons,
        ),
    ),
)
