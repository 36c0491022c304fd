"""The views say what the reports say. They go by the database's date, so the books here do too."""

from collections import Counter
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
import sqlalchemy as sa

from books.lettings import let_and_leave
from books.trading import ORDERED, STOCKED
from duesbook_ledger.store.columns import Money


@pytest.fixture
def club(new_club):
    """The year began about six months ago. No date is so near today that time zones tell."""
    now = datetime.now(UTC)
    start = (now - timedelta(days=165)).date().replace(day=1)
    club = new_club(first_month=start.month)
    club.now = now
    year, due = start.year, now.date() - timedelta(days=107)
    day = [start + timedelta(days=10 * number) for number in range(8)]
    club.given(f"""
        # Rates
        Membership Type | Year       | Annual Fee
        Full            | {year}     | 120
        Full            | {year + 1} | 120
        Social          | {year}     | 36.50
        # Members
        Member No | Name | Membership Type
        M1        | Ada  | Full
        M2        | Ben  | Full
        M3        | Cai  | Full
        # Subscriptions
        Member No | Year       | Instalments | Due Date | From     | Membership Type
        M1        | {year}     | 12          | {due}
        M1        | {year + 1}
        M2        | {year}     | 12          | {due}
        M2        | {year}     |             |          | {day[7]} | Social
        M3        | {year}
        # Payments
        Member No | Date     | Amount | Method | For Year
        M1        | {day[1]} | 12.50  | Cash
        M1        | {day[2]} | 50     | Card   | {year + 1}
        M3        | {day[1]} | 130    | Cheque
        M2        | {day[1]} | 5      |        | {year + 2}
        # Corrections
        Action   | Member No | Date     | Reason | Year   | Amount | Payment | Correction
        Increase | M1        | {day[2]} | Levy   | {year} | 7
        Increase | M1        | {day[3]} | Levy   | {year} | 3
        Waive    | M1        | {day[3]} | Ill    | {year} | 4
        Reverse  | M1        | {day[4]} | Slip   |        |        |         | C1
        Refund   | M3        | {day[4]} | Asked
        Reverse  | M3        | {day[5]} | Bounce |        |        | 2
    """)
    return club


def view(club, name, *columns, amounts):
    table = sa.table(name, *map(sa.column, columns), *(sa.column(a, Money) for a in amounts))
    with club.book.reading() as connection:
        return sorted(map(tuple, connection.execute(table.select())), key=str)


def report(club, name, *columns, **options):
    rows = (line.split(" | ") for line in club.report(name, *columns, **options))
    return sorted(((who, *map(Decimal, amounts)) for who, *amounts in rows), key=str)


def test_subscription_balances_are_the_balances_report_with_every_date_counted(club):
    amounts = "Adjusted", "Paid", "Outstanding"
    found = view(club, "SubscriptionBalances", "MemberNo", amounts=amounts)
    assert len(found) == 5
    expected = report(club, "balances", "Member No", *amounts, as_of="2199-01-01")
    assert Counter(found) == Counter(expected)


def test_arrears_are_the_arrears_report_part_by_part(club):
    overdue = Counter()
    for member_no, amount in view(club, "Arrears", "MemberNo", amounts=["Overdue"]):
        overdue[member_no] += amount
    assert overdue == dict(report(club, "arrears", "Member No", "Overdue"))
    assert (overdue["M1"], overdue["M3"]) == (Decimal("26.50"), 130)


def test_arrears_under_leases_are_the_arrears_report_too(club):
    let_and_leave(club)
    found = view(club, "Arrears", "MemberNo", amounts=["Overdue"])
    assert [row for row in found if row[0] == "T2"] == [("T2", 100), ("T2", 270), ("T2", 300)]
    assert ("T2", 670) in report(club, "arrears", "Member No", "Overdue")


def test_payment_history_shows_every_payment_allocated_or_not(club):
    assert view(club, "PaymentHistory", "PaymentID", "IsReversed", amounts=["AllocatedAmount"]) == [
        (1, 0, Decimal("12.50")),
        (2, 1, -120),
        (2, 1, 120),
        (3, 0, None),
        (4, 0, 50),
    ]


def test_the_journal_shows_each_entry_with_its_reason(club):
    rows = view(club, "Journal", "FromAccount", "ToMemberNo", "Reason", amounts=["Quantity"])
    assert len(rows) == club.query("SELECT COUNT(*) FROM Entries")[0][0]
    assert ("bank", "M3", "Bounce", 130) in rows


def test_an_order_is_overdue_for_all_its_lines_and_its_goods_are_not_in_the_journal(club):
    club.given(STOCKED)
    club.given(ORDERED)
    club.given("# Payments\nMember No | Date | Amount\nS1 | 2025-03-02 | 70")
    found = view(club, "Arrears", "MemberNo", amounts=["Overdue"])
    assert [row for row in found if row[0][0] == "S"] == [("S1", 30), ("S2", 15)]
    assert ("S1", 30) in report(club, "arrears", "Member No", "Overdue")
    assert "product" not in str(view(club, "Journal", "ResourceCode", amounts=[]))
