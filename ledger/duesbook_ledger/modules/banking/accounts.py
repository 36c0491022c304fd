"""Where money on a statement waits until somebody has said what it is."""

from duesbook_ledger.core.journal.chart import LedgerAccount
from duesbook_ledger.core.journal.events import PrivateEvents
from duesbook_ledger.modules.banking.events import BankEvent

SUSPENSE = "suspense"
SUSPENSE_OUT = "suspense out"  # of debits, once their account has a balance to keep

DECLARED = (
    LedgerAccount("1800", "Payments not yet identified", "Assets", SUSPENSE_OUT),
    LedgerAccount("2200", "Suspense", "Liabilities", SUSPENSE),
    PrivateEvents((BankEvent.DEBIT_INTO_SUSPENSE, BankEvent.DEBIT_OUT_OF_SUSPENSE)),
)
