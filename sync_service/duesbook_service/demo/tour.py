"""The main job from end to end: a workbook goes through the service, and balances come back."""

import itertools
import os
from collections.abc import Callable
from datetime import UTC
from pathlib import Path

from duesbook_addin.client import Client
from duesbook_ledger import access
from duesbook_ledger.book import Book, Clock, system_clock
from duesbook_ledger.errors import DuesbookError
from duesbook_ledger.lists import BookLists, book_lists
from duesbook_ledger.reports.catalogue import run_report
from duesbook_ledger.roles import Actor, Role
from duesbook_ledger.verification import verify
from duesbook_service.demo import club
from duesbook_service.server import serving
from duesbook_service.summary import control_total, post_summary
from duesbook_workbooks.files import read_file
from duesbook_workbooks.writing.formats import to_terminal
from duesbook_workbooks.writing.receipt import write_receipt
from duesbook_workbooks.writing.template import write_template

ENTRY = "riverside.xlsx"
RECEIPT = "receipt.xlsx"
BALANCES = "balances.xlsx"
YEAR_END = "year-end.xlsx"
BOOK = "riverside.db"
FILES = {
    ENTRY: "what the secretary typed",
    RECEIPT: "the same rows, each with what became of it",
    BALANCES: "who owes what, today",
    YEAR_END: "last year, for the auditor",
    BOOK: "the book itself",
}

Show = Callable[..., None]


def run_demo(folder: Path, show: Show, clock: Clock = system_clock) -> Path:
    """Give the place of the book that it made."""
    folder = _free_place(folder)
    today = clock().astimezone(UTC).date()
    admin = Actor("demo", Role.ADMIN)
    with Book.create(str(folder / BOOK), club.settings(today), clock) as book:
        _type_workbook(book, club.rows(today), folder / ENTRY)
        token = access.add_user(book, "treasurer", Role.FINANCE, admin, days=1)
        with serving(book) as address:
            show(f"{book.settings.name}, an invented club, is being served at {address}.", "")
            _post_twice(Client(address, token), folder, show)
            _fetch_workbooks(Client(address, token), book, folder)
        access.revoke(book, "treasurer", admin)

        show("3. The balances.", "", *to_terminal(run_report(book, "balances")).splitlines(), "")
        verdict = verify(book)
        if verdict.faults:
            raise DuesbookError(f"The sample book does not verify: {verdict.faults[0]}")
        show(f"4. All {verdict.events} events verify. These are now in {folder}:", "")
    show(*(f"   {name:16}{what}" for name, what in FILES.items()), "")
    show(
        f"Put the refused rows right in {ENTRY} and post it again; only they will be added:",
        f'   duesbook post "{folder / ENTRY}" --db "{folder / BOOK}"',
    )
    return folder / BOOK


def _free_place(folder: Path) -> Path:
    """The folder, or a new one inside it where a file of the demo's would replace something."""
    places = itertools.chain([folder], (folder / f"run-{n}" for n in itertools.count(2)))
    place = next(p for p in places if not any(os.path.lexists(p / name) for name in FILES))
    try:
        place.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DuesbookError(
            f"{place} can't be used as a folder ({error.strerror}). Choose another."
        ) from None
    return place


def _type_workbook(book: Book, rows: club.Rows, path: Path) -> None:
    lists = BookLists(
        members=[(str(row["Member No"]), str(row["Name"])) for row in rows["Members"]],
        types=sorted({str(row["Membership Type"]) for row in rows["Rates"]}),
        methods=book_lists(book).methods,
    )
    write_template(book.settings, lists, path, rows)


def _post_twice(client: Client, folder: Path, show: Show) -> None:
    tabs = read_file(folder / ENTRY)
    result = client.post(tabs, source=ENTRY)
    write_receipt(ENTRY, tabs, result, folder / RECEIPT)
    show(
        "1. Its workbook is posted: two years of subscriptions and payments, with instalments,",
        "   a discount, a change of type, a bounced cheque and three typing mistakes.",
        "",
        *post_summary(result),
        "",
    )
    again = client.post(tabs, source=ENTRY)
    show("2. The same workbook is posted again. Nothing is added.", "", *control_total(again), "")


def _fetch_workbooks(client: Client, book: Book, folder: Path) -> None:
    last_year = book.settings.years.containing(book.today()) - 1
    (folder / BALANCES).write_bytes(client.download("reports/balances", format="xlsx"))
    (folder / YEAR_END).write_bytes(client.download(f"year-end/{last_year}"))
