"""The shop's side of the year-end: stock, sales, orders, stored value and bookings."""

from collections.abc import Iterator

import sqlalchemy as sa

from duesbook_ledger.core.reporting import movements
from duesbook_ledger.core.reporting.catalogue import REPORTS
from duesbook_ledger.core.reporting.declaration import Report, View
from duesbook_ledger.core.reporting.table import (
    CURRENCY,
    MEMBER_NO,
    ColumnKind,
    ReportColumn,
    ReportRow,
    date_columns,
    money_columns,
)
from duesbook_ledger.core.reporting.year_end.declaring import (
    NIL,
    SUMMARY,
    Block,
    Section,
    Tie,
    Where,
    YearEndPart,
    own_balance_of,
    total,
)
from duesbook_ledger.core.reporting.year_end.members import MOVED_IN
from duesbook_ledger.core.storage.schema import charges
from duesbook_ledger.core.values.records import ChargeKind
from duesbook_ledger.modules.shop import accounts
from duesbook_ledger.modules.shop.about import COUNTER, SHOP, STOCK_COSTS
from duesbook_ledger.modules.shop.reports.sales import WITHOUT_COSTS

_PAGE = "Shop"
_BOOKING_INCOME = "Booking Income"
_STILL_OPEN = ("Outstanding", "Refund Due")


def _booking_income(view: View) -> Iterator[ReportRow]:
    billed, who = movements.earned(view), view.people()
    query = (
        sa.select(billed.c.Day, who.c.MemberNo, charges.c.Description)
        .add_columns(*billed.c["Kind", "Amount", "CurrencyCode", "EventID"])
        .join_from(billed, charges, charges.c.ChargeID == billed.c.Number)
        .join(who, who.c.MemberID == billed.c.MemberID)
        .where(charges.c.Account == accounts.BOOKINGS, billed.c.Day >= view.year_start)
        .order_by(*billed.c["Day", "EventID", "Number", "Kind", "Amount"])
    )
    return (tuple(row) for row in view.connection.execute(query))


def _sections() -> list[Section]:
    about = "The year's charges for bookings. A cancellation is negative."
    columns = (
        *date_columns("Date"),
        MEMBER_NO,
        *map(ReportColumn, ("Description", "Kind")),
        *money_columns("Amount"),
        CURRENCY,
        ReportColumn("Event No", ColumnKind.NUMBER),
    )
    income = Report("booking-income", _BOOKING_INCOME, about, columns, _booking_income)
    return [
        Section(
            "Stock",
            "Each product in each location, from opening to closing.",
            REPORTS["stock-by-location"],
        ),
        Section("Sales", "What was shipped less what was returned, by product.", WITHOUT_COSTS),
        Section(
            "Open Orders",
            "Orders with something still to ship, to pay or to refund.",
            REPORTS["orders"],
            shows=lambda row, _: any(row[title] for title in (*_STILL_OPEN, "Not Shipped")),
        ),
        Section("Stored Value", REPORTS["stored-value"].help, REPORTS["stored-value"]),
        Section(
            "Coupons",
            "Coupons issued or used in the year, and earlier ones still good.",
            REPORTS["coupons"],
            shows=lambda row, year: (
                (row["Used On"] or row["Issued"]) >= year.start or row["Owed"] != 0
            ),
        ),
        Section(
            "Bookings",
            "Bookings for the year or later, and earlier ones still to pay or to refund.",
            REPORTS["bookings"],
            shows=lambda row, year: (
                row["Date"] >= year.start or any(row[title] for title in _STILL_OPEN)
            ),
        ),
        Section(_BOOKING_INCOME, about, income),
    ]


def _blocks() -> list[Block]:
    owed = {
        "Stored balances": total("Stored Value", "Balance"),
        "Points, not in the accounts": total("Stored Value", "Points Worth"),
        "Coupons, not in the accounts": total("Stored Value", "Coupons"),
    }
    headline = {
        "Sales": total("Sales", "Sales"),
        "Bookings": total(_BOOKING_INCOME, "Amount"),
        "Owed in balances, points and coupons": total("Stored Value", "Owed"),
    }
    income = {
        "Shipped": total("Sales", "Gross"),
        "Returned": -total("Sales", "Returns"),
        "Bookings": total(_BOOKING_INCOME, "Amount"),
        "Points redeemed": -own_balance_of(accounts.POINTS_REDEEMED),
        "Coupons redeemed": -own_balance_of(accounts.COUPONS_REDEEMED),
    }
    unsettled = {
        "Ordered and not shipped": total("Open Orders", "Not Shipped"),
        "Not yet paid": total("Open Orders", "Outstanding") + total("Bookings", "Outstanding"),
        "Refunds due": total("Open Orders", "Refund Due") + total("Bookings", "Refund Due"),
    }
    return [
        Block(SUMMARY, "Shop", headline),
        Block(_PAGE, "In the year", income, "After points and coupons"),
        Block(_PAGE, "Orders and bookings at the end", unsettled),
        Block(_PAGE, "Stored value at the end", owed, "Owed to members"),
    ]


def _ties() -> list[Tie]:
    with_accounts = {
        "Sales agree": (total("Sales", "Sales"), accounts.SALES),
        "Booking Income agrees": (total(_BOOKING_INCOME, "Amount"), accounts.BOOKINGS),
        "Orders not shipped agree": (total("Open Orders", "Not Shipped"), accounts.UNSHIPPED),
        "Stored balances agree": (total("Stored Value", "Balance"), accounts.STORED_BALANCES),
    }
    return [
        *(
            Tie(f"{claim} with the Trial Balance", figure, -own_balance_of(account))
            for claim, (figure, account) in with_accounts.items()
        ),
        *(
            Tie(
                f"Outstanding on {tab} agrees with Other Charges",
                total(tab, "Outstanding"),
                total("Other Charges", "Outstanding", Where("Kind", "=", kind)),
            )
            for tab, kind in (("Open Orders", ChargeKind.ORDER), ("Bookings", ChargeKind.BOOKING))
        ),
        Tie(
            "Coupons on Stored Value agree with Coupons",
            total("Stored Value", "Coupons"),
            total("Coupons", "Owed"),
        ),
    ]


def _counter() -> YearEndPart:
    report = REPORTS["counter-sales"]
    tab = Section(report.title, report.help, report, by=("Date",), after="Sales")
    cash = {"Counter sales and takings": total(report.title, "Amount")}
    return YearEndPart([tab], [], module=COUNTER, cash=cash)


def _stock_costs() -> YearEndPart:
    report = REPORTS["stock-value"]
    flows = ("Opening", "Brought In", "Bought", "Cost of Sales", "Differences", "Revalued")
    figures = {title.capitalize(): total(report.title, title) for title in flows}
    opening, brought_in, closing = (total(report.title, e) for e in (*flows[:2], "Closing"))
    return YearEndPart(
        [Section(report.title, report.help, report, after="Stock")],
        [
            Tie("Opening stock is last year's closing", opening, closing.last_year),
            Tie("The value of stock rolls forward", sum(figures.values(), NIL), closing),
        ],
        [Block(_PAGE, "Stock at cost", figures, "Closing")],
        STOCK_COSTS,
        valued=closing,
        valued_in_surplus=closing - opening - brought_in,
    )


_RELABELLED = {MOVED_IN: f"{MOVED_IN}, or from stored value"}

DECLARED = (
    YearEndPart(_sections(), _ties(), _blocks(), SHOP, relabelled=_RELABELLED),
    _counter(),
    _stock_costs(),
)
