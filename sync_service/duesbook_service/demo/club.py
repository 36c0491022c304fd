"""An invented rowing club, as its secretary would have typed it."""

from datetime import date
from decimal import Decimal

from duesbook_service.demo import club_accounts
from duesbook_service.demo.sample import Rows, Sample, calendar_of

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
_BANK_LINES = (
    "WHITFIELD T M002,22.00",  # typed in already, so it is linked
    "P NAIR SUBS M003,40.00",  # its number makes it certain
    "H FAROUK ROWING,66.00",  # a name alone is only a suggestion
    "MRS J MARSH FOR ELLIE,132.00",
    "GROSS INTEREST,1.84",
    "THAMES MOORINGS LTD,-180.00",
)
_MISTAKES = 3  # the last of the payments
_TERMS: dict[str, dict[str, object]] = {
    "M002": {"Instalments": 12},
    "M004": {"Discount": "10%"},
    "M007": {"Instalments": 4},
}


def rows(today: date) -> Rows:
    years = SAMPLE.settings(today).years
    this_year = years.containing(today)
    last_year = this_year - 1
    day = calendar_of(today)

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
        **club_accounts.rows(today, years),
    }


def _banked(today: date) -> list[tuple[date, str, Decimal]]:
    """What the bank saw before this month: cash and cards reach it only as transfers."""
    lines = club_accounts.banked(today)
    for row in rows(today)["Payments"][:-_MISTAKES]:
        day, amount = row["Date"], Decimal(str(row["Amount"]).removeprefix("£"))
        assert isinstance(day, date)
        if row["Method"] not in ("Cash", "Card") and day < today.replace(day=1):
            lines.append((day, f"{row['Reference']} {row['Member No']}".upper(), amount))
    return [*lines, (calendar_of(today)(0, 12), "UNPAID CHEQUE 100482 M001", Decimal(-264))]


SAMPLE = Sample(
    name="Riverside Rowing Club",
    about="an invented club",
    stem="riverside",
    story=(
        "two years of subscriptions, payments and spending, with instalments,",
        "a discount, a bounced cheque, a restricted grant, a claim and three typing mistakes.",
    ),
    rows=rows,
    reports={"balances": "who owes what, today", "balance-sheet": "what the club has and owes"},
    shown={"balances": ()},
    bank_lines=_BANK_LINES,
    banked=_banked,
    opening_balance=club_accounts.OPENING_BALANCE,
)
