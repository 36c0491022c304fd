"""What a payment's For Lease and For Bill name."""

from duesbook_ledger.leasing.estate import Estate
from duesbook_ledger.leasing.records import bill_no
from duesbook_ledger.leasing.refusals import LeaseRefusal
from duesbook_ledger.receivables.accounts import Accounts
from duesbook_ledger.receivables.positions import Naming
from duesbook_ledger.records import Member
from duesbook_ledger.refusals import Refusal
from duesbook_ledger.rows import PaymentRow


def what_it_names(row: PaymentRow, member: Member, estate: Estate, accounts: Accounts) -> Naming:
    if not row.for_lease and not row.for_bill:
        return Naming(row.for_year)
    if row.for_year:
        raise LeaseRefusal.NAMES_TWO_THINGS.error()
    named = estate.tenancy(row.for_lease) if row.for_lease else None
    bill = estate.bill(row.for_bill, named) if row.for_bill else None
    tenancy = estate.tenancies[bill.lease_id] if bill else named
    assert tenancy
    subject = f"Bill {bill_no(bill.id)}" if bill else f"Lease {tenancy.number}"

    households = accounts.households
    tenant = households.members[households.person(tenancy.lease.member_id)]
    if member.id not in (tenant.id, tenant.paid_by_id):
        raise LeaseRefusal.SOMEONE_ELSES.error(
            subject=subject, tenant=tenant.member_no, member=member.member_no
        )
    paid_in = row.currency or accounts.draft.settings.currency
    if paid_in != (owed_in := estate.rooms[tenancy.lease.room_id].currency):
        raise Refusal.WRONG_CURRENCY.error(
            typed=paid_in, subject=subject[0].lower() + subject[1:], expected=owed_in
        )
    return Naming(None, named.lease.id if named else None, bill.charge_id if bill else None)
