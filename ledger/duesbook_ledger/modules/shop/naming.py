"""What a payment's For Order names."""

from duesbook_ledger.core.receivables.nouns import Nouns
from duesbook_ledger.core.receivables.payments import require_payable
from duesbook_ledger.core.receivables.positions import Naming
from duesbook_ledger.core.values.records import Member
from duesbook_ledger.core.values.rows import PaymentRow
from duesbook_ledger.core.values.text import key
from duesbook_ledger.modules.shop.shop import Checkout


def order_or_booking(row: PaymentRow, member: Member, checkout: Checkout) -> Naming:
    """Money for one that is over, or only held, goes on as money that names nothing does."""
    assert row.for_order
    shop, number = checkout.shop, key(row.for_order)
    booked, sale = shop.bookings.get(number), shop.sales.get(number)
    person = checkout.person
    if booked and (not sale or person(sale.order.member_id) != member.id):
        name, member_id, charge_id = booked.name, booked.booking.member_id, booked.charge_id
    else:
        sale = shop.sale(row.for_order)
        name, member_id, charge_id = sale.name, sale.order.member_id, sale.order.charge_id
    require_payable(row, member, checkout.accounts, name, member_id, checkout.currency)
    return Naming(for_charge_id=charge_id)


DECLARED = (Nouns("an order", ("from the shop",), ("order", "booking")),)
