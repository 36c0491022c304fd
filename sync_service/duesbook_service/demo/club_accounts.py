"""The rest of the rowing club's money, as its treasurer would have typed it."""

from datetime import date
from decimal import Decimal

from duesbook_ledger.core.values.years import Years
from duesbook_service.demo.sample import Rows, calendar_of

_Entry = tuple[int, int, str, str, str, str | None]  # month, day, amount, category, party, fund

OPENING_BALANCE = Decimal("3150.00")

_BANK, _CASH, _CARDS, _FUND = "Current Account", "Cash Box", "Card Reader", "New Boat Fund"
_BUDGET = {
    "Subscriptions": 1700,
    "Fundraising": 600,
    "Moorings": 720,
    "Insurance": 450,
    "Affiliation fees": 160,
    "Repairs": 400,
    "Equipment": 900,
}
_SPENT = (
    *((month, 1, "180.00", "Moorings", "Thames Moorings Ltd", None) for month in range(-11, 7, 3)),
    (-12, 20, "412.50", "Insurance", "Quayside Mutual", None),
    (-10, 5, "150.00", "Affiliation fees", "River Rowing Union", None),
    (-5, 17, "268.40", "Repairs", "Eyot Boatyard", None),
    (0, 20, "436.00", "Insurance", "Quayside Mutual", None),
    (2, 5, "155.00", "Affiliation fees", "River Rowing Union", None),
    (3, 22, "840.00", "Equipment", "Swift Oars", _FUND),
)
_RECEIVED = (
    (-7, 10, "1500.00", "Grants", "Borough Sports Trust", _FUND),
    (-4, 24, "485.00", "Fundraising", "Regatta stall", None),
    (4, 24, "530.00", "Fundraising", "Regatta stall", None),
)
_PAID_IN = (
    (-12, 17, "456.00", _CARDS, "CARD READER PAYOUT"),
    (0, 12, "369.60", _CARDS, "CARD READER PAYOUT"),
    (1, 18, "90.00", _CASH, "CASH PAID IN"),
)


def rows(today: date, years: Years) -> Rows:
    day = calendar_of(today)
    opened = {"Opening Date": day(-12, 1)}

    def typed(party: str, entries: tuple[_Entry, ...]) -> list[dict[str, object]]:
        titles = "Date", "Amount", "Category", party, "Fund"
        cells = ((day(m, d), Decimal(amount), *rest) for m, d, amount, *rest in sorted(entries))
        return [dict(zip(titles, each, strict=True)) for each in cells]

    claim = {"Payee": "Chandlery", "Claimed By": "M004", "Description": "Varnish and tape"}
    return {
        "Accounts": [
            {
                "Account": _BANK,
                "Type": "Bank",
                "Opening Balance": OPENING_BALANCE,
                "Methods": "Cheque",
                **opened,
            },
            {
                "Account": _CASH,
                "Type": "Cash",
                "Opening Balance": Decimal(35),
                "Methods": "Cash",
                **opened,
            },
            {"Account": _CARDS, "Type": "Provider", "Methods": "Card"},
            {"Account": "Moorings", "Type": "Expense"},
        ],
        "Funds": [{"Fund": _FUND, "Restricted": "yes"}],
        "Expenses": [
            *typed("Payee", _SPENT),
            {"Date": day(6, 9), "Amount": Decimal("46.80"), "Category": "Repairs", **claim},
        ],
        "Other Income": typed("Payer", _RECEIVED),
        "Transfers": [
            {"Date": day(month, of_month), "Amount": Decimal(amount), "From": source, "To": _BANK}
            for month, of_month, amount, source, _words in _PAID_IN
        ],
        "Budget": [
            {
                "Year": years.label(years.containing(today)),
                "Category": name,
                "Amount": Decimal(sum_),
            }
            for name, sum_ in _BUDGET.items()
        ],
    }


def banked(today: date) -> list[tuple[date, str, Decimal]]:
    day = calendar_of(today)
    lines = [
        (day(month, of_month), party.upper(), sign * Decimal(amount))
        for sign, entries in ((-1, _SPENT), (1, _RECEIVED))
        for month, of_month, amount, _category, party, _fund in entries
    ]
    return lines + [(day(m, d), words, Decimal(amount)) for m, d, amount, _, words in _PAID_IN]
