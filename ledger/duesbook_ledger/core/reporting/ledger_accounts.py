"""Which entries belong in the accounts, and the balances that no entry names."""

import sqlalchemy as sa

from duesbook_ledger.core.journal.accounts import BANK, MEMBER, OTHER_CASH
from duesbook_ledger.core.journal.chart import CREDIT_TITLE, OWING_TITLE, LedgerAccount
from duesbook_ledger.core.journal.resources import money_kinds
from duesbook_ledger.core.storage.schema import entries

IS_MONEY = sa.or_(*(entries.c.ResourceKind == kind for kind in money_kinds()))

MEMBERS_OWING = LedgerAccount("1100", OWING_TITLE, "Assets", MEMBER)
MEMBERS_CREDIT = LedgerAccount("2100", CREDIT_TITLE, "Liabilities", MEMBER)
EARLIER_YEARS = LedgerAccount("3100", "Surplus of earlier years", "Equity", "")


def is_cash(account: sa.ColumnElement[str]) -> sa.ColumnElement[bool]:
    return sa.or_(account == BANK, account.startswith(OTHER_CASH))
