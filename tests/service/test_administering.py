import socket
import sqlite3
import sys
from contextlib import closing

import pytest

from duesbook_ledger.core.storage import catalogue
from duesbook_ledger.core.storage.book import Book

PAYMENTS = """
    # Payments
    Member No | Date       | Amount
    M1        | 2025-02-01 | 130
    M2        | 2025-02-01 | 100
    # Corrections
    Action     | Member No | Date       | Reason | Payment | Amount | To Member
    Waive      | M2        | 2025-03-01 | Ill    |         | 60
    Reallocate | M1        | 2025-03-02 | Ben's  | 1       | 50     | M2
    Reverse    | M2        | 2025-03-03 | Bounce | 2
    # Rate Corrections
    Membership Type | Year | Annual Fee | Reason
    Adult           | 2025 | 105        | Slip
"""


def everything(location):
    with Book.open(location) as book, book.reading() as connection:
        return {
            name: connection.execute(table.select().order_by(table.c[0])).all()
            for name, table in catalogue.TABLES.items()
        }


def by_hand(location, script):
    with closing(sqlite3.connect(location)) as database:
        database.executescript(script)


def test_a_copy_has_the_same_rows_numbers_and_hashes(rowers, duesbook, new_location, tmp_path):
    rowers.given(PAYMENTS)
    duesbook("user", "add", "sam", "--role", "secretary")
    file, back = str(tmp_path / "copy.db"), new_location()
    assert "and verified. Events: 7." in duesbook("copy", "--to", file).stdout
    duesbook("copy", "--db", file, "--to", back)
    assert everything(back) == everything(file) == everything(rowers.location)
    duesbook("renew", "2026", "--db", back)
    duesbook("verify", "--db", back)


def test_a_copy_is_refused_a_target_that_is_not_empty(rowers, duesbook, new_club):
    other = new_club(name="Another club")
    for target in (other.location, rowers.location):
        before = everything(target)
        assert "already in use" in duesbook("copy", "--to", target, status=2).stderr
        assert everything(target) == before


def test_a_book_that_does_not_verify_is_not_copied(rowers, duesbook, tmp_path):
    duesbook("copy", "--to", "spoilt.db")
    by_hand("spoilt.db", "UPDATE ChargeBalances SET Paid = 1")
    assert "at fault" in duesbook("copy", "--db", "spoilt.db", "--to", "new.db", status=2).stderr
    assert not (tmp_path / "new.db").exists()


def test_doctor_finds_a_sound_book_sound(rowers, duesbook):
    lines = duesbook("doctor").stdout.splitlines()
    assert {line.split()[0] for line in lines} == {"ok"}
    assert {"Connection", "Version", "Permissions", "Schema"} <= {x.split()[1] for x in lines}


def test_doctor_names_a_dropped_guard_and_upgrade_puts_it_back(duesbook):
    duesbook("init")
    by_hand("duesbook.db", "DROP TRIGGER TR_Payments_Update; DROP VIEW Arrears")
    said = duesbook("doctor", status=1).stdout
    assert "TR_Payments_Update and Arrears. Run `duesbook upgrade`" in said
    duesbook("upgrade")
    duesbook("doctor")


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        ("DROP TABLE Tokens", "Tables are missing: Tokens"),
        ("ALTER TABLE Members ADD COLUMN Remarks", "columns of Members"),
        ("UPDATE alembic_version SET version_num = '9999'", "Install the newest"),
    ],
)
def test_doctor_says_what_is_wrong_with_the_schema(duesbook, damage, words):
    duesbook("init")
    by_hand("duesbook.db", damage)
    assert words in duesbook("doctor", status=1).stdout


def test_schema_prints_the_scripts_in_order_with_no_database(duesbook):
    printed = duesbook("schema").stdout
    parts = ["ALLOW_SNAPSHOT_ISOLATION", "CREATE TABLE", "ALTER TRIGGER", "ALTER VIEW", "GRANT"]
    assert sorted(parts, key=printed.index) == parts


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.mark.parametrize("command", ["doctor", "init", "verify", "upgrade"])
@pytest.mark.parametrize(
    "location",
    [
        "mssql+pyodbc://sam:hunter2@127.0.0.1:{port}/club?driver=No+Such+Driver",
        "mssql://127.0.0.1:{port}/club?driver=No+Such+Driver&PWD=hunter2",
        "mssql+pyodbc:///?odbc_connect=Driver%3DNo+Such+Driver%3BPWD%3Dhunter2",
        "mssql+pyodbc://sam:x@hunter2@127.0.0.1:{port}/club",
        "mssql+pyodbc://sam:hunter2/club",
        "mssql+pyodbc:/sam:hunter2@127.0.0.1/club",
        "Server=127.0.0.1;UID=sam;PWD=hunter2",
        "postgresql://sam:hunter2@127.0.0.1:{port}/club",
    ],
)
def test_an_unusable_server_gets_one_line_with_no_password(
    duesbook, command, location, closed_port, tmp_path
):
    location = location.format(port=closed_port)
    ran = duesbook(command, "--db", location, status=1 if command == "doctor" else 2)
    assert "hunter2" not in ran.output
    assert len([line for line in ran.output.splitlines() if not line.startswith("ok")]) == 1
    assert list(tmp_path.iterdir()) == []


def test_a_machine_without_odbc_is_told_what_to_install(duesbook, monkeypatch, closed_port):
    monkeypatch.setitem(sys.modules, "pyodbc", None)
    ran = duesbook("verify", "--db", f"mssql://127.0.0.1:{closed_port}/club", status=2)
    assert "install unixODBC and Microsoft's ODBC Driver 18" in ran.stderr
