"""Four lettings that run from 2025 into 2026. The book's today is 15 June 2026.

A: Tess pays dues too, pays a year's rent ahead, and leaves in March 2026 owing for electricity.
B: Uma's lease is brought in with its deposit at a scheme, and is renewed.
C: Vic pays quarterly and in part, and has a concession, a voided charge and a wrong reading.
D: Wyn pays, takes a negative bill and is refunded; then changes room.
"""

IN_2025 = (
    """
    # Rates
    Membership Type | Year | Annual Fee
    Social          | 2025 | 50
    # Members
    Member No | Name        | Membership Type
    T1        | Tess Moreau | Social
    T2        | Uma Rao
    T3        | <i>Vic</i>
    T4        | Wyn Price
    # Subscriptions
    Member No | Year
    T1        | 2025
    # Rooms
    Room | Monthly Rent | Building
    101  | 300          | Mill House
    102  | 400          | Mill House
    103  | 310          | Mill House
    9    | 100          | Annex
    10   | 120          | Annex
    # Leases
    Lease No | Room | Member No | Start      | End        | Deposit | Pay Every
    A        | 101  | T1        | 2025-11-15 | 2026-05-14 | 200
    C/1      | 103  | T3        | 2025-12-01 | 2026-08-31 | 150     | 3
    D        | 9    | T4        | 2025-11-01 | 2026-10-31
    E        | 101  | T4        | 2026-09-01
    # Leases
    Lease No | Room | Member No | Start      | End        | Deposit | Bill From  | Deposit Scheme
    B        | 102  | T2        | 2025-02-01 | 2026-01-31 | 500     | 2025-12-01 | DPS
    # Lease Actions
    Lease No | Date       | Action
    A        | 2025-11-10 | Sign
    B        | 2025-12-01 | Sign
    C/1      | 2025-11-20 | Sign
    D        | 2025-11-01 | Sign
    """,
    """
    # Payments
    Member No | Date       | Amount | For Lease | Method
    T1        | 2025-11-15 | 2000   | A         | Bank Transfer
    T3        | 2025-12-02 | 100    | C/1       | Cash
    T4        | 2025-11-02 | 800    | D         | Card
    # Readings
    Lease No | Date       | Meter       | Reading
    A        | 2025-11-15 | Electricity | 1000
    C/1      | 2025-12-01 | Water       | 7.125
    """,
    """
    # Lease Actions
    Lease No | Date       | Action        | Amount | Bill | Reason
    A        | 2025-11-20 | Lodge Deposit | 200
    D        | 2025-12-05 | Negative Bill | 40     | B1   | No heating
    C/1      | 2025-12-10 | Charge        | 25     |      | Lost key
    """,
)
IN_2026 = (
    """
    # Readings
    Lease No | Date       | Meter       | Reading | Unit Price
    C/1      | 2026-01-31 | Water       | 90      | 1.2345
    A        | 2026-03-10 | Electricity | 1100    | 0.5
    # Lease Actions
    Lease No | Date       | Action           | Amount | Bill | Method | Reason
    D        | 2026-01-05 | Pay Refund       |        |      | Cash
    B        | 2026-01-20 | Renew
    C/1      | 2026-01-21 | Void Bill        |        | B28  |        | Key found
    C/1      | 2026-01-22 | Concession       | 30     | B21  |        | Noise
    A        | 2026-03-01 | Request Move-out
    A        | 2026-03-10 | Handover
    A        | 2026-03-11 | Settle
    """,
    """
    # Readings
    Lease No | Date       | Meter | Reading | Unit Price | Corrects
    C/1      | 2026-02-02 | Water | 9       | 1.2345     | Misread
    # Lease Actions
    Lease No | Date       | Action      | Room | Monthly Rent | Method
    A        | 2026-03-12 | Approve
    A        | 2026-03-13 | Pay Refund  |      |              | Cheque
    D        | 2026-04-16 | Change Room | 10   | 120
    """,
)


def let(club, *years):
    for year in years or (IN_2025, IN_2026):
        for rows in year:
            club.given(rows)
    return club
