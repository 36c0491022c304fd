"""The sheets of the shop."""

from duesbook_ledger.core.sheets.declaring import OtherTables, PaidFor, names
from duesbook_ledger.modules.shop.sheets import bookings, goods

_REPORTS = OtherTables(
    (
        names("Product, On Hand, Committed, Available, Could Make, In Transit"),
        names("Product, Location, Opening, Transferred, Differences, On Hand, Currency"),
        names("Product, Shipped, Returned, Sold, Gross, Returns, Currency"),
        names("Order No, Status, Outstanding, Refund Due, Not Shipped, Charge No"),
        names("Order No, Ordered, Shipped, Received, Returned, To Ship, Currency"),
        names("Booking No, Minutes, Status, Outstanding, Refund Due, Charge No"),
        names("Coupon, Status, Face Value, Redeemed, Owed, Used For, Replaces"),
        names("Member No, Balance, Points, Points Worth, Owed, Currency"),
        names("Tender, Money In, Money Out, Net Money, Given Back"),
        names("Resource, From Member, To Member, Recorded By, Event No"),
        names("Entry, Kind, Product, Quantity, Reverses, Event No"),
        names("Product, Opening, Brought In, Bought, Cost of Sales, Closing"),
        names("Product, Batch, Came In, On Hand, Unit Cost, Value"),
        names("Date, Kind, Resource, Opening, In, Out, Closing, Unit"),
    ),
    report_keys={
        "stock-by-location": names("Product, Location"),
        "order-lines": names("Order No, Product"),
        "stock-batches": names("Product, Batch, Came In"),
        "daily": names("Date, Kind, Resource, Unit"),
        "coupons": ("Coupon",),
        "movements": names("Event No, Resource, From, To"),
        "tenders": names("Event No, Tender, Coupon, Payment No"),
    },
)
_LISTS = (goods.PRODUCT_LIST, goods.LOCATION_LIST, bookings.FACILITY_LIST)

DECLARED = (*goods.SHEETS, *bookings.SHEETS, PaidFor(goods.FOR_ORDER), *_LISTS, _REPORTS)
