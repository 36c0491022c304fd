"""A shop with a little of everything, which writes to every table that the shop has.

S1 orders two ties and a kit (a tie and two pins) for 100, and pays with 40 of balance, a coupon of
30 and 30 points. It goes in two shipments, and one tie comes back. S2's order for three pins is
cancelled. B1 has the court for an hour, B2 has it next and cancels, and B3 then takes that hour.
A passer-by buys a pin.
"""

from duesbook_ledger.modules.shop import tables as shop_tables

SHOP_TABLES = [*shop_tables.DECLARED[0].kept, *shop_tables.POSTED]

STOCKED = """
    # Members
    Member No | Name
    S1        | Sam Reyes
    S2        | Sue Lind
    # Products
    Product | Name     | Price | Parts
    TIE     | Club tie | 30    |
    PIN     | Club pin | 5     |
    KIT     | Kit      | 40    | TIE; PIN x 2
    # Facilities
    Facility | Name    | Capacity | Hourly Price
    COURT    | Court 1 | 1        | 12
    # Stock
    Product | Date       | Quantity | Location | To Location
    TIE     | 2025-02-01 | 10       |          |
    PIN     | 2025-02-02 | 20       |          |
    PIN     | 2025-02-03 | 5        | Main     | Bar
"""
FUNDED = """
    # Points Rules
    From       | Points Earned | Point Value
    2025-02-04 | 1             | 1
    # Stored Value
    Member No | Date       | Action      | Amount | Method | Reason
    S1        | 2025-02-05 | Top Up      | 50     | Cash   |
    S1        | 2025-02-06 | Give Points | 35     |        | Welcome
    # Coupons
    Coupon | Date       | Value | Expires    | Action | Reason
    SAVE30 | 2025-02-07 | 30    | 2025-12-31 |        |
    SPARE  | 2025-02-08 | 5     | 2025-03-31 |        |
    LOST   | 2025-02-09 | 5     |            |        |
    LOST   | 2025-02-10 |       |            | Void   | Lost
"""
ORDERED = """
    # Orders
    Order No | Member No | Date       | Product | Quantity
    O1       | S1        | 2025-03-01 | TIE     | 2
    O1       | S1        | 2025-03-01 | KIT     | 1
    O2       | S2        | 2025-03-02 | PIN     | 3
"""
DELIVERED = """
    # Order Actions
    Order No | Date       | Action  | Product | Quantity | Tenders
    O1       | 2025-03-03 | Pay     |         |          | Balance 40; Coupon SAVE30; Points 30
    O1       | 2025-03-04 | Ship    | TIE     | 2
    O1       | 2025-03-05 | Ship
    O1       | 2025-03-06 | Receive | TIE     | 2
    O1       | 2025-03-07 | Return  | TIE     | 1
    O2       | 2025-03-08 | Cancel
"""
BOOKED = """
    # Bookings
    Booking No | Facility | Member No | Date       | Start | End
    B1         | COURT    | S1        | 2026-06-15 | 15:00 | 16:00
    B2         | COURT    | S2        | 2026-06-15 | 16:00 | 17:00
"""
PLAYED = """
    # Booking Actions
    Booking No | Date       | Action | Tenders
    B1         | 2026-06-15 | Pay    | Cash
    B2         | 2026-06-15 | Cancel
    B1         | 2026-06-15 | Fulfil
"""
REBOOKED = """
    # Bookings
    Booking No | Facility | Member No | Date       | Start | End   | Hold Until
    B3         | COURT    | S1        | 2026-06-15 | 16:00 | 17:00 | 2026-06-15
"""
AT_THE_COUNTER = """
    # Sales
    Date       | Product | Quantity | Method
    2026-06-15 | PIN     | 1        | Card
"""


def trade(club):
    for rows in (STOCKED, FUNDED, ORDERED, DELIVERED, BOOKED, PLAYED, REBOOKED, AT_THE_COUNTER):
        club.given(rows)
