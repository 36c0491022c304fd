"""What the register keeps, who may see it, and lists that have no numbers."""

import csv
import io

import pytest

from club import statuses
from duesbook_ledger.core.reporting.catalogue import REPORTS, run_report
from duesbook_ledger.core.values.errors import DuesbookError, NotAllowedError
from duesbook_workbooks.writing.formats import to_csv

ADA = """# Members
    Member No | Name       | DOB     | Title | Address 1   | Town | Post Code | Notes   | Boat
    M1        | Ada Okafor | 5/3/45  | Dr    | 1 Quay Road | Rye  | TN31 7AA  | - keyed | Puffin"""


def members(club, header, *rows, file="list.xlsx"):
    return club.post("\n".join(("# Members", header, *rows)), file)


def numbers(result):
    return [row.member_no or row.code for row in result.rows]


def test_the_register_returns_details_and_the_clubs_own_columns(club):
    assert club.post(ADA).notes == ['Members: kept your own column "Boat".']
    assert club.report("register", "Date of Birth", "Title", "Address", "Postcode", "Boat") == [
        "1945-03-05 | Dr | 1 Quay Road, Rye | TN31 7AA | Puffin"
    ]
    assert statuses(members(club, "Member No | Name | boat", "M1 | Ada Okafor |")) == [
        "already_posted"
    ]
    members(club, "Member No | Name | boat | Address", "M1 | Ada Okafor | (clear) | (clear)")
    assert club.query("SELECT OwnColumns, PostalAddress FROM Members") == [(None, None)]
    assert club.post(ADA).rows[0].code == "superseded"


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        *(("Sort Code", "20-00-00"), ("Acct No", "12345678"), ("Owes", "40"), ("Apr 25", "20")),
        *(("Misc", "GB33 BUKB 2020 1555 5555 55"), ("Misc", "4242 4242 4242 4242")),
        *(("Age", "12"), ("Message", "New member."), ("Lookup", "#N/A"), ("Ignored: Boat", "Tern")),
    ],
)
def test_money_results_and_bank_details_are_not_kept(club, header, cell):
    members(club, f"Member No | Name | {header}", f"M1 | Ada Okafor | {cell}")
    assert club.query("SELECT OwnColumns FROM Members") == [(None,)]


@pytest.mark.parametrize(
    ("born", "code"),
    [
        *(
            ("5/3/28", "born_in_future"),
            ("1/1/1900", "born_too_early"),
            ("5/3/1920", "centenarian"),
        ),
        *(("5/3/25", "born_after_joining"), ("31/2/2010", "impossible_date"), ("5/3/12", None)),
    ],
)
def test_a_doubtful_birthday_is_queried(club, born, code):
    result = members(club, "Member No | Name | Joined | DOB", f"M1 | Ada | 2020-01-01 | {born}")
    assert result.rows[0].code == code


def test_the_registers_csv_posts_back_as_no_change(club):
    club.post(ADA)
    rows = csv.reader(io.StringIO(to_csv(run_report(club.book, "register"))))
    assert statuses(members(club, *map(" | ".join, rows))) == ["already_posted"]


def test_no_report_shows_an_auditor_a_personal_detail(club):
    club.post(ADA)
    club.post(ADA.replace("Quay", "Mill").replace("Puffin", "Tern").replace("/45", "/46"))
    club.post(ADA, "old.xlsx")
    club.post(ADA.replace("M1", "M2").replace("5/3/45", "31/2/1945"), "bad.xlsx")
    assert len(club.report("to-do", "Kind")) == 2
    with pytest.raises(NotAllowedError):
        run_report(club.book, "register", sees_details=False)
    seen = str(
        [run_report(club.book, n, sees_details=False).rows for n in REPORTS if n != "register"]
    )
    assert [
        e for e in ("Quay", "Mill", "Puffin", "Tern", "1945", "TN31", "keyed") if e in seen
    ] == []
    assert "Mill Road" in str(club.report("audit-trail", "Details"))


HEADER = "Name | Email | Confirm"
INES, TOM = "Ines Varga | ines@example.org", "Tom Quill | tom@example.org"


def test_a_list_without_numbers_gets_the_same_ones_after_any_edit(club):
    first = members(club, HEADER, INES, TOM)
    assert "M0001 Ines Varga and M0002 Tom Quill" in first.notes[0]
    again = members(
        club, HEADER, "Zoe Ash | z@example.org", TOM, "VARGA, Ines | iv@new.org", file="v2"
    )
    assert numbers(again) == ["M0003", "M0002", "M0001"]


def test_new_numbers_follow_the_clubs_own_and_avoid_those_in_the_file(club):
    result = members(club, "Member No | Name | Email", f" | {INES}", f"0107 | {TOM}", " | Juniors")
    assert numbers(result) == ["0108", None, "only_a_name"]


def test_numbers_under_an_unknown_header_are_not_replaced(club):
    with pytest.raises(DuesbookError, match="Member No"):
        members(club, "Roll No | Name", "7 | Ines Varga")


def test_two_people_of_one_name_are_asked_about_and_then_kept_apart(club):
    other = "Tom Quill | junior@example.net"
    assert numbers(members(club, HEADER, TOM, other)) == ["M0001", "name_listed_twice"]
    assert numbers(members(club, HEADER, other, TOM)) == ["perhaps_a_member", "M0001"]
    assert numbers(members(club, HEADER, other + " | yes", TOM)) == ["M0002", "M0001"]
    assert numbers(members(club, HEADER, TOM, other + " | yes")) == ["M0001", "M0002"]
    assert numbers(members(club, HEADER, "Tom Quill")) == ["perhaps_a_member"]
    assert (len(club.report("register", "Name")), club.report("to-do", "Kind")) == (2, ["held row"])


@pytest.mark.parametrize(
    "row",
    ["Tom Quill | other@example.net", "Tom Quil | tom@example.org", "Tom Ash | tom@example.org"],
)
def test_someone_who_may_be_a_member_is_neither_merged_nor_doubled(club, row):
    members(club, HEADER, TOM)
    assert numbers(members(club, HEADER, row, file="another.xlsx")) == ["perhaps_a_member"]


def test_a_family_may_share_an_email(club):
    members(club, HEADER, TOM)
    assert numbers(members(club, HEADER, "Eve Quill | tom@example.org", file="b")) == ["M0002"]


@pytest.mark.parametrize("header", ["Status", "Membership state"])
def test_renewal_passes_over_the_lapsed_until_they_are_active_again(club, header):
    club.given("# Rates\nMembership Type | Year | Annual Fee\nAdult | 2026 | 240")
    header = f"Member No | Name | Type | {header}"
    rows = "1 | Ines | Adult | Active", "2 | Tom | Adult | Expired", "3 | Zoe | Adult | Frozen"
    assert [row.code for row in members(club, header, *rows).rows] == [
        None,
        None,
        "unknown_standing",
    ]
    assert club.renew(2026).notes == ["Not billed (lapsed): 2 Tom."]
    assert club.report("members", "Status", member="2") == ["lapsed"]
    members(club, header, "2 | Tom | Adult | Active")
    assert statuses(club.renew(2026)) == ["already_posted", "posted"]
