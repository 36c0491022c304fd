"""The categories that a book starts with."""

from duesbook_ledger.core.journal.book_chart import StarterAccount
from duesbook_ledger.core.journal.chart import LedgerAccount
from duesbook_ledger.core.journal.events import CoreEvent, PrivateEvents
from duesbook_ledger.core.values.chart_records import AccountType
from duesbook_ledger.modules.accounts.events import AccountsEvent

FUND_TRANSFERS = "fund transfers"  # on both sides of its entries, which differ only in their funds

_INCOME = ("Bank interest", "Fundraising", "Grants", "Hall hire", "Other income")
_EXPENSES = (
    *("Affiliation fees", "Bank charges", "Cleaning", "Equipment", "Events", "Insurance"),
    *("Other expenses", "Postage and stationery", "Professional fees", "Rent", "Repairs"),
    *("Software and website", "Stock bought", "Travel", "Utilities"),
)

KINDS = (*AccountsEvent, CoreEvent.ACCOUNT_OPENING)

DECLARED = (
    LedgerAccount("3200", "Transfers between funds", "Equity", FUND_TRANSFERS),
    *(StarterAccount(name, AccountType.INCOME) for name in _INCOME),
    *(StarterAccount(name, AccountType.EXPENSE) for name in _EXPENSES),
    PrivateEvents(KINDS),
)
