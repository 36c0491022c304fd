"""A book with two rooms and a draft lease, and short ways to type its rows."""

from books.rows import row

DRAFTED = """
    # Members
    Member No | Name
    T1        | Tess Moreau
    T2        | Uma Rao
    # Rooms
    Room | Monthly Rent | Building
    101  | 3000         | North
    102  | 3600         | North
    # Leases
    Lease No | Room | Member No | Start      | End        | Deposit
    L1       | 101  | T1        | 2026-01-15 | 2027-01-14 | 2000
"""


def act(action, day, lease="L1", **cells):
    return row("Lease Actions", lease_no=lease, date=day, action=action, **cells)


def reading(value, day, lease="L1", meter="Water", **cells):
    return row("Readings", lease_no=lease, date=day, meter=meter, reading=value, **cells)


def lease(number, start, room="101", member="T2", **cells):
    return row("Leases", lease_no=number, room=room, member_no=member, start=start, **cells)


def move_out(day, lease="L1"):
    return act("Request Move-out", day, lease), act("Handover", day, lease)


def bills(club, *columns, **options):
    return club.report("bills", *columns, **options)
