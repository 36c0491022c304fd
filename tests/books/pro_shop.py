"""A golf club's shop over two years, for the tests of reports.

In 2025, A pays 100 with 40 of balance, a coupon of 30 and 30 points, ships in two parts and has a
tie returned. B is paid by cash and card, and part of it is cancelled and refunded. C is never paid.
D expires. In 2026 the rest of B ships, C is paid, and the two customers turn out to be one.
"""

ACTIONS = "# Order Actions\nOrder No | Date | Action | Product | Quantity | Tenders | Method\n"
BOOKINGS = "# Bookings\nBooking No | Facility | Member No | Date | Start | End | Hold Until\n"
BOOKING_ACTIONS = "# Booking Actions\nBooking No | Date | Action | Tenders | Method\n"

IN_2025 = (
    """
    # Members
    Member No | Name
    S1        | Sam Reyes
    S2        | <i>Sue</i> Lind
    # Products
    Product | Name     | Price | Parts
    TIE     | Club tie | 30    |
    PIN     | Club pin | 5     |
    KIT     | Kit      | 40    | TIE; PIN x 2
    # Facilities
    Facility | Capacity | Hourly Price
    BAY      | 1        | 12
    # Stock
    Product | Date       | Quantity | Action | To Location | Reason    | Location
    TIE     | 2025-02-01 | 10       |        |             |
    PIN     | 2025-02-01 | 20       |        |             |
    PIN     | 2025-02-02 | 4        |        | Bar         |
    PIN     | 2025-02-03 | 15       | Count  |             | Stocktake | Main
    # Points Rules
    From       | Points Earned | Point Value
    2025-01-01 | 1             | 1
    # Stored Value
    Member No | Date       | Action      | Amount | Method | Reason
    S1        | 2025-03-01 | Top Up      | 50     | Cash   |
    S1        | 2025-03-01 | Give Points | 30     |        | Welcome
    # Coupons
    Coupon | Date       | Value | Expires    | Member No
    SAVE30 | 2025-03-01 | 30    |            | S1
    FLYER  | 2025-03-01 | 5     | 2026-01-31 |
    # Orders
    Order No | Member No | Date       | Product | Quantity | Expires
    A/1      | S1        | 2025-03-02 | TIE     | 2        |
    A/1      | S1        | 2025-03-02 | KIT     | 1        |
    B        | S2        | 2025-03-02 | PIN     | 6        |
    C        | S2        | 2025-11-01 | PIN     | 1        |
    C        | S2        | 2025-11-01 | TIE     | 1        |
    D        | S2        | 2025-12-01 | TIE     | 2        | 2025-12-10
    """,
    ACTIONS
    + """
    A/1 | 2025-03-02 | Pay     |     |   | Balance 40; Coupon SAVE30; Points 30
    B   | 2025-03-02 | Pay     |     |   | Cash 10; Card
    A/1 | 2025-03-03 | Ship    | TIE |
    B   | 2025-03-03 | Cancel  | PIN | 3
    A/1 | 2025-03-04 | Ship    |     |
    B   | 2025-03-04 | Refund  |     |   |  | Bank Transfer
    A/1 | 2025-03-05 | Receive |     |
    A/1 | 2025-03-06 | Return  | TIE | 1
    """,
    BOOKINGS
    + """
    K1 | BAY | S1 | 2025-10-26 | 01:30+01:00 | 01:30+00:00
    K2 | BAY | S1 | 2025-10-27 | 23:00       | 24:00
    """,
    BOOKING_ACTIONS
    + """
    K1 | 2025-10-26 | Pay    | Balance
    K1 | 2025-10-26 | Fulfil |
    K2 | 2025-10-27 | Pay    | Card
    K2 | 2025-10-27 | Cancel |
    """,
)
IN_2026 = (
    ACTIONS + "B | 2026-01-05 | Ship\nA/1 | 2026-01-06 | Return | KIT",
    BOOKING_ACTIONS + "K2 | 2026-01-07 | Refund | | Cash",
    "# Payments\nMember No | Date | Amount | For Order\nS2 | 2026-01-08 | 35 | C",
    "# Stored Value\nMember No | Date | Action | Amount\nS1 | 2026-02-01 | To Credit | 2",
    """
    # Products
    Product | Name     | Price
    TIE     | Silk tie | 35
    BALL    | Ball     | 2
    """,
    "# Merges\nMember No | Into | Reason\nS2 | S1 | Typed twice",
)


def trade(club, posts=IN_2025):
    for rows in posts:
        club.given(rows)
    return club
