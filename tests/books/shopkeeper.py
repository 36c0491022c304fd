"""A book with a few things to sell and a court to let, and short ways to type their rows."""

from books.rows import row

STOCKED = """
    # Members
    Member No | Name
    M1        | Ada Okafor
    M2        | Ben Hughes
    # Products
    Product | Name       | Price | Parts        | Stocked
    SET     | Gift set   | 50    | TIE x 2; PIN
    TIE     | Club tie   | 25
    PIN     | Lapel pin  | 3.33
    LESSON  | One lesson | 20    |              | no
    # Stock
    Product | Date       | Quantity
    TIE     | 2026-01-05 | 10
    PIN     | 2026-01-05 | 5
    # Facilities
    Facility | Capacity | Hourly Price
    Court    | 1        | 10
    Hall     | 3
"""
PURSES = """
    # Points Rules
    From       | Points Earned | Point Value
    2026-01-01 | 0.1           | 1
    # Stored Value
    Member No | Date       | Action      | Amount | Method
    M1        | 2026-01-10 | Top Up      | 50     | Cash
    M1        | 2026-01-10 | Give Points | 30
    # Coupons
    Coupon | Date       | Value | Expires
    SAVE30 | 2026-01-10 | 30    | 2026-12-31
"""
DAY = "2026-03-02"


def order(product, quantity, number="O1", day=DAY, member="M1", **cells):
    about = {"order_no": number, "member_no": member, "date": day}
    return row("Orders", **about, product=product, quantity=quantity, **cells)


def do(action, number="O1", day=DAY, **cells):
    return row("Order Actions", order_no=number, date=day, action=action, **cells)


def stock(product, quantity, day=DAY, **cells):
    return row("Stock", product=product, date=day, quantity=quantity, **cells)


def value(action, amount, day=DAY, member="M1", **cells):
    return row("Stored Value", member_no=member, date=day, action=action, amount=amount, **cells)


def book(start, end, number="K1", day="2026-07-01", facility="Court", member="M1", **cells):
    about = {"booking_no": number, "facility": facility, "member_no": member, "date": day}
    return row("Bookings", **about, start=start, end=end, **cells)


def booked(action, number="K1", day="2026-06-15", **cells):
    return row("Booking Actions", booking_no=number, date=day, action=action, **cells)


def levels(club, product, **options):
    found = club.report("stock", "Product", "On Hand", "Committed", "Available", **options)
    return next(each.partition(" | ")[2] for each in found if each.startswith(product))


def held(club, account):
    found = club.query("SELECT SUM(Quantity) FROM Holdings WHERE Account = :a", a=account)[0][0]
    return (found or 0) / (1 if "://" in club.location else 10_000)
