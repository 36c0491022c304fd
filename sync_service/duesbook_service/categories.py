"""What a bank line can be given as its Category and Fund, for a list to choose from."""

from collections.abc import Sequence
from typing import NamedTuple

from duesbook_ledger.core.journal.book_chart import CATEGORIES, FUNDS, MONEY, Chart
from duesbook_ledger.core.reporting.ordering import natural
from duesbook_ledger.core.values.chart_records import AccountType
from duesbook_ledger.core.values.records import BankLine
from duesbook_ledger.modules.accounts.lookups import offered
from duesbook_ledger.modules.banking.placing import account_of


class Choices(NamedTuple):
    """Each name is as a row must write it."""

    spending: list[str]
    income: list[str]
    lasting: list[str]  # assets and liabilities
    money: dict[str, str]  # by stored name
    funds: list[str]
    buildings: Sequence[str] = ()

    @property
    def categories(self) -> list[str]:
        return [*self.spending, *self.income, *self.lasting, *self.money.values()]

    def for_line(self, line: BankLine) -> dict[str, list[str]]:
        """Under headings, the likeliest first. No line is a transfer to its own account."""
        others = [name for stored_as, name in self.money.items() if stored_as != account_of(line)]
        groups = (
            {"Income": self.income, "Transfer from": others, "Refund of spending": self.spending}
            if line.amount > 0
            else {"Spending": self.spending, "Transfer to": others, "Income repaid": self.income}
        )
        groups["Assets and liabilities"] = self.lasting
        return {heading: names for heading, names in groups.items() if names}


def choices_of(chart: Chart, buildings: Sequence[str] = ()) -> Choices:
    def names(*kinds: AccountType) -> list[str]:
        # Left unsaid, which Rent is meant would go by whether the line is in or out.
        found = (
            f"{each.name} ({str(each.type).lower()})"
            if len(chart.named(each.name, (*CATEGORIES, *MONEY))) > 1
            else each.name
            for each in offered(chart, *kinds)
        )
        return sorted(found, key=natural)

    return Choices(
        names(AccountType.EXPENSE),
        names(AccountType.INCOME),
        names(AccountType.ASSET, AccountType.LIABILITY),
        {each.stored_as: each.name for each in offered(chart, *MONEY)},
        sorted((each.name for each in offered(chart, *FUNDS)), key=natural),
        sorted(buildings, key=natural),
    )
