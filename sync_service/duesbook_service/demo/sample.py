"""What a demo is made of.

A sample's year always began seven months ago, so that on any day there is one finished year and
one under way, with some money paid, some late and some still to come.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from duesbook_ledger.core.values.settings import RentDue, Settings
from duesbook_ledger.core.values.years import add_months

Rows = dict[str, list[dict[str, object]]]

RECEIPT = "receipt.xlsx"
YEAR_END = "year-end.xlsx"
_MONTHS_IN = 7


@dataclass(frozen=True, slots=True)
class Sample:
    name: str
    about: str
    stem: str  # of its workbook's name, and its book's
    story: Sequence[str]  # what its workbook holds, in lines
    rows: Callable[[date], Rows]  # as typed by that day
    reports: Mapping[str, str]  # that are left as workbooks, with what each tells
    shown: Mapping[str, Sequence[str]]  # the reports that are printed, less these columns
    bank_lines: Sequence[str]  # for a visitor to the console to decide
    modules: Sequence[str] = ()
    # The statement's lines before those, each with its date, from the opening balance on.
    banked: Callable[[date], Sequence[tuple[date, str, Decimal]]] = lambda _today: ()
    opening_balance: Decimal | None = None

    @property
    def entry(self) -> str:
        return f"{self.stem}.xlsx"

    @property
    def book(self) -> str:
        return f"{self.stem}.db"

    @property
    def files(self) -> dict[str, str]:
        return {
            self.entry: "what was typed",
            RECEIPT: "the same rows, each with what became of it",
            **{f"{name}.xlsx": tells for name, tells in self.reports.items()},
            YEAR_END: "last year, for the auditor",
            self.book: "the book itself",
        }

    def settings(self, today: date) -> Settings:
        first_month = calendar_of(today)(0, 1).month
        return Settings(
            name=self.name, time_zone="UTC", first_month=first_month, rent_due=RentDue.ADVANCE
        )


def calendar_of(today: date) -> Callable[[int, int], date]:
    """Gives a day from its month and its number. Month 0 starts this year; -1 ends the last."""
    start = add_months(today.replace(day=1), -_MONTHS_IN)
    return lambda month, of_month: add_months(start, month) + timedelta(days=of_month - 1)
