"""The members' side of the year-end: what was billed, paid and applied, and what is left."""

from collections.abc import Iterable, Sequence

from duesbook_ledger.core.reporting.catalogue import REPORTS
from duesbook_ledger.core.reporting.reports.arrears import BANDS
from duesbook_ledger.core.reporting.year_end.declaring import (
    NIL,
    SUMMARY,
    Block,
    Section,
    Sum,
    Tie,
    Where,
    YearEndPart,
    total,
)
from duesbook_ledger.core.values.records import ChargeKind
from duesbook_ledger.core.values.text import listed

MOVED_IN = "Brought in or moved"


def position(column: str) -> Sum:
    return total("Positions", column)


def _billing(heading: str) -> Sum:
    return total("Billing", "Amount", Where("Heading", "=", heading))


def _movement(heading: str) -> Sum:
    return total("Credit Movements", "Amount", Where("Heading", "=", heading))


_RECEIVED = total("Payments", "Amount")
_PAID_BACK = -_movement("Paid Back")
_APPLIED = total("Allocations", "Allocated")
_OWING, _CREDIT = position("Closing Owing"), total("Credit Held", "Credit")

# Each roll-forward's lines, with their signs, so that they add up to the closing figure.
_OWING_LINES = {
    "Owing at the start": position("Opening Owing"),
    "Billed": _billing("Billed"),
    "Waived": _billing("Waived"),
    "Written off": _billing("Written Off"),
    "Payments applied": -_APPLIED,
}
_CREDIT_LINES = {
    "Credit at the start": position("Opening Credit"),
    "Payments received": _RECEIVED,
    MOVED_IN: _movement("Moved In"),
    "Refunded or reversed": -_PAID_BACK,
    "Donated": _movement("Donated"),
    "Applied to charges": -_APPLIED,
}


_SECTIONS = (
    Section("Positions", "Each member's year, from opening to closing.", REPORTS["positions"]),
    Section(
        "Other Charges",
        "The year's other charges, and earlier ones still outstanding.",
        REPORTS["charges"],
        by=("Kind",),
        shows=lambda row, year: (
            row["Kind"] != ChargeKind.SUBSCRIPTION
            and (row["Date"] >= year.start or row["Outstanding"] != 0)
        ),
    ),
    Section("Arrears", "What was overdue, by member and by age.", REPORTS["arrears"]),
    Section("Credit Held", "Members' credit, and what is paid ahead.", REPORTS["credit-held"]),
    Section("Billing", "Each charge raised or adjusted.", REPORTS["billing"], by=("Heading",)),
    Section(
        "Payments",
        "Each payment received in the year.",
        REPORTS["year-payments"],
        by=("Date", "Method"),
    ),
    Section("Allocations", "Which payment paid which charge.", REPORTS["allocations"]),
    Section(
        "Credit Movements",
        "Refunds, reversals, donations and money moved.",
        REPORTS["credit-movements"],
        by=("Date", "Heading"),
    ),
    Section(
        "Corrections",
        "What was put right, by whom, when and why.",
        REPORTS["corrections"],
        shows=lambda row, year: row["Date"] >= year.start,
    ),
)


def part(modules: Sequence[YearEndPart]) -> YearEndPart:
    charge_tabs = [*(tab for each in modules for tab in each.charge_tabs), "Other Charges"]
    cash = {"Refunded or reversed": -_PAID_BACK}
    return YearEndPart(_SECTIONS, _ties(charge_tabs), _blocks(), cash=cash)


def net_cash(lines: Iterable[Sum]) -> Sum:
    """The payments, with these other lines of the Cash tab."""
    return sum(lines, _RECEIVED)


def _blocks() -> list[Block]:
    year = {
        "Billed": _billing("Billed"),
        "Received": _RECEIVED,
        "Paid back": _PAID_BACK,
        "Waived": -_billing("Waived"),
        "Written off": -_billing("Written Off"),
    }
    end = {
        "Owed by members": _OWING,
        "Of which overdue": total("Arrears", "Overdue"),
        "Members' credit": _CREDIT,
    }
    held = {
        "Deferred income: paid for a later year": total("Credit Held", "For Later Years"),
        "Other credit": total("Credit Held", "Unapplied"),
    }
    ages = {band.capitalize(): total("Arrears", band) for band in BANDS}
    return [
        Block(SUMMARY, "In the year", year, charted=True),
        Block(SUMMARY, "At the end of the year", end),
        Block(SUMMARY, "Arrears by age", ages, "Overdue"),
        Block("Roll-forward", "Owed by members", dict(_OWING_LINES), "Owing at the end"),
        Block(
            "Credit and Deferred Income",
            "Members' credit",
            dict(_CREDIT_LINES),
            "Credit at the end",
        ),
        Block("Credit and Deferred Income", "What it is held for", held, "Credit held"),
    ]


def _ties(charge_tabs: Sequence[str]) -> list[Tie]:
    outstanding = (total(tab, "Outstanding") for tab in charge_tabs)
    by_member = {
        "Billed": ("Billing", _billing("Billed")),
        "Waived": ("Billing", -_billing("Waived")),
        "Written Off": ("Billing", -_billing("Written Off")),
        "Applied": ("Allocations", _APPLIED),
        "Used": ("Allocations", _APPLIED),
        "Received": ("Payments", _RECEIVED),
        "Moved In": ("Credit Movements", _movement("Moved In")),
        "Paid Back": ("Credit Movements", _PAID_BACK),
        "Donated": ("Credit Movements", -_movement("Donated")),
        "Closing Credit": ("Credit Held", _CREDIT),
        "Closing Owing": (listed(charge_tabs), sum(outstanding, NIL)),
    }
    return [
        Tie("What is owed rolls forward", sum(_OWING_LINES.values(), NIL), _OWING),
        Tie("Credit rolls forward", sum(_CREDIT_LINES.values(), NIL), _CREDIT),
        *(
            Tie(f"{column} on Positions agrees with {tab}", position(column), other)
            for column, (tab, other) in by_member.items()
        ),
        Tie(
            "The ages on Arrears add up to Overdue",
            sum((total("Arrears", band) for band in BANDS), NIL),
            total("Arrears", "Overdue"),
        ),
    ]
