"""Where the money of leases is booked."""

from duesbook_ledger.core.journal.accounts import OPENING_BALANCES
from duesbook_ledger.core.journal.chart import LedgerAccount
from duesbook_ledger.core.journal.other_sides import OtherSide
from duesbook_ledger.core.values.records import AdjustmentKind, CreditKind

RENT = "income:rent"
WATER = "income:water"
ELECTRICITY = "income:electricity"
DAMAGE = "income:damage"
LEASE_CHARGES = "income:lease charges"
DEPOSITS = "deposits held"  # owed back to tenants, and never income
DEPOSIT_SCHEME = "deposit scheme"  # deposits that a protection scheme holds, in place of the bank

DECLARED = (
    OtherSide(CreditKind.DEPOSIT, OPENING_BALANCES),  # one that was held before the book began
    OtherSide(AdjustmentKind.VOID, OPENING_BALANCES),  # and taken out again with its void lease
    LedgerAccount("1300", "Deposits with a scheme", "Assets", DEPOSIT_SCHEME, held_for_others=True),
    LedgerAccount("2300", "Deposits held", "Liabilities", DEPOSITS, held_for_others=True),
    LedgerAccount("4200", "Rent", "Income", RENT),
    LedgerAccount("4210", "Water", "Income", WATER),
    LedgerAccount("4220", "Electricity", "Income", ELECTRICITY),
    LedgerAccount("4230", "Damage", "Income", DAMAGE),
    LedgerAccount("4240", "Lease charges", "Income", LEASE_CHARGES),
)
