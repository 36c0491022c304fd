"""One year's figures, read once for all the statements and notes."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property

from duesbook_ledger.core.journal.accounts import is_cash
from duesbook_ledger.core.journal.book_chart import GENERAL_FUND, Chart
from duesbook_ledger.core.reporting.balances import Balance, balances
from duesbook_ledger.core.reporting.contributions import BankProof, contributed
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.modules.accounts.queries import accruals, funds, receipts
from duesbook_ledger.modules.accounts.queries.anonymity import without_names
from duesbook_ledger.modules.accounts.queries.cautions import moved_in_on
from duesbook_ledger.modules.accounts.queries.funds import FundYear, Whose
from duesbook_ledger.modules.accounts.queries.statements import ONE_DAY, Figures, Heading, has_begun


@dataclass
class Year:
    view: View  # at its last day, or today

    @cached_property
    def before(self) -> "Year | None":
        last = self.view.year_start - ONE_DAY
        return Year(replace(self.view, as_of=last)) if has_begun(self.view, last) else None

    @cached_property
    def names(self) -> Chart:
        return self.view.chart()

    @cached_property
    def moved_in(self) -> date | None:
        """If the book took over from earlier records after this year had started."""
        day = moved_in_on(self.view)
        return day if day and self.view.year_start < day <= self.view.as_of else None

    @cached_property
    def moved(self) -> Figures:
        return without_names(self.view)(receipts.receipts_and_payments(self.view))

    @cached_property
    def earned(self) -> Figures:
        return without_names(self.view)(accruals.income_and_expenditure(self.view))

    @cached_property
    def cash(self) -> dict[Whose, FundYear]:
        return funds.cash_years(self.view, self.moved)

    @cached_property
    def funds(self) -> dict[Whose, FundYear]:
        return funds.fund_years(self.view, self.earned)

    @cached_property
    def sheets(self) -> tuple[dict[Heading, Decimal], dict[Heading, Decimal]]:
        return accruals.balance_sheets(self.view)

    @cached_property
    def money_accounts(self) -> list[Balance]:
        found = balances(self.view, self.view.year_start)
        return [each for each in found if is_cash(each.account.stored_as)]

    @cached_property
    def proofs(self) -> list[BankProof]:
        return list(contributed(BankProof, self.view))

    def fund_name(self, fund: str | None) -> str:
        return self.names.name_of(fund) if fund else GENERAL_FUND

    def is_restricted(self, fund: str | None) -> bool:
        return funds.is_restricted(fund, self.names)
