"""What a payment's For Lease and For Bill name."""

from duesbook_ledger.core.receivables.accounts import Accounts
from duesbook_ledger.core.receivables.nouns import Nouns
from duesbook_ledger.core.receivables.payments import require_payable
from duesbook_ledger.core.receivables.positions import Naming
from duesbook_ledger.core.values.bill_numbers import bill_no
from duesbook_ledger.core.values.records import Member
from duesbook_ledger.core.values.rows import PaymentRow
from duesbook_ledger.modules.leasing.estate import Estate


def bill_or_lease(row: PaymentRow, member: Member, estate: Estate, accounts: Accounts) -> Naming:
    named = estate.tenancy(row.for_lease) if row.for_lease else None
    bill = estate.bill(row.for_bill, named) if row.for_bill else None
    tenancy = estate.tenancies[bill.lease_id] if bill else named
    assert tenancy
    subject = f"Bill {bill_no(bill.id)}" if bill else f"Lease {tenancy.number}"

    currency = estate.rooms[tenancy.lease.room_id].currency
    require_payable(row, member, accounts, subject, tenancy.lease.member_id, currency)
    return Naming(None, named.lease.id if named else None, bill.charge_id if bill else None)


DECLARED = (Nouns("a lease", ("a deposit", "a void bill"), ("lease",), contract="the lease"),)
