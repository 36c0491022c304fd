"""A club with two bank accounts, whose spending has a payee and amounts that nothing else has."""

PAYEE = "Zanzibar"
AMOUNTS = ("731.19", "642.28", "553.37", "464.46", "375.55", "286.64", "197.73")

CHART = """
    # Accounts
    Account | Type    | Opening Balance | Opening Date
    Current | Bank    | 5000            | 2025-01-01
    Savings | Bank    | 100             | 2025-01-01
    Moorings | Expense |
    # Funds
    Fund      | Restricted
    Boat Fund | yes
    # Budget
    Year | Category | Amount
    2026 | Repairs  | 2000
"""
SPENDING = """
    # Expenses
    Date       | Amount | Category | Payee          | Claimed By | Row ID
    2025-03-01 | 731.19 | Repairs  | Zanzibar Boats |            | spent-1
    2026-03-01 | 642.28 | Repairs  | Zanzibar Boats |            | spent-2
    2026-03-09 | 553.37 | Travel   | Zanzibar Rail  | M1         | spent-3
"""
