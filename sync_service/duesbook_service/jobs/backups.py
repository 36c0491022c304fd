"""The nightly backup of a SQLite book. Old ones go only once a new one has verified."""

import re

from duesbook_ledger.core.administration.copying import back_up
from duesbook_ledger.core.jobs.job import SCHEDULER, Job, Run, nightly
from duesbook_ledger.core.jobs.options import Option, folder, whole_number
from duesbook_ledger.core.storage.dialects import SQLite
from duesbook_ledger.core.values.roles import Actor, Role

FOLDER = Option("backup-folder", "Where backups go. Unset, a folder beside the book.", folder)
KEPT = Option("backups-kept", "How many to keep; 0 makes none.", whole_number(0, 9999), "14")


def _back_up(run: Run) -> str:
    assert isinstance(run.book.dialect, SQLite)
    file = run.book.dialect.file
    place = run.options.get(FOLDER) or file.with_name(f"{file.stem}-backups")
    place.mkdir(exist_ok=True)
    backup = place / f"{file.stem}-{run.book.today()}.db"
    if not backup.exists():
        back_up(run.book, backup, Actor(SCHEDULER.name, Role.ADMIN))
    ours = re.compile(rf"{re.escape(file.stem)}-\d{{4}}-\d\d-\d\d\.db")
    backups = sorted(each for each in place.iterdir() if ours.fullmatch(each.name))
    for old in backups[: -run.options[KEPT]]:
        old.unlink()
    return f"Backed up to {backup}."


def _wanted(run: Run) -> bool:
    return isinstance(run.book.dialect, SQLite) and run.options[KEPT] > 0


OPTIONS = (FOLDER, KEPT)
JOBS = (Job("backup", nightly, _back_up, 80, _wanted, by_the_clock=True),)
