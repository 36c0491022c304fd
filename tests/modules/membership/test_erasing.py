"""Erasing leaves nothing that the book can remove, and lists the rest."""

import json
import re
from pathlib import Path

import pytest

from books.banking import bank, billed, line, settle
from club import NOW, TREASURER
from duesbook_ledger.core.administration.erasing import erase
from duesbook_ledger.core.jobs import callbacks, inbox_files
from duesbook_ledger.core.storage import catalogue
from duesbook_ledger.core.values.job_states import CallbackState

HEADER = "# Members\nMember No | Name | Email | Phone | Address | Notes | Boat | DOB | Left\n"
ZOE = "M9 | Zoë Novák | zn@example.org | 07700 900123 | 4 Weir Lane | Asthma | Grebe | 1980-02-03"
DETAILS = re.compile(
    r"nov(a|á|.u00e1)k|zn@|900.?123|weir|asthma|grebe|1980|55667788", re.IGNORECASE
)


def holding(club):
    """Every column of every table in which any of her details can be found."""
    with club.book.reading() as connection:
        return {
            f"{name}.{column}"
            for name, table in catalogue.TABLES.items()
            for row in connection.execute(table.select()).mappings()
            for column, value in row.items()
            if not column.endswith(("Hash", "ingKey")) and DETAILS.search(str(value))
        }


@pytest.fixture
def leaver(club):
    billed(club)
    club.post(HEADER + ZOE.replace("4 Weir", "2 Weir"), "Zoe Novak form.xlsx")
    club.post(HEADER + ZOE + " | 2026-01-31\nM1 | Ann Archer | | | | Sister of Zoë Novák")
    pay = "# Payments\nMember No | Date | Amount | Reference\n"
    club.post(pay + "M9 | 2025-02-01 | 5\nM77 | 2025-02-01 | 6 | Z Novak", "zoe_novak.xlsx")
    payer = {"payer": "MS Z NOVAK", "payer_account": "55667788"}
    lines = bank(club, line("GIFT", 11, **payer), line("NOVAK ZOE TEA", 13, **payer))
    assert settle(club, lines, members="M9", remember=True).status == "posted"
    body = {"amount": 12.5, "note": "Zoë Novák", "billing_details": {"line1": "Weir Cottage"}}
    number = callbacks.store(club.book, "stripe", "t1", json.dumps(body))
    callbacks.record(club.book, number, CallbackState.WAITING, "Is it +44 7700 900123?")
    file = inbox_files.InboxFile("zoe novak.csv", "Zoe Novak.csv", "", None, NOW, "unusable")
    inbox_files.remember(club.book, file.file_key, file)
    return club


def test_what_is_left_is_in_the_hash_chain_and_is_listed(leaver):
    before = holding(leaver)
    assert {
        "BankLines.Payer",
        "Callbacks.Body",
        "InboxFiles.FileName",
        "Questions.Content",
    } <= before
    preview = erase(leaver.book, "M9", TREASURER, check=True)
    assert holding(leaver) == before

    erasure = erase(leaver.book, "M9", TREASURER)
    left, told = holding(leaver), "\n".join(erasure.mentions)
    assert erasure == preview and "Events.SourceFile" in left
    assert {place.split(".")[0] for place in left} <= {
        table.name for table in catalogue.APPEND_ONLY
    }
    assert [place for place in left if place not in told] == []
    assert leaver.query("SELECT DISTINCT PayerKey FROM PayerRules") == [("",)]
    assert leaver.faults() == []


def test_money_that_waits_still_waits(leaver):
    before = leaver.report("to-do", "Kind", "Amount")
    erase(leaver.book, "M9", TREASURER)
    assert leaver.report("to-do", "Kind", "Amount") == [e for e in before if "inbox" not in e]
    assert json.loads(leaver.query("SELECT Body FROM Callbacks")[0][0])["amount"] == 12.5


@pytest.mark.sqlite_only
def test_free_pages_hold_nothing(leaver):
    erase(leaver.book, "M9", TREASURER)
    book = Path(leaver.location)
    held = b"".join(file.read_bytes() for file in book.parent.glob(f"{book.name}*"))
    assert [e for e in (b"Weir", b"Asthma", b"Grebe", b"zn@", b"NOVAK ZOE") if e in held] == []


def test_what_may_be_a_namesakes_is_listed_and_left(leaver):
    leaver.given("# Members\nMember No | Name\nM10 | Zak Novak")
    told = erase(leaver.book, "M9", TREASURER).mentions
    assert "BankLines.Payer (2): MS Z NOVAK" in told
    assert leaver.report("register", "Name", member="M10") == ["Zak Novak"]


def test_an_old_list_without_numbers_does_not_bring_them_back(leaver):
    erase(leaver.book, "M9", TREASURER)
    assert leaver.post("# Members\nName\nZoe Novak").rows[0].code == "perhaps_erased"
    assert leaver.post(HEADER + ZOE).rows[0].code == "member_erased"
    assert not [place for place in holding(leaver) if place.startswith("Questions")]
