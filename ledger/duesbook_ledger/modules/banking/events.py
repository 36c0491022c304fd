"""The kinds of event that bank lines make, besides payments and corrections."""

from duesbook_ledger.core.journal.events import EventKind


class BankEvent(EventKind):
    INTO_SUSPENSE = "into suspense"
    OUT_OF_SUSPENSE = "out of suspense"
    DEBIT_INTO_SUSPENSE = "debit into suspense"
    DEBIT_OUT_OF_SUSPENSE = "debit out of suspense"
