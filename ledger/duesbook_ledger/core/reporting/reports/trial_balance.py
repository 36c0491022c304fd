"""The trial balance. Income and expenses are those of the year so far.

It comes from the journal, except that the members' account is shown as its two sides: what they
owe, and the credit that they hold.
"""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

import sqlalchemy as sa

from duesbook_ledger.core.journal import accounts
from duesbook_ledger.core.journal.chart import LedgerAccount, ledger_account
from duesbook_ledger.core.reporting import ledger_accounts, movements
from duesbook_ledger.core.reporting.declaration import Report, View
from duesbook_ledger.core.reporting.ledger_accounts import IS_MONEY
from duesbook_ledger.core.reporting.table import ReportRow, report_columns
from duesbook_ledger.core.storage.schema import entries
from duesbook_ledger.core.values.money import ZERO


def _rows(view: View) -> Iterator[ReportRow]:
    debits: defaultdict[tuple[str, LedgerAccount], Decimal] = defaultdict(Decimal)
    entry = entries.c
    same = entry["ResourceCode", "FromAccount", "ToAccount"]
    earlier = sa.case((entry.EntryDate < view.year_start, entry.Quantity))
    query: sa.Executable = (
        sa.select(*same, sa.func.sum(earlier), sa.func.sum(entry.Quantity))
        .where(IS_MONEY, entry.EntryDate <= view.as_of)
        .group_by(*same)
    )
    for currency, source, to, before, in_all in view.connection.execute(query):
        for name, sign in ((to, 1), (source, -1)):
            account = (
                ledger_accounts.MEMBERS_OWING if name == accounts.MEMBER else ledger_account(name)
            )
            closed = (before or ZERO) if account.is_yearly else ZERO
            debits[currency, ledger_accounts.EARLIER_YEARS] += sign * closed
            debits[currency, account] += sign * (in_all - closed)

    held = movements.in_hand(view)
    query = sa.select(held.c.CurrencyCode, sa.func.sum(held.c.Amount)).group_by(held.c.CurrencyCode)
    for currency, credit in view.connection.execute(query):
        debits[currency, ledger_accounts.MEMBERS_OWING] += credit
        debits[currency, ledger_accounts.MEMBERS_CREDIT] -= credit

    for (currency, account), debit in sorted(debits.items()):
        if debit:
            yield account.name, max(debit, ZERO), max(-debit, ZERO), currency, account.code


REPORT = Report(
    "trial-balance",
    "Trial Balance",
    "The balance of every account. Income and expenses are those of the year so far.",
    report_columns("Account, Debit, Credit, Currency, Code", money="Debit, Credit"),
    _rows,
    whole_book=True,
)
