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
OPENING_BALANCES = "opening balances"
WAIVERS = "waivers"
BAD_DEBTS = "bad debts"
PROVIDER_FEES = "provider fees"
SUSPENSE = "suspense"  # money in the bank that nobody has identified yet
TRANSFERS = "transfers"  # money on its way between two records; every event leaves it at zero
