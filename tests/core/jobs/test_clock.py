"""A clock that jumps, and a machine that has been off for months."""

from datetime import date, timedelta

import pytest

from club import TREASURER
from duesbook_ledger.core.administration import access
from duesbook_ledger.core.jobs import clock, late_fees
from duesbook_ledger.core.jobs.options import set_option
from duesbook_ledger.core.values.errors import DuesbookError
from duesbook_ledger.core.values.roles import Role
from duesbook_service.app import create_app
from duesbook_service.jobs.scheduler import run_due

YEAR = timedelta(days=365)


@pytest.fixture
def club(club):
    club.given("""
        # Members
        Member No | Name | Email
        M1        | Ada  | ada@example.org
        # Charges
        Member No | Date       | Amount | Description | Due Date
        M1        | 2026-06-14 | 120    | Mooring     | 2026-07-31
    """)
    set_option(club.book, late_fees.FEE, "5", TREASURER)
    return club


def ran(club, as_of=None):
    return [each.job for each in run_due(club.book, as_of)]


@pytest.mark.parametrize("has_run", [True, False])
@pytest.mark.parametrize("jump", [YEAR, -YEAR])
def test_a_jump_stops_every_job_until_the_clock_is_put_right(club, mail_server, jump, has_run):
    mailbox = mail_server()
    if has_run:
        ran(club)
    club.now += jump
    assert ran(club) == ran(club) == ["clock"]
    assert (club.report("to-do", "Kind"), mailbox.messages) == (["clock jump"], [])
    club.now -= jump - timedelta(days=1)
    assert "late-fees" in ran(club)
    assert (club.report("to-do", "Kind"), club.report("charges", "Due")) == ([], ["120"])


def test_neither_waiting_nor_posting_makes_a_wrong_clock_right(club):
    ran(club)
    club.now += YEAR
    club.given("# Payments\nMember No | Date | Amount\nM1 | 2026-06-15 | 5")
    for _ in range(3):
        assert ran(club) == ["clock"]
        club.now += timedelta(days=2)


def test_a_machine_that_was_off_catches_up_once_a_person_gives_the_date(club):
    ran(club)
    club.now += timedelta(days=120)
    with pytest.raises(DuesbookError, match="The clock says 13 Oct 2026, not 16 Jun 2026"):
        clock.confirm(club.book, date(2026, 6, 16), TREASURER)
    assert ran(club) == ["clock"]
    clock.confirm(club.book, date(2026, 10, 13), TREASURER)
    assert club.report("to-do", "Kind") == []
    assert "late-fees" in ran(club)
    assert club.report("charges", "Due") == ["120", "5"]


def test_jobs_that_run_only_every_other_month_are_never_stopped(club):
    for _ in range(4):
        club.now += timedelta(days=62)
        assert "clock" not in ran(club)


def test_nights_run_under_a_wrong_date_run_again_when_they_really_come(club):
    club.now += YEAR
    club.confirm_date()
    ran(club)
    club.now -= YEAR
    club.confirm_date()
    club.now += YEAR
    club.confirm_date()
    assert "verify" in ran(club)


def test_a_past_date_still_runs_but_is_no_way_round_the_question(club):
    ran(club)
    club.now += YEAR
    assert ran(club, date(2026, 6, 20)) == ["late-fees", "overdue", "reminders", "verify"]
    assert ran(club, club.book.today() - timedelta(days=1)) == ran(club) == ["clock"]


def test_finance_confirms_the_date_through_the_api(club):
    club.now += YEAR
    client = create_app(club.book).test_client()

    def confirm(role, today):
        token = access.add_user(club.book, f"{role}{today}", role, TREASURER)
        headers = {"Authorization": f"Bearer {token}"}
        path = "/api/v1/clock-confirmations"
        return client.post(path, json={"today": today}, headers=headers).status_code

    assert confirm(Role.SECRETARY, "2027-06-15") == 403
    assert confirm(Role.FINANCE, "2026-06-15") == 400
    assert ran(club) == ["clock"]
    assert confirm(Role.FINANCE, "2027-06-15") == 200
    assert "clock" not in ran(club)
