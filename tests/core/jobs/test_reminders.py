from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from club import TREASURER
from duesbook_ledger.core.jobs import deliveries, letters, reminders
from duesbook_ledger.core.jobs.options import load_options, set_option
from duesbook_ledger.core.jobs.sparing import sparing_on
from duesbook_ledger.core.values.errors import DuesbookError
from duesbook_service.cli import duesbook
from duesbook_service.jobs import reminding
from duesbook_service.jobs.scheduler import run_due

CHARGES = "# Charges\nMember No | Date | Amount | Description | Due Date\n"
PAYMENTS = "# Payments\nMember No | Date | Amount\n"
ARREARS = "# Opening Balances\nMember No | Date | Owing\nM3 | 2026-01-01 | 80"


@pytest.fixture
def club(club):
    club.given(f"""
        # Members
        Member No | Name | Email           | Paid By
        M1        | Ada  | ada@example.org
        M2        | Ben  | ben@example.org | M1
        M3        | Cai  | cai@example.org
        {CHARGES}M1 | 2026-06-01 | 120 | Mooring | 2026-07-01
    """)
    return club


def night(club, day):
    club.now = datetime.fromisoformat(f"2026-{day}T12:00").replace(tzinfo=UTC)
    today = club.book.today()
    sparing = sparing_on(club.book, today)
    reminders.queue_reminders(club.book, load_options(club.book), today, ["email"], sparing)


def send(club):
    sent = []
    channels = {"email": lambda address, letter: sent.append((address, letter.text))}
    deliveries.send_due(club.book, load_options(club.book), channels)
    return sent


def raised(club):
    return club.report("reminders", "Member No", "Kind", "Date", "Amount")


def test_each_stage_is_reached_on_its_day_and_only_once(club):
    days = "06-23 06-24 06-24 07-01 07-02 07-14 07-15 07-30 07-31 12-01"
    for day in days.split():
        night(club, day)
    assert raised(club) == [
        "M1 | due soon | 2026-06-24 | 120",
        "M1 | overdue | 2026-07-02 | 120",
        "M1 | still overdue | 2026-07-15 | 120",
        "M1 | final | 2026-07-31 | 120",
    ]


def test_after_a_long_gap_only_the_latest_stage_goes(club):
    night(club, "09-01")
    night(club, "09-02")
    assert raised(club) == ["M1 | final | 2026-09-01 | 120"]


def test_a_reminder_still_queued_gives_way_to_a_later_one(club):
    night(club, "06-24")
    night(club, "07-02")
    assert len(send(club)) == 1
    assert club.report("reminders", "Status") == ["email cancelled", "email sent"]


def test_a_households_payer_gets_one_message_for_all(club):
    club.given(CHARGES + "M2 | 2026-06-01 | 30 | Locker | 2026-07-01")
    night(club, "07-02")
    [(address, text)] = send(club)
    assert address == "ada@example.org"
    assert "150.00 to pay" in text
    assert "30.00 for Locker (M2), overdue since" in text


def test_the_amount_is_what_is_owed_at_the_time_of_sending(club):
    night(club, "07-02")
    club.given(PAYMENTS + "M1 | 2026-07-02 | 50")
    assert "70.00 to pay" in send(club)[0][1]
    club.given("""
        # Corrections
        Action  | Member No | Date       | Reason  | Payment
        Reverse | M1        | 2026-07-02 | Bounced | P1
    """)
    night(club, "07-15")
    assert "120.00 to pay" in send(club)[0][1]


def test_nothing_goes_to_someone_who_has_paid_meanwhile(club):
    night(club, "07-02")
    club.given(PAYMENTS + "M1 | 2026-07-02 | 120")
    assert send(club) == []
    assert club.report("reminders", "Status") == ["email cancelled"]


@pytest.mark.parametrize("rows", [ARREARS, CHARGES + "M3 | 2026-01-01 | 80 | Locker"])
def test_old_arrears_get_one_reminder_in_the_app_and_no_email_unasked(club, rows):
    club.given(rows)
    night(club, "06-15")
    night(club, "06-16")
    assert club.report("reminders", "Kind", "Status") == ["old arrears | in app"]
    assert send(club) == []
    set_option(club.book, reminders.REMIND_OLD, "yes", TREASURER)
    night(club, "06-17")
    night(club, "06-18")
    assert [address for address, _ in send(club)] == ["cai@example.org"]


def test_a_queued_email_does_not_go_when_only_old_arrears_are_left(club):
    club.given(ARREARS.replace("M3", "M1").replace("2026", "2025"))
    night(club, "07-02")
    club.given("""
        # Corrections
        Action | Member No | Date       | Reason  | Charge
        Waive  | M1        | 2026-07-02 | No boat | 1
    """)
    assert send(club) == []


def test_nothing_leaves_the_machine_by_default(club):
    club.now = datetime(2026, 7, 2, 12, tzinfo=UTC)
    assert [ran.job for ran in run_due(club.book, jobs=reminding.JOBS)] == ["reminders"]
    assert club.report("reminders", "Status") == ["in app"]


def test_a_template_with_an_unknown_field_is_refused(club):
    with pytest.raises(DuesbookError, match=r"may use \$club"):
        set_option(club.book, letters.TEXT, "Dear $nmae", TREASURER)


def test_the_preview_shows_the_edited_words_and_records_nothing(new_club):
    club = new_club()
    club.now = datetime(2020, 1, 1, 12, tzinfo=UTC)  # the command goes by the real clock
    club.given(f"# Members\nMember No | Name\nM1 | Ada\n{CHARGES}M1 | 2020-01-01 | 9 | Locker")
    set_option(club.book, letters.TEXT, "Ahoy $name,\\nquote $member_no.", TREASURER)
    shown = CliRunner().invoke(duesbook, ["reminders", "--db", club.location]).output
    assert "M1, final: in the app only" in shown
    assert "Ahoy Ada,\nquote M1." in shown
    assert club.query("SELECT COUNT(*) FROM Reminders") == [(0,)]
