"""The bank's side of the year-end: money that is no member's, and the reconciliation."""

from collections.abc import Iterator
from dataclasses import replace

from duesbook_ledger.core.journal.accounts import PROVIDER_FEES
from duesbook_ledger.core.reporting.declaration import Report, View
from duesbook_ledger.core.reporting.reports import cash_book
from duesbook_ledger.core.reporting.table import (
    ReportRow,
    report_columns,
)
from duesbook_ledger.core.reporting.year_end.accounts import BANK_ROLLS_FORWARD, INCOME_AGREES
from duesbook_ledger.core.reporting.year_end.declaring import (
    SUMMARY,
    Block,
    Section,
    Tie,
    Where,
    YearEndPart,
    YearInQuestion,
    balance_of,
    total,
)
from duesbook_ledger.core.reporting.year_end.members import net_cash
from duesbook_ledger.core.storage.loading import load_all
from duesbook_ledger.core.values.records import PeriodClose
from duesbook_ledger.modules.banking.accounts import SUSPENSE
from duesbook_ledger.modules.banking.reports import reconciliation

_OTHER = "Suspense and Fees"
_ABOUT = "Bank credits going into and out of suspense, and payment providers' fees."
_COLUMNS = report_columns("Date, Kind, Amount, Currency, Event No", money="Amount")
_INTO_SUSPENSE = total(_OTHER, "Amount", Where("Kind", "=", SUSPENSE))
_FEES = -total(_OTHER, "Amount", Where("Kind", "=", cash_book.PROVIDER_FEE))
_UNIDENTIFIED = -balance_of(SUSPENSE)


def _other_rows(view: View) -> Iterator[ReportRow]:
    kinds = SUSPENSE, cash_book.PROVIDER_FEE
    for each in view.connection.execute(cash_book.movements_since(view, view.year_start, *kinds)):
        yield each.Day, each.Kind, each.Amount, each.CurrencyCode, each.EventID


def _as_closed(view: View) -> Iterator[ReportRow]:
    """A statement that is imported after the close changes nothing in the closed year."""
    closed_at = None
    for close in load_all(view.connection, PeriodClose):
        closed_at = (closed_at or close.recorded_at) if close.locked_to >= view.as_of else None
    return reconciliation.rows_known_by(closed_at, view)


_SECTIONS = (
    Section(
        _OTHER,
        _ABOUT,
        Report("suspense-and-fees", _OTHER, _ABOUT, _COLUMNS, _other_rows),
        by=("Date", "Kind"),
        after="Journal",
    ),
    Section(
        "Reconciliation",
        reconciliation.REPORT.help,
        replace(reconciliation.REPORT, rows=_as_closed),
        editable=lambda row: row["Result"] == reconciliation.NOT_POSTED,
        reworded=("Details", "Result"),
    ),
)


def _ties(year: YearInQuestion) -> list[Tie]:
    bank, ledger, difference = (
        total("Reconciliation", column) for column in ("Bank", "Ledger", "Difference")
    )
    return [
        Tie(
            "Suspense rolls forward to the Trial Balance",
            _INTO_SUSPENSE + _UNIDENTIFIED.last_year,
            _UNIDENTIFIED,
            after=BANK_ROLLS_FORWARD,
        ),
        Tie("Providers' fees agree with the Trial Balance", _FEES, balance_of(PROVIDER_FEES)),
        Tie(
            "Ledger on Reconciliation is members' money less fees",
            ledger,
            net_cash(line for line in year.cash.values() if line != _INTO_SUSPENSE),
            after=INCOME_AGREES,
        ),
        Tie("Every difference from the bank is listed", bank - ledger, difference),
    ]


DECLARED = (
    YearEndPart(
        _SECTIONS,
        _ties,
        [Block(SUMMARY, "Accounts", {"Of which not identified": _UNIDENTIFIED})],
        cash={"Into or out of suspense": _INTO_SUSPENSE, "Providers' fees": -_FEES},
    ),
)
