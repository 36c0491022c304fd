"""The inbox: a folder whose workbooks and CSV files are posted, with a secretary's rights.

A file is read once it has stayed unchanged for a while and nobody has it open. It is never changed
or deleted, and it gets a receipt each time it is read.
"""

import hashlib
from datetime import timedelta
from pathlib import Path

from duesbook_ledger import header_mappings, limits
from duesbook_ledger.errors import DuesbookError, UnavailableError
from duesbook_ledger.results import PostResult
from duesbook_ledger.roles import Actor, Role
from duesbook_ledger.text import key
from duesbook_ledger.unattended.inbox_files import FileState, InboxFile, known_files, remember
from duesbook_ledger.unattended.options import Option, folder, whole_number
from duesbook_service.intake import post_tabs
from duesbook_service.jobs import folders
from duesbook_service.jobs.job import Job, Run, every
from duesbook_workbooks.cells import Tab
from duesbook_workbooks.files import read_file
from duesbook_workbooks.mappings import mapped
from duesbook_workbooks.writing.receipt import write_receipt

INBOX = Option("inbox", "A folder whose workbooks and CSV files are posted.", folder)
QUIET = Option(
    "inbox-quiet-minutes", "How long a file must stay unchanged first.", whole_number(0, 1440), "5"
)
RECEIPTS = "Receipts"

_CLERK = Actor("inbox", Role.SECRETARY)
_NOT_DATA = {".tmp", ".part", ".partial", ".crdownload", ".ini", ".db", ".lnk"}


def _poll(run: Run) -> str:
    book, inbox = run.book, run.options[INBOX]
    folders.require_folder(inbox, INBOX.name)
    files = {
        key(file.name.encode(errors="replace").decode()): file
        for file in sorted(inbox.iterdir())
        if file.is_file()
        and not file.is_symlink()
        and not file.name.startswith(("~", "."))
        and file.suffix.lower() not in _NOT_DATA
    }
    known, names = known_files(book), {file.name for file in files.values()}
    for gone in known.keys() - files.keys():
        remember(book, gone, None)

    count, quiet = 0, timedelta(minutes=run.options[QUIET])
    for file_key, file in files.items():
        seen, stamp = known.get(file_key), _stamp(file)
        if not seen or seen.stamp != stamp:
            name, last_read = (
                file.name.encode(errors="replace").decode(),
                seen and seen.content_hash,
            )
            seen = InboxFile(
                file_key, name, stamp, last_read or None, book.now(), FileState.SETTLING.value
            )
            remember(book, file_key, seen)
        settled = seen.state == FileState.SETTLING and book.now() >= seen.at + quiet
        if settled and (taken := _take(run, file, seen, folders.is_second_copy(file, names))):
            remember(book, file_key, taken._replace(at=book.now()))
            count += 1
    return f"Files read: {count:,}."


def _stamp(file: Path) -> str:
    try:
        found = file.stat()
    except OSError:
        return ""
    return f"{found.st_size} {found.st_mtime_ns}"


def _take(run: Run, file: Path, seen: InboxFile, second_copy: bool) -> InboxFile | None:
    """None if it must be looked at again."""
    try:
        if folders.is_open(file):
            return None
        with file.open("rb") as content:
            small = file.stat().st_size <= limits.MAX_FILE_BYTES
            digest = hashlib.file_digest(content, "sha256").hexdigest() if small else None
    except OSError:
        return None  # gone, or locked by whatever is copying it
    if digest and digest == seen.content_hash:
        return seen._replace(state=FileState.READ.value)

    tabs: list[Tab] = []
    try:
        if second_copy:
            raise DuesbookError(
                "It looks like a second copy of another file, so it was not posted. Move any new "
                "rows into the original, or rename it if it is a file of its own."
            )
        tabs = read_file(file)
        if _stamp(file) != seen.stamp:
            return None
        result = post_tabs(run.book, tabs, _CLERK, source=seen.name)
        taken = seen._replace(content_hash=digest, state=FileState.READ.value)
    except UnavailableError:
        raise
    except DuesbookError as error:
        result = PostResult([], check=False, notes=[f"Nothing was posted. {error}"])
        taken = seen._replace(content_hash=None, state=FileState.UNUSABLE.value, outcome=str(error))

    receipts = file.with_name(RECEIPTS)
    receipts.mkdir(exist_ok=True)
    now = run.book.now().astimezone(run.book.settings.zone)
    receipt = receipts / f"{seen.name[:150]} {now:%Y-%m-%d %H%M%S}.xlsx"
    write_receipt(seen.name, mapped(tabs, header_mappings.remembered(run.book)), result, receipt)
    return taken


OPTIONS = (INBOX, QUIET)
JOBS = (Job("inbox", every(1), _poll, 10, lambda run: bool(run.options.get(INBOX))),)
