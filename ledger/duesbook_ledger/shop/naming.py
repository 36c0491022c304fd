"""What a payment's For Order names."""

from duesbook_ledger.receivables.payments import require_payable
from duesbook_ledger.receivables.positions import Naming
from duesbook_ledger.records import Member
from duesbook_ledger.rows import PaymentRow
from duesbook_ledger.shop.shop import Till
from duesbook_ledger.text import key


def order_or_booking(row: PaymentRow, member: Member, till: Till) -> Naming:
    """Money for one that is over, or only held, goes on as money that names nothing does."""
    assert row.for_order
    shop, number = till.shop, key(row.for_order)
    booked, sale = shop.bookings.get(number), shop.sales.get(number)
    person = till.accounts.households.person
    if booked and (not sale or person(sale.order.member_id) != member.id):
        name, member_id, charge_id = booked.name, booked.booking.member_id, booked.charge_id
    else:
        sale = shop.sale(row.for_order)
        name, member_id, charge_id = sale.name, sale.order.member_id, sale.order.charge_id
    require_payable(row, member, till.accounts, name, member_id, till.currency)
    return Naming(for_charge_id=charge_id)
