"""A year of twelve rooms, posted once a month by a landlord who never runs the service.

The figures were worked out from the leases, with none of the product's arithmetic.
"""

from datetime import UTC, datetime
from decimal import Decimal

from books.landlord import act, lease

LEASES = """
    # Leases
    Lease No | Room | Member No | Start | End | Monthly Rent | Deposit | Pay Every | Rent Day
    L1  | R1  | T1  | 2026-01-01 | 2026-12-31 | 600
    L2  | R2  | T2  | 2026-01-15 |            | 620  |     |    | 1
    L3  | R3  | T3  | 2026-01-01 | 2026-06-30 | 600  | 700
    L4  | R4  | T4  | 2026-01-01 | 2026-06-30 | 500
    L5  | R5  | T5  | 2026-01-01 | 2026-06-30 | 550
    L6  | R6  | T6  | 2026-01-01 | 2026-12-31 | 600  |     | 12
    L7  | R7  | T7  | 2026-01-01 |            | 700
    L8  | R8  | T8  | 2026-01-01 | 2026-06-30 | 640
    L9  | R9  | T9  | 2026-01-01 |            | 580
    L10 | R10 | T10 | 2026-01-01 | 2026-12-31 | 450  |     | 3
    L11 | R11 | T11 | 2026-01-01 | 2026-12-31 | 6500
    L12 | R12 | T12 | 2026-01-01 | 2026-06-30 | 530  | 500
"""
RENT_DUE = {
    "T1": 12 * 600,
    "T2": 340 + 11 * 620,  # 17 days of January's 31
    "T3": 12 * 600,  # stays on, and stops paying after September
    "T4": 6 * 500,  # leaves at the End, and says nothing
    "T5": 12 * 550,  # stays on, with no deposit
    "T6": 600,  # pays for the year, and leaves after a month
    "T7": 5 * 700,  # gives notice
    "T8": 6 * 640 + 6 * 660,  # renews
    "T9": 9 * 580 + 3 * 610,
    "T10": 4 * 1350,
    "T11": 12 * 650,  # first signed with a nought too many
    "T12": 8 * 530 + 265,  # withdraws a renewal, and stays to 15 September
    "T13": 504 + 6 * 720,  # follows T7, for 21 days of June's 30
}
PAID = {  # in each month from January
    "T1": [600] * 12,
    "T2": [340] + [620] * 11,
    "T3": [1300] + [600] * 8,
    "T4": [500] * 6,
    "T5": [550] * 12,
    "T6": [7200],
    "T7": [700] * 6,  # one too many
    "T8": [640] * 6 + [660] * 6,
    "T9": [580] * 9 + [610] * 3,
    "T10": [1350, 0, 0] * 4,
    "T11": [650] * 12,
    "T12": [1030] + [530] * 8,
    "T13": [0] * 5 + [504] + [720] * 6,
}


def leaves(number, day, *more):
    return [act(step, day, number) for step in ("Handover", "Settle", "Approve", *more)]


STEPS = {
    1: [
        act("Void", "2026-01-02", "L11", reason="Wrong rent", confirm="yes"),
        lease("L11b", "2026-01-01", "R11", "T11", end="2026-12-31", monthly_rent=650),
        act("Sign", "2026-01-02", "L11b"),
    ],
    2: [act("Notice", "2026-01-20", "L6"), *leaves("L6", "2026-01-31", "Pay Refund")],
    5: [
        act("Notice", "2026-05-01", "L7", leaving_on="2026-05-31"),
        lease("L13", "2026-06-10", "R7", "T13", monthly_rent=720, rent_day=1),
        act("Sign", "2026-05-10", "L13"),
        act("Renew", "2026-05-12", "L8", monthly_rent=660),
        act("Renew", "2026-05-12", "L12"),
    ],
    6: [
        *leaves("L7", "2026-05-31"),
        act("Withdraw Renewal", "2026-06-03", "L12", reason="Buying a flat"),
    ],
    8: [act("Stay On", "2026-08-02", "L5")],
    9: [
        act("Change Rent", "2026-10-01", "L9", monthly_rent=610),
        act("Notice", "2026-09-01", "L12", leaving_on="2026-09-15"),
    ],
    10: leaves("L12", "2026-09-15", "Pay Refund"),
}


def test_a_year_of_twelve_rooms_comes_to_the_rent_that_was_due(club):
    club.now = datetime(2026, 1, 1, 12, tzinfo=UTC)
    members = "".join(f"T{n} | Tenant {chr(64 + n)}\n" for n in range(1, 14))
    rooms = "".join(f"R{n} | 600\n" for n in range(1, 13))
    club.given(f"# Members\nMember No | Name\n{members}# Rooms\nRoom | Monthly Rent\n{rooms}")
    signed = "".join(f"L{n} | 2026-01-01 | Sign\n" for n in range(1, 13))
    club.given(f"{LEASES}# Lease Actions\nLease No | Date | Action\n{signed}")
    for month in range(1, 13):
        club.now = datetime(2026, month, 20, 12, tzinfo=UTC)
        for step in STEPS.get(month, ()):
            club.given(step)
        paid = [(who, own[month - 1]) for who, own in PAID.items() if any(own[month - 1 : month])]
        rows = "".join(f"{who} | 2026-{month:02}-15 | {amount}\n" for who, amount in paid)
        club.given(f"# Payments\nMember No | Date | Amount\n{rows}")
    club.now = datetime(2026, 12, 31, 12, tzinfo=UTC)

    billed = dict.fromkeys(RENT_DUE, 0)
    for line in club.report("bills", "Member No", "Kind", "Paid", "Outstanding"):
        who, kind, paid, outstanding = line.split(" | ")
        billed[who] += Decimal(paid or 0) + Decimal(outstanding or 0) if kind == "rent" else 0
    assert billed == RENT_DUE
    assert sum(RENT_DUE.values()) == 72_639
    assert "Rent | 72639" in club.report("income-and-expenditure", "Category", "Amount")
    owing = club.report("leases", "Lease No", "Outstanding")
    assert [each for each in owing if not each.endswith("| 0")] == ["L3 | 1800"]
    rooms = club.report("occupancy", "Room", "Occupancy")
    assert [each for each in rooms if "let" not in each] == [f"R{n} | vacant" for n in (4, 6, 12)]
    assert sorted(club.report("to-do", "Kind", "Amount")) == [
        "expired lease | ",
        "refund to pay | 700",
    ]
