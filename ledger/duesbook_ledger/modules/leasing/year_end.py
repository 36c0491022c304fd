"""The landlord's side of the year-end: the rent roll, bills, deposits and move-outs."""

from collections.abc import Iterator

from duesbook_ledger.core.journal.chart import ledger_account
from duesbook_ledger.core.reporting.catalogue import REPORTS
from duesbook_ledger.core.reporting.declaration import Report, View
from duesbook_ledger.core.reporting.reports import cash_book
from duesbook_ledger.core.reporting.table import (
    CURRENCY,
    MEMBER_NO,
    ColumnKind,
    ReportColumn,
    ReportRow,
)
from duesbook_ledger.core.reporting.year_end.accounts import INCOME
from duesbook_ledger.core.reporting.year_end.declaring import (
    NIL,
    SUMMARY,
    Block,
    Section,
    Tie,
    Where,
    YearEndPart,
    balance_of,
    own_balance_of,
    total,
)
from duesbook_ledger.core.values.records import ChargeKind
from duesbook_ledger.modules.leasing import accounts
from duesbook_ledger.modules.leasing.about import LEASES
from duesbook_ledger.modules.leasing.queries.earnings import EARLIER_RENT
from duesbook_ledger.modules.leasing.queries.settlement_positions import SettlementStatus
from duesbook_ledger.modules.leasing.reports.settlements import AS_DRAWN_UP

_SCHEME_MOVES = "Deposit Schemes"
_PAGE = "Rent and Deposits"
_KINDS = (
    ChargeKind.RENT,
    ChargeKind.DEPOSIT,
    ChargeKind.WATER,
    ChargeKind.ELECTRICITY,
    ChargeKind.OTHER,
)
_INCOME = (
    accounts.RENT,
    accounts.WATER,
    accounts.ELECTRICITY,
    accounts.DAMAGE,
    accounts.LEASE_CHARGES,
)


def _scheme_rows(view: View) -> Iterator[ReportRow]:
    query = cash_book.movements_since(view, view.year_start, accounts.DEPOSIT_SCHEME)
    for each in view.connection.execute(query):
        yield each.Day, each.MemberNo, each.Amount, each.CurrencyCode, each.EventID


def _sections() -> list[Section]:
    about = "Deposits coming back to the bank from protection schemes. One lodged is negative."
    columns = (
        ReportColumn("Date", ColumnKind.DATE),
        MEMBER_NO,
        ReportColumn("Amount", ColumnKind.MONEY),
        CURRENCY,
        ReportColumn("Event No", ColumnKind.NUMBER),
    )
    moves = Report("deposit-schemes", _SCHEME_MOVES, about, columns, _scheme_rows)
    return [
        Section(
            "Rent Roll",
            "The leases that were running on the year's last day.",
            REPORTS["rent-roll"],
            reworded=("Room", "Building"),
        ),
        Section(
            "Bills",
            "The year's bills under leases, and earlier ones still outstanding.",
            REPORTS["bills"],
            shows=lambda row, year: (
                row["Date"] <= year.end and (row["Date"] >= year.start or row["Outstanding"] != 0)
            ),
        ),
        Section("Deposits", REPORTS["deposits"].help, REPORTS["deposits"], reworded=("Room",)),
        Section(_SCHEME_MOVES, about, moves, by=("Date",)),
        Section(
            "Settlements",
            "The year's move-outs, and earlier ones not yet approved or refunded.",
            AS_DRAWN_UP,
            shows=lambda row, year: (
                (row["Approved"] or year.end) >= year.start
                or row["Status"] == SettlementStatus.VOID
                or row["Refund Due"] != 0
            ),
        ),
    ]


def _blocks() -> list[Block]:
    held, with_scheme = total("Deposits", "Held"), total("Deposits", "With Scheme")
    end = {
        "Monthly rent roll": total("Rent Roll", "Monthly Rent"),
        "Owed under leases": total("Bills", "Outstanding"),
        "Tenants' deposits paid and held": held,
    }
    income = {ledger_account(name).name: -own_balance_of(name) for name in _INCOME}
    deposits = {
        "Held by the landlord": held - with_scheme,
        "With a protection scheme": with_scheme,
        "Billed and not yet paid": total("Deposits", "Not Yet Paid"),
    }
    return [
        Block(SUMMARY, "Leases", end),
        Block(_PAGE, "Income billed under leases", income, "Billed in the year"),
        Block(_PAGE, "Deposits", deposits, "Deposits held"),
    ]


def _ties() -> list[Tie]:
    charged = (total("Other Charges", "Outstanding", Where("Kind", "=", kind)) for kind in _KINDS)
    return [
        Tie(
            "Deposits agree with the Trial Balance",
            total("Deposits", "Held") + total("Deposits", "Not Yet Paid"),
            -balance_of(accounts.DEPOSITS),
        ),
        Tie(
            "Deposits with a scheme agree with the Trial Balance",
            total("Deposits", "With Scheme"),
            balance_of(accounts.DEPOSIT_SCHEME),
        ),
        Tie(
            "Outstanding on Bills agrees with Other Charges",
            total("Bills", "Outstanding"),
            sum(charged, NIL),
        ),
    ]


DECLARED = (
    YearEndPart(
        _sections(),
        _ties(),
        _blocks(),
        LEASES,
        cash={"To or from deposit schemes": total(_SCHEME_MOVES, "Amount")},
        earlier_income=INCOME.only(Where("Account", "=", EARLIER_RENT.name)),
    ),
)
