"""An invented rowing club, as its secretary would have typed it.

Its membership year always began seven months ago, so that on any day there is one finished year
and one under way, with some instalments paid, some late and some still to come.
"""

from datetime import date, timedelta
from decimal import Decimal

from duesbook_ledger.settings import Settings
from duesbook_ledger.years import add_months

Rows = dict[str, list[dict[str, object]]]

_MONTHS_IN = 7
_FEES = {"Adult": (240, 264), "Student": (120, 132), "Social": (40, 45)}  # last year, this year
_MEMBERS = (
    ("M001", "Ada Okafor", "Adult"),
    ("M002", "Tom Whitfield", "Adult"),
    ("M003", "Priya Nair", "Student"),
    ("M004", "Siân Llewellyn", "Adult"),
    ("M005", "Marek Dvořák", "Adult"),
    ("M006", "Grace O'Neill", "Social"),
    ("M007", "Hassan Farouk", "Adult"),
    ("M008", "Ellie Marsh", "Student"),
)
_TERMS: dict[str, dict[str, object]] = {
    "M002": {"Instalments": 12},
    "M004": {"Discount": "10%"},
    "M007": {"Instalments": 4},
}


def settings(today: date) -> Settings:
    first_month = add_months(today, -_MONTHS_IN).month
    return Settings(name="Riverside Rowing Club", time_zone="UTC", first_month=first_month)


def rows(today: date) -> Rows:
    years = settings(today).years
    this_year = years.containing(today)
    last_year = this_year - 1

    def day(month: int, of_month: int) -> date:
        """Months count from the start of this membership year, so last year's are negative."""
        return add_months(years.start(this_year), month) + timedelta(days=of_month - 1)

    def paid(member: str, on: date, amount: int | str, method: str, ref: str) -> dict[str, object]:
        typed = amount if isinstance(amount, str) else Decimal(amount)
        return {
            "Member No": member,
            "Date": on,
            "Amount": typed,
            "Method": method,
            "Reference": ref,
        }

    bounced = "Cheque 100482"
    return {
        "Rates": [
            {"Membership Type": name, "Year": years.label(year), "Annual Fee": Decimal(fee)}
            for name, fees in _FEES.items()
            for year, fee in zip((last_year, this_year), fees, strict=True)
        ],
        "Members": [
            {"Member No": number, "Name": name, "Membership Type": kind, "Joined": day(-12, 1)}
            for number, name, kind in _MEMBERS
        ],
        "Subscriptions": [
            *(
                {"Member No": number, "Year": years.label(year), **_TERMS.get(number, {})}
                for year in (last_year, this_year)
                for number, _name, _kind in _MEMBERS
            ),
            # Priya finishes her degree part way through the year.
            {
                "Member No": "M003",
                "Year": years.label(this_year),
                "Membership Type": "Adult",
                "From": day(4, 1),
            },
        ],
        "Payments": [
            paid("M001", day(-12, 3), 240, "Bank Transfer", "OKAFOR SUBS"),
            paid("M004", day(-12, 8), 216, "Card", "Clubhouse 0412"),
            paid("M006", day(-12, 8), 40, "Cash", "Receipt 17"),
            paid("M003", day(-12, 14), 120, "Card", "Clubhouse 0431"),
            paid("M008", day(-12, 14), 120, "Card", "Clubhouse 0432"),
            paid("M005", day(-11, 20), 200, "Cheque", "Cheque 000731"),
            *(paid("M007", day(m, 1), 60, "Bank Transfer", "FAROUK") for m in (-12, -9, -6, -3)),
            *(paid("M002", day(m, 1), 20, "Standing Order", "WHITFIELD") for m in range(-12, 0)),
            *(paid("M002", day(m, 1), 22, "Standing Order", "WHITFIELD") for m in range(8)),
            paid("M007", day(0, 1), 66, "Bank Transfer", "FAROUK"),
            paid("M001", day(0, 4), 264, "Cheque", bounced),
            paid("M003", day(0, 9), 132, "Card", "Clubhouse 0977"),
            paid("M004", day(0, 9), "£237.60", "Card", "Clubhouse 0978"),
            paid("M006", day(0, 16), 50, "Cash", "Receipt 58"),
            paid("M005", day(1, 12), 304, "Cheque", "Cheque 000764"),  # last year's 40 too
            paid("M007", day(3, 1), 66, "Bank Transfer", "FAROUK"),
            # The mistakes: letters O for noughts, and a sign the wrong way round.
            paid("MO08", day(5, 6), 132, "Card", "Clubhouse 1203"),
            paid("M007", day(6, 1), "66.OO", "Bank Transfer", "FAROUK"),
            paid("M003", day(6, 11), -40, "Cash", "Receipt 71"),
        ],
        "Corrections": [
            {
                "Action": "Reverse",
                "Member No": "M001",
                "Date": day(0, 12),
                "Reason": "Cheque returned unpaid",
                "Payment": bounced,
            }
        ],
    }
