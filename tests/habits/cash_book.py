"""The Expenses, Other Income and Transfers tabs, kept as carelessly as the list of payments."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from habits.habits import SERIAL_LEFT_OUT, Typist
from habits.spending import CASH_BOX, EXPENSES, INCOME, SAVINGS, SUPPLIERS, TRANSFERS, Item
from habits.truth import CURRENT

PAYEE_LEFT_BLANK = 0.1
MAIN_ACCOUNT_LEFT_BLANK = 0.6
SLIP_IN = {"amount": 30, "date": 25, "category": 15, "account": 10, "payee": 10, "reference": 10}

_TITLES = {
    EXPENSES: ("Paid From", "Category", "Payee"),
    INCOME: ("Paid Into", "Category", "Payer"),
    TRANSFERS: ("From", "To"),
}


@dataclass(frozen=True, eq=False)
class ItemTelling:
    """What a row says of an item, rightly or not."""

    money: Item
    day: date
    amount: Decimal
    category: str
    account: str | None
    party: str | None
    reference: str | None
    slip_of: "ItemTelling | None" = None
    is_net = False

    @property
    def tab(self):
        return self.money.sheet

    @property
    def cells(self):
        whose = zip(_TITLES[self.tab], (self.account, self.category, self.party), strict=False)
        return {"Date": self.day, "Amount": self.amount, **dict(whose), "Reference": self.reference}

    @property
    def as_item(self):
        said = self.day, self.amount, self.category, self.account or CURRENT
        return Item(self.tab, *said)

    def __str__(self):
        said = " | ".join(str(cell or "") for cell in self.cells.values())
        return said + (f" (a slip for {self.money})" if self.slip_of else "")


class Bookkeeper(Typist):
    TABS = (EXPENSES, INCOME, TRANSFERS)
    ORDERS = ("category", "day", "amount")

    def tell(self, money, day):
        party, account, reference = money.party, money.account, money.serial
        if reference and reference.isdigit():
            reference = self.spell_cheque(reference)
        if self.is_terse or self._does(SERIAL_LEFT_OUT):
            reference = None
        if self._does(PAYEE_LEFT_BLANK):
            party = None
        if account == CURRENT and money.sheet != TRANSFERS and self._does(MAIN_ACCOUNT_LEFT_BLANK):
            account = None
        return ItemTelling(money, day, money.amount, money.category, account, party, reference)

    def before_typing(self):
        self.tab = self.random.choice((EXPENSES, *self.TABS))
        super().before_typing()

    def _slip(self, right):
        where = self._one_of(SLIP_IN)
        wrong = self._wrong_figures(right, where)
        if where == "category" and right.tab != TRANSFERS:
            wrong["category"] = "Cleaning" if right.tab == EXPENSES else "Other income"
        if where == "account" and right.tab == TRANSFERS:
            wrong |= {"account": right.category, "category": right.account}
        elif where == "account":
            wrong["account"] = self.random.choice((CURRENT, SAVINGS, CASH_BOX))
        if where == "payee" and right.party:
            wrong["party"] = self.random.choice((right.party[:-1], *SUPPLIERS))
        slip = replace(right, **wrong, slip_of=right)
        said, meant = ((e.day, e.as_item.moves, e.party, e.reference) for e in (slip, right))
        is_true_of_another = any(
            (item.day, item.moves) == said[:2]
            for item in self.truth.items
            if item is not right.money
        )
        return right if said == meant or is_true_of_another else slip
