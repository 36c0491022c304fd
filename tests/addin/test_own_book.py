"""A workbook stays with the book that it was posted to, by whichever way it is sent."""

import gzip
import io
import re
import shutil
from contextlib import ExitStack
from datetime import date, datetime
from pathlib import Path

import pytest
from click.testing import CliRunner

from addin.conftest import Service
from books.rowing import ROWERS
from club import TREASURER
from duesbook_addin import connection
from duesbook_addin.marking import read_mark, write_mark
from duesbook_ledger.core.administration import access
from duesbook_ledger.core.administration.copying import back_up
from duesbook_ledger.core.administration.restoring import restore
from duesbook_ledger.core.posting.same_book import require_same_book
from duesbook_ledger.core.reporting.catalogue import run_report
from duesbook_ledger.core.reporting.lists import BookLists
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.values.marks import BookMark, Traces
from duesbook_ledger.core.values.roles import Role
from duesbook_ledger.core.values.settings import Settings
from duesbook_service.app import create_app
from duesbook_service.cli import duesbook
from duesbook_service.server import serving
from duesbook_workbooks.traces import saved_mark
from duesbook_workbooks.writing.template import write_template

pytestmark = pytest.mark.sqlite_only


def run(*arguments, **env):
    return CliRunner().invoke(duesbook, map(str, arguments), env=env, catch_exceptions=False)


def payments(book):
    return len(run_report(book, "payments").rows)


def id_of(file):
    with Book.open(str(file)) as book:
        return require_same_book(book, Traces(None, {})).id


@pytest.fixture
def connect():
    with ExitStack() as stack:
        services = {}

        def connect(book):
            if book not in services:
                services[book] = stack.enter_context(Service(book))
            connection.store(services[book].address, services[book].tokens[Role.FINANCE])
            return services[book]

        yield connect


@pytest.fixture
def other(new_club):
    club = new_club(name='The "Other" Club')
    club.given(ROWERS)
    return club


@pytest.fixture
def entries(excel, rowers, connect, tmp_path):
    """Open, with one payment typed, and connected to the rowers' book."""
    rows = {"Payments": [{"Member No": "M1", "Date": date(2025, 4, 3), "Amount": 60}]}
    write_template(rowers.book.settings, BookLists([], [], []), tmp_path / "entries.xlsx", rows)
    excel.open(tmp_path / "entries.xlsx")
    connect(rowers.book)
    return tmp_path / "entries.xlsx"


@pytest.fixture(params=["marked", "unmarked"])
def posted(request, excel, entries):
    """The same, posted and saved. A workbook that release 0.1.0 posted has no mark."""
    excel.click("post")
    if request.param == "unmarked":
        write_mark(excel.book, None)
    excel.save()
    return entries


@pytest.mark.parametrize("button", ["post", "check", "correct_selected_row", "refresh"])
def test_another_book_stops_the_ribbon_and_both_are_named(excel, entries, other, connect, button):
    excel.click("post")
    before = excel.rows("Payments")
    connect(other.book)
    [(kind, text)] = excel.click(button)
    assert kind == "warn"
    assert re.search(r'Our Club \(ID \w{6}\).*The "Other" Club \(ID \w{6}\)', text)
    assert "Change Book" in text
    assert (excel.rows("Payments"), payments(other.book)) == (before, 0)


def test_change_book_is_the_way_on_and_asks_first(excel, posted, rowers, other, connect):
    connect(other.book)
    excel.click("change_book", False)
    assert "Change Book" in excel.click("post")[0][1]
    assert payments(other.book) == 0
    excel.click("change_book", True)
    assert excel.column("Payments", "Status") == [None]
    excel.click("post")
    assert payments(other.book) == 1
    connect(rowers.book)
    assert 'posted to The "Other" Club' in excel.click("post")[0][1]


def test_its_own_book_takes_it_again_and_marks_it(excel, posted):
    assert "as it is" in excel.click("change_book")[0][1]
    assert "1 already posted" in excel.click("post")[0][1]
    assert read_mark(excel.book).name == "Our Club"


def test_only_a_post_that_the_book_takes_marks_a_workbook(excel, entries, new_club, connect):
    assert saved_mark(io.BytesIO(entries.read_bytes())) is None
    excel.click("check")
    connect(new_club(name="Empty").book)
    assert "1 refused" in excel.click("post")[0][1]
    assert read_mark(excel.book) is None


