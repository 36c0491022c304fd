"""A book of draft leases, a workbook that signs them, and one that pays each bill they raise."""

from datetime import date, timedelta
from pathlib import Path

from history import YEAR, write_sheets
from measuring import measure

from duesbook_ledger.years import add_months

_MONTHS = 12


def prepare(count: int, book: Path, signings: Path, rents: Path) -> None:
    """Each lease is for a year, with a deposit, and has a room and a tenant of its own."""
    members, rooms, leases, steps = [], [], [], []
    payments: list[tuple[date, str, int, str, str]] = []
    for n in range(1, count + 1):
        tenant, room, lease = f"T{n:06}", f"R{n:06}", f"L{n:06}"
        start, rent = date(YEAR, 1, 1) + timedelta(days=n % 90), 400 + n % 300
        members.append((tenant, f"Tenant {n}"))
        rooms.append((room, rent))
        leases.append(
            (lease, room, tenant, start, add_months(start, _MONTHS) - timedelta(days=1), 2 * rent)
        )
        steps.append((lease, start, "Sign"))
        payments.append((start, tenant, 2 * rent, f"{lease} deposit", lease))
        payments += [
            (add_months(start, month), tenant, rent, f"{lease}/{month + 1}", lease)
            for month in range(_MONTHS)
        ]

    drafts = book.with_name("drafts.xlsx")
    write_sheets(
        {
            "Members": (("Member No", "Name"), members),
            "Rooms": (("Room", "Monthly Rent"), rooms),
            "Leases": (("Lease No", "Room", "Member No", "Start", "End", "Deposit"), leases),
        },
        drafts,
    )
    write_sheets({"Lease Actions": (("Lease No", "Date", "Action"), steps)}, signings)
    header = ("Date", "Member No", "Amount", "Reference", "For Lease")
    write_sheets({"Payments": (header, sorted(payments))}, rents)
    measure("duesbook", "init", "--time-zone", "Europe/London", "--db", book)
    measure("duesbook", "post", drafts, "--db", book)
