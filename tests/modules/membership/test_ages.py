"""Renewal moves members on by their age on the year's first day."""

import pytest

from club import Club, statuses

RATES = "# Rates\nMembership Type | Year | Annual Fee | Up To Age | Then\n"
MEMBERS = """# Members
    Member No | Name | Membership Type | Date of Birth
    M1        | Ann  | Junior          | 2008-04-01
    M2        | Bob  | Junior          | 2008-04-02
    M3        | Cai  | Junior
    M4        | Dee  | Adult           | 2012-01-01"""


@pytest.fixture
def club(tmp_path):
    club = Club(str(tmp_path / "book.db"), first_month=4)
    club.given(RATES + "Junior | 2025 | 72 | 17 | Adult\nAdult | 2025 | 240\n" + MEMBERS)
    club.renew(2025)
    club.given(RATES + "Junior | 2026 | 72\nAdult | 2026 | 250")
    yield club
    club.book.close()


def test_the_preview_names_everyone_whose_type_or_fee_changes(club):
    assert club.renew(2026, check=True).notes == [
        "Type changes from Junior to Adult: M1 Ann.",
        "Billed as Junior with no Date of Birth to check: M3 Cai.",
        "Fee changes from £72.00 to £250.00: M1 Ann.",
        "Fee changes from £240.00 to £250.00: M4 Dee.",
    ]
    assert club.report("members", "Membership Type", member="M1") == ["Junior"]


def test_whoever_is_18_on_the_first_day_moves_on_and_the_old_list_does_not_move_them_back(club):
    assert [row.amount for row in club.renew(2026).rows] == [250, 72, 72, 250]
    assert (
        set(statuses(club.post(MEMBERS))) == set(statuses(club.renew(2026))) == {"already_posted"}
    )
    assert club.report("members", "Membership Type") == ["Adult", "Junior", "Junior", "Adult"]
    assert club.faults() == []


def test_a_limit_can_be_lifted(club):
    club.given(RATES + "Junior | 2026 | 72 | (clear)")
    assert club.renew(2026).rows[0].amount == 72


def test_a_member_may_pass_through_several_types_but_not_round_a_ring(club):
    club.given(RATES + "Adult | 2026 | 250 | 15 | Junior")
    assert club.renew(2026, check=True).rows[0].code == "ages_in_a_ring"
    club.given(RATES + "Adult | 2026 | 250 | 16 | Senior\nSenior | 2026 | 100")
    assert club.renew(2026).rows[0].amount == 100


@pytest.mark.parametrize(
    ("cells", "code"),
    [
        ("11 |", "half_an_age_limit"),
        ("11 | Junoir", "unknown_type"),
        ("2015 | Junior", "age_too_high"),
    ],
)
def test_an_age_limit_needs_an_age_and_a_type(club, cells, code):
    assert club.post(f"{RATES}Cadet | 2026 | 30 | {cells}").rows[0].code == code
