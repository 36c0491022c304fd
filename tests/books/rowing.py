"""Two members billed 100 each for 2025."""

ROWERS = """
    # Rates
    Membership Type | Year | Annual Fee
    Adult           | 2025 | 100
    Adult           | 2026 | 110
    # Members
    Member No | Name         | Membership Type
    M1        | Ada Okafor   | Adult
    M2        | Marek Dvořák | Adult
    # Subscriptions
    Member No | Year
    M1        | 2025
    M2        | 2025
"""
