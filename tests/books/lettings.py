"""A letting with a little of everything, which writes to every table that leases have.

L1 is let from 15 January 2025 at 300 a month, and its tenant leaves on 10 March, paid to 14 April.
L2 follows it in the same room, and L3 is still a draft. L9's lodger leaves with debts.
"""

import sqlalchemy as sa

from duesbook_ledger.modules.leasing import tables as lease_tables

LEASE_TABLES = [each for each in vars(lease_tables).values() if isinstance(each, sa.Table)]

LET = """
    # Members
    Member No | Name
    T1        | Tess Moreau
    T2        | Uma Rao
    # Rooms
    Room | Monthly Rent
    101  | 300
    102  | 350
    # Leases
    Lease No | Room | Member No | Start      | End        | Deposit | Deposit Scheme
    L1       | 101  | T1        | 2025-01-15 | 2025-05-14 | 200     | DPS
    L2       | 101  | T2        | 2025-05-15 | 2025-07-24 |
    L3       | 102  | T2        | 2025-08-01 |            |
    # Lease Actions
    Lease No | Date       | Action
    L1       | 2025-01-10 | Sign
    L2       | 2025-01-11 | Sign
"""
LIVED_IN = """
    # Payments
    Member No | Date       | Amount | For Lease
    T1        | 2025-01-15 | 1100   | L1
    # Readings
    Lease No | Date       | Meter       | Reading | Unit Price
    L1       | 2025-01-15 | Electricity | 1000    |
    L1       | 2025-01-31 | Water       | 7       |
"""
DRAWN_UP = """
    # Readings
    Lease No | Date       | Meter       | Reading | Unit Price
    L1       | 2025-03-10 | Electricity | 1100    | 0.5
    # Lease Actions
    Lease No | Date       | Action           | Amount | Bill    | Reason     | Confirm
    L1       | 2025-01-20 | Lodge Deposit    | 200
    L2       | 2025-02-01 | Negative Bill    | 30     | B000006 | No heating
    L1       | 2025-03-01 | Request Move-out
    L1       | 2025-03-10 | Handover
    L1       | 2025-03-11 | Settle           |        |         |            | yes
"""
APPROVED = """
    # Lease Actions
    Lease No | Date       | Action
    L1       | 2025-03-12 | Approve
"""
REFUNDED = """
    # Lease Actions
    Lease No | Date       | Action     | Method
    L1       | 2025-03-13 | Pay Refund | Cheque
"""
LODGER = """
    # Members
    Member No | Name
    T9        | Wim Tal
    # Rooms
    Room | Monthly Rent
    109  | 60
    # Leases
    Lease No | Room | Member No | Start      | End
    L9       | 109  | T9        | 2025-04-01 | 2025-04-30
    # Charges
    Member No | Date       | Amount | Description
    T9        | 2025-04-10 | 20     | Lost key
    # Lease Actions
    Lease No | Date       | Action         | Amount | Reason
    L9       | 2025-04-01 | Sign
    L9       | 2025-04-01 | Service Charge | 6      | Cleaning
    L9       | 2025-04-30 | Move Out and Settle
"""


def let_and_leave(club):
    for rows in (LET, LIVED_IN, DRAWN_UP, APPROVED, REFUNDED, LODGER):
        club.given(rows)
