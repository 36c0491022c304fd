"""The name by which a book takes up this module."""

from duesbook_ledger.core.module import OptionalModule

SHOP = "shop"
# The year-end has tabs for these parts of it only in a book that had used them by then.
COUNTER, STOCK_COSTS = "counter", "stock costs"

DECLARED = (OptionalModule(SHOP, "a shop and bookings"),)
