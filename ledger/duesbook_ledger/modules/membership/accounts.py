"""Where subscriptions are booked."""

from duesbook_ledger.core.journal.accounts import OPENING_BALANCES
from duesbook_ledger.core.journal.chart import LedgerAccount

SUBSCRIPTIONS = "income:subscriptions"

DECLARED = (
    LedgerAccount("4000", "Subscriptions", "Income", SUBSCRIPTIONS, also_receives=OPENING_BALANCES),
)
