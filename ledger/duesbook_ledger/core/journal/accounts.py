"""The agents between which entries move a resource. These are the core's; modules have their own.

An agent is an account, together with a member where the account is `MEMBER`. An entry credits the
agent it is from and debits the agent it is to, so a member's balance is what they owe less their
credit.
"""

Agent = tuple[str, int | None]  # an account, and the member if it is a member's

MEMBER = "members"
BANK = "bank"  # the main account
DONATIONS = "income:donations"
OPENING_BALANCES = "opening balances"
WAIVERS = "waivers"
BAD_DEBTS = "bad debts"
PROVIDER_FEES = "provider fees"
TRANSFERS = "transfers"  # money on its way between two records; every event leaves it at zero
CLAIMS = "claims"  # with the member who has paid for something, and is still to be repaid

# Each of these is followed by the key of the name that a person first gave the account.
OTHER_CASH = "bank:"  # another bank account, a cash box or a provider
CARD = f"{OTHER_CASH}card:"  # money moves through it as through a bank, but its balance is owed
ASSET = "asset:"
LIABILITY = "liability:"
INCOME = "income:"
EXPENSE = "expense:"


def is_cash(account: str) -> bool:
    return account == BANK or account.startswith(OTHER_CASH)
