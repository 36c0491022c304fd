"""The agents between which entries move a resource.

An agent is an account, together with a member where the account is `MEMBER`. An entry credits the
agent it is from and debits the agent it is to, so a member's balance is what they owe less their
credit.
"""

MEMBER = "members"
BANK = "bank"
SUBSCRIPTIONS = "income:subscriptions"
DONATIONS = "income:donations"
INCOME = "income:"  # followed by the name that the Charges sheet gives
RENT = "income:rent"
WATER = "income:water"
ELECTRICITY = "income:electricity"
DAMAGE = "income:damage"
LEASE_CHARGES = "income:lease charges"
DEPOSITS = "deposits held"  # owed back to tenants, and never income
DEPOSIT_SCHEME = "deposit scheme"  # deposits that a protection scheme holds, in place of the bank
OPENING_BALANCES = "opening balances"
WAIVERS = "waivers"
BAD_DEBTS = "bad debts"
PROVIDER_FEES = "provider fees"
SUSPENSE = "suspense"  # money in the bank that nobody has identified yet
TRANSFERS = "transfers"  # money on its way between two records; every event leaves it at zero
