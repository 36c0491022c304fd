"""A club's whole year, with a restricted fund, a claim, an asset and dues both owed and paid ahead.

Worked by hand, for 2025:

    cash      1,500 + receipts 2,815 - payments 2,450 = 1,865, of which the roof's is 550
    surplus   income 2,880 - expenditure 2,230 = 650
    assets    cash 1,865 + owed 165 + boat 250 - paid ahead 100 - claim 30 = 2,150
"""

from decimal import Decimal

from duesbook_ledger.core.reporting.sections import section_lines

MEMBERS = """
    # Rates
    Membership Type | Year | Annual Fee
    Adult           | 2025 | 365
    # Members
    Member No | Name       | Membership Type | Joined
    M1        | Ada Okafor | Adult           | 2020-01-01
    M2        | Tom Reed   | Adult           | 2020-01-01
"""
CHART = """
    # Accounts
    Account | Type  | Opening Balance | Opening Date
    Current | Bank  | 1000            | 2025-01-01
    Savings | Bank  | 500             | 2025-01-01
    Boats   | Asset |                 |
    # Funds
    Fund    | Restricted | Opening Balance
    Roof    | yes        | 300
    Regatta | no         | 100
"""
BUDGET = """
    # Budget
    Year | Category       | Amount
    2025 | Subscriptions  | 700
    2025 | Rent (expense) | 350
"""
MONEY = """
    # Payments
    Member No | Date       | Amount
    M1        | 2025-01-10 | 365
    M2        | 2025-02-10 | 200
    M1        | 2025-12-10 | 100
    # Other Income
    Date       | Amount | Category    | Payer   | Fund
    2025-03-01 | 2000   | Grants      | Council | Roof
    2025-04-01 | 150    | Fundraising | Raffle  | Regatta
    # Expenses
    Date       | Amount | Category | Payee   | Fund | Claimed By
    2025-05-01 | 1800   | Repairs  | Roofer  | Roof |
    2025-06-01 | 400    | Rent     | Harbour |      |
    2025-07-01 | 250    | Boats    | Yard    |      |
    2025-11-01 | 30     | Travel   | Ferry   |      | M2
    # Transfers
    Date       | Amount | From    | To
    2025-08-01 | 50     | General | Roof
    2025-09-01 | 200    | Current | Savings
"""
# The club moves in on 1 July. Ada has paid her year, and Tom owes 165 of his.
MOVING_IN = """
    # Accounts
    Account | Type | Opening Balance | Opening Date
    Current | Bank | 2000            | 2025-07-01
    # Opening Balances
    Member No | Date       | Year | Owing
    M1        | 2025-07-01 | 2025 | 0
    M2        | 2025-07-01 | 2025 | 165
    # Payments
    Member No | Date       | Amount
    M2        | 2025-07-15 | 100
    # Expenses
    Date       | Amount | Category | Payee
    2025-07-20 | 40     | Rent     | Harbour
"""
# Both are typed in June, a hundred times too large, and reversed in July.
SLIPS = """
    # Payments
    Member No | Date       | Amount | Reference | Confirm
    M2        | 2025-06-20 | 16500  | SLIP-1    | yes
    # Expenses
    Date       | Amount | Category | Payee   | Reference | Fund | Confirm
    2025-06-21 | 9900   | Cleaning | Sweeper | SLIP-2    | Roof | yes
"""
REVERSALS = """
    # Corrections
    Action  | Member No | Date       | Payment | Reason
    Reverse | M2        | 2025-07-02 | SLIP-1  | typing slip
    Reverse |           | 2025-07-02 | SLIP-2  | typing slip
"""


def keep_a_year(club):
    club.given(MEMBERS + CHART)
    club.renew(2025)
    club.given(BUDGET + MONEY)
    return club


def keep_a_crowd(club, categories=120, funds=30):
    """Each category and fund is used, in two years."""
    keep_a_year(club)
    kinds = {"Income": "Other Income", "Expense": "Expenses"}
    names = [
        (f"{kind} of the kind numbered {n}", kind) for kind in kinds for n in range(categories)
    ]
    text = ["# Accounts", "Account | Type", *(f"{name} | {kind}" for name, kind in names)]
    text += ["# Funds", "Fund | Restricted", *(f"Appeal {n} | yes" for n in range(funds))]
    for kind, sheet in kinds.items():
        text += [f"# {sheet}", "Date | Amount | Category | Fund"]
        text += [
            f"{year}-03-09 | {1000 + n}.25 | {name} | Appeal {n % funds}"
            for n, (name, own) in enumerate(names)
            for year in (2025, 2026)
            if own == kind
        ]
    club.given("\n".join(text))
    return club


def figures(table):
    """Each line that has figures, as `words | 1 | 2`."""
    return [
        " | ".join(_shown(cell) for cell in line.cells[:-1])
        for line in section_lines(table)
        if not line.is_only_words
    ]


def _shown(cell):
    return f"{cell.normalize():zf}" if isinstance(cell, Decimal) else cell or "-"
