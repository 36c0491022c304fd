"""What each of the treasurer's rows does."""

from duesbook_ledger.core.exactly_once.fingerprints import KeyColumns
from duesbook_ledger.core.journal import accounts
from duesbook_ledger.core.posting.context import Priority
from duesbook_ledger.core.posting.rules import (
    EventRule,
    HasScope,
    NamingRule,
    ReadAs,
    RecordRule,
    Stage,
)
from duesbook_ledger.core.posting.unit_of_work import KeepsInStep
from duesbook_ledger.core.values.rows import CorrectionRow, LineEntryRow
from duesbook_ledger.modules.accounts import charting, openings, reversing, rows, spending
from duesbook_ledger.modules.accounts.accounts import FUND_TRANSFERS
from duesbook_ledger.modules.accounts.cash_book import CashBook
from duesbook_ledger.modules.accounts.claims import Claims
from duesbook_ledger.modules.accounts.journals import Journals
from duesbook_ledger.modules.accounts.scope import Books
from duesbook_ledger.modules.accounts.typed_over import TypedOver

_MONEY = (accounts.BANK, accounts.OTHER_CASH, accounts.ASSET, accounts.LIABILITY, accounts.CLAIMS)

DECLARED = (
    HasScope(Books),
    HasScope(Claims),
    HasScope(Journals),
    HasScope(TypedOver),
    HasScope(CashBook),
    ReadAs(
        rows.CashBookRow,
        (rows.ExpenseRow, rows.IncomeRow, rows.TransferRow),
        lambda row, context: context.scope(CashBook).read(row),
    ),
    KeyColumns(parties=("Payee", "Payer"), distinctive=("From", "To", "Claimed By")),
    RecordRule(rows.AccountRow, Stage.TERMS, charting.post_account),
    RecordRule(rows.FundRow, Stage.TERMS, charting.post_fund),
    RecordRule(rows.BudgetRow, Stage.RECORDS, charting.post_budget),
    RecordRule(
        rows.JournalRow, Stage.RECORDS, lambda row, context: context.scope(Journals).post(row)
    ),
    EventRule(
        row_type=rows.ExpenseRow,
        check=spending.check_categorised,
        fingerprint=spending.categorised_cells,
        apply=spending.spend,
        accounts=(*_MONEY, accounts.EXPENSE),
    ),
    EventRule(
        row_type=rows.IncomeRow,
        check=spending.check_categorised,
        fingerprint=spending.categorised_cells,
        apply=spending.receive,
        accounts=(*_MONEY, accounts.INCOME),
    ),
    EventRule(
        row_type=rows.TransferRow,
        check=spending.check_transfer,
        fingerprint=spending.transfer_cells,
        apply=spending.transfer,
        accounts=(*_MONEY, FUND_TRANSFERS),
        priority=Priority.CONVERTING,
    ),
    EventRule(
        row_type=LineEntryRow,
        check=lambda row, _batch: (row.day, row.amount),
        fingerprint=spending.line_cells,
        apply=spending.enter_line,
        accounts=(*_MONEY, accounts.INCOME, accounts.EXPENSE, accounts.OPENING_BALANCES),
        by_content=False,
    ),
    NamingRule(CorrectionRow, lambda row: not row.member_no, reversing.correct),
    KeepsInStep(openings.keep_in_step),
)
