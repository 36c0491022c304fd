"""The shop's accounts, the other resources that it moves, and the agents that hold those."""

from enum import StrEnum

from duesbook_ledger.core.journal.chart import LedgerAccount
from duesbook_ledger.core.journal.other_sides import OtherSide
from duesbook_ledger.core.journal.resources import ResourceKind
from duesbook_ledger.core.values.records import AdjustmentKind, ChargeKind, CreditKind

UNSHIPPED = "orders not shipped"  # charged for, and not yet earned
SALES = "income:sales"
BOOKINGS = "income:bookings"
STORED_BALANCES = "stored balances"  # with the member whose it is
POINTS_REDEEMED = "points redeemed"
COUPONS_REDEEMED = "coupons redeemed"

# The agents of other resources. No money is ever theirs.
STOCK = "stock:"  # followed by a location's name
SUPPLIERS = "suppliers"
STOCK_BROUGHT_IN = "stock brought in"  # from before this book
STOCK_DIFFERENCES = "stock differences"
IN_TRANSIT = "in transit"  # with the member that it is going to
CUSTOMERS = "customers"  # with the member, but for a sale at the counter
POINTS_ISSUED = "points issued"
POINTS_HELD = "points held"  # with the member
POINTS_SPENT = "points spent"
COUPONS_ISSUED = "coupons issued"
COUPONS_HELD = "coupons held"  # with the member, unless anyone may use it
COUPONS_USED = "coupons used"
FACILITIES = "facilities"
COMMITTED = "committed"  # in Holdings alone: stock that is promised, and has not moved


CHARGE_KINDS = (ChargeKind.ORDER, ChargeKind.BOOKING, ChargeKind.TOP_UP)
NO_MONEY = (CreditKind.BALANCE, CreditKind.POINTS, CreditKind.COUPON)


class Resource(StrEnum):
    BALANCE = "balance"  # money too, but kept for a member to spend
    PRODUCT = "product"
    POINTS = "points"
    COUPON = "coupon"  # counted by its value
    SLOT = "slot"  # minutes of one place at a facility

    def code(self, number: int) -> str:
        """`product:12`. Points are all alike, and a balance goes by its currency."""
        return f"{self}:{number}"


DECLARED = (
    LedgerAccount("2400", "Orders not shipped", "Liabilities", UNSHIPPED),
    LedgerAccount("2500", "Stored balances", "Liabilities", STORED_BALANCES),
    LedgerAccount("4300", "Sales", "Income", SALES, also_receives=UNSHIPPED),
    LedgerAccount("4310", "Bookings", "Income", BOOKINGS),
    LedgerAccount("7300", "Points redeemed", "Expenses", POINTS_REDEEMED),
    LedgerAccount("7310", "Coupons redeemed", "Expenses", COUPONS_REDEEMED),
    OtherSide(AdjustmentKind.RETURN, SALES, of_charges=True),
    OtherSide(CreditKind.BALANCE, STORED_BALANCES, resource=Resource.BALANCE),
    OtherSide(CreditKind.POINTS, POINTS_REDEEMED),
    OtherSide(CreditKind.COUPON, COUPONS_REDEEMED),
    ResourceKind(Resource.BALANCE, STORED_BALANCES, is_money=True),
    ResourceKind(Resource.PRODUCT, STOCK),
    ResourceKind(Resource.POINTS, POINTS_HELD),
    ResourceKind(Resource.COUPON, COUPONS_HELD),
    ResourceKind(Resource.SLOT),
)
