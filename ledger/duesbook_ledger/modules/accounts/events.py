"""The kinds of event that the accounts make, besides an account's opening."""

from duesbook_ledger.core.journal.events import EventKind


class AccountsEvent(EventKind):
    EXPENSE = "expense"
    OTHER_INCOME = "other income"
    TRANSFER = "transfer"
    JOURNAL = "journal"
    REVERSAL = "entry reversed"