def test_a_book_restored_to_before_the_post_takes_it(excel, entries, rowers, connect, tmp_path):
    back_up(rowers.book, tmp_path / "backup.db", TREASURER)
    excel.click("post")
    restore(tmp_path / "backup.db", str(tmp_path / "restored.db"), TREASURER)
    with Book.open(str(tmp_path / "restored.db")) as restored, serving(restored) as address:
        connection.store(address, connection.stored_token(connection.stored_address()))
        assert "1 posted" in excel.click("post")[0][1]


def test_the_command_stops_here_and_through_a_service(posted, rowers, other, connect):
    service = connect(other.book)
    token = service.tokens[Role.SECRETARY]
    for place in (["--db", other.location], ["--server", service.address, "--token", token]):
        ran = run("post", posted, *place)
        assert (ran.exit_code, "--to-this-book" in ran.stderr) == (2, True)
    assert payments(other.book) == 0
    assert run("post", posted, "--db", rowers.location).exit_code == 0
    assert run("post", posted, "--db", other.location, "--to-this-book").exit_code == 0
    assert (payments(rowers.book), payments(other.book)) == (1, 1)


def test_the_inbox_stops(posted, other, tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    shutil.copy(posted, inbox)
    run("option", "inbox", inbox, "--db", other.location)
    run("option", "inbox-quiet-minutes", 0, "--db", other.location)
    run("confirm-clock", datetime.now(other.book.settings.zone).date(), "--db", other.location)
    run("run-jobs", "--db", other.location)
    assert payments(other.book) == 0
    assert "Change Book" in run("report", "to-do", "--format=csv", "--db", other.location).stdout


def test_the_console_stops_and_offers_a_way_on(posted, other):
    browser = create_app(other.book).test_client()

    def send(path, page, **fields):
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text))
        return browser.post(f"/console/{path}", data=hidden | fields)

    token = access.add_user(other.book, "Pat", Role.SECRETARY, TREASURER)
    send("sign-in", browser.get("/console/sign-in"), token=token)
    file = io.BytesIO(posted.read_bytes()), posted.name
    stopped = send("upload", browser.get("/console/upload"), file=file, post="")
    assert (stopped.status_code, payments(other.book)) == (409, 0)
    send("upload", send("upload", stopped, to_this_book=""), post="")
    assert payments(other.book) == 1


def test_a_clubs_own_status_is_no_sign_of_another_book(rowers, tmp_path):
    file = tmp_path / "own.csv"
    file.write_text("Member No,Date,Amount,Row ID,Status\nM1,2025-04-03,60,7,Posted\n")
    assert run("post", file, "--db", rowers.location).exit_code == 0


def test_a_long_name_with_quotes_survives_saving(excel, entries):
    write_mark(excel.book, BookMark("a" * 32, 'Zoë\'s "A" & <B>\n' + "x" * 180))
    excel.save()
    assert saved_mark(io.BytesIO(entries.read_bytes())) == read_mark(excel.book)
    assert saved_mark(io.BytesIO(entries.read_bytes())).name.startswith('Zoë\'s "A" & <B> x')


def test_books_of_one_name_differ_and_a_copy_does_not(tmp_path):
    for name in ("one.db", "two.db"):
        Book.create(str(tmp_path / name), Settings()).close()
    run("copy", "--to", tmp_path / "copy.db", "--db", tmp_path / "one.db")
    run("upgrade", "--db", tmp_path / "copy.db")
    assert id_of(tmp_path / "copy.db") == id_of(tmp_path / "one.db") != id_of(tmp_path / "two.db")


def test_an_old_backup_restored_after_the_upgrade_is_the_same_book(tmp_path):
    old = gzip.decompress((Path(__file__).parents[1] / "formats/0001/book.db.gz").read_bytes())
    live, backup, payment = (tmp_path / name for name in ("live.db", "backup.db", "more.csv"))
    live.write_bytes(old)
    backup.write_bytes(old)
    assert run("upgrade", "--db", live).exit_code == 0
    payment.write_text("Member No,Date,Amount\nM1,2026-06-01,7\n")
    assert run("post", payment, "--db", live).exit_code == 0
    assert run("restore", backup, "--db", tmp_path / "restored.db").exit_code == 0
    assert id_of(tmp_path / "restored.db") == id_of(live)
