"""A book for tests to type into, so that a test reads as the rows typed and what follows."""

from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import sqlalchemy as sa

from duesbook_ledger.core.jobs.clock import confirm
from duesbook_ledger.core.posting.post import post
from duesbook_ledger.core.reporting.catalogue import run_report
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.values.roles import Actor, Role
from duesbook_ledger.core.values.settings import Settings
from duesbook_ledger.core.verification import verify
from duesbook_ledger.modules.membership.renewing import renew
from duesbook_workbooks.cells import Tab
from duesbook_workbooks.reading import read_tabs

TREASURER = Actor("treasurer", Role.ADMIN)
NOW = datetime(2026, 6, 15, 12, tzinfo=UTC)


def tabs(text):
    """Tabs from text in which `# Name` starts a tab and `|` separates cells."""
    found = []
    for line in map(str.strip, text.strip().splitlines()):
        if line.startswith("# "):
            found.append(Tab(line[2:], []))
        elif line:
            found[-1].rows.append([cell.strip() or None for cell in line.split("|")])
    return found


def statuses(result):
    return [str(row.status) for row in result.rows]


_EMPTY_FILES = {}


def _new_book(location, settings, clock):
    """Copying an empty book is much quicker than building one."""
    if "://" in str(location):
        return Book.create(location, settings, clock)
    if settings in _EMPTY_FILES:
        Path(location).write_bytes(_EMPTY_FILES[settings])
    else:
        Book.create(location, settings).close()
        _EMPTY_FILES[settings] = Path(location).read_bytes()
    return Book.open(location, clock)


class Club:
    def __init__(self, location, **settings):
        self.now = NOW
        self.location = location
        self.book = _new_book(location, Settings(**settings), lambda: self.now)

    def post(self, text, source="book.xlsx", *, actor=TREASURER, check=False, other_row_ids=()):
        submission = read_tabs(
            tabs(text), self.book.settings, source=source, other_row_ids=frozenset(other_row_ids)
        )
        return post(self.book, submission, actor, check=check)

    def given(self, text):
        """Post rows that must all go in, from no file in particular."""
        result = self.post(text, source=None)
        assert set(statuses(result)) == {"posted"}, [row.message for row in result.rows]
        return result

    def confirm_date(self):
        """As a person does when the jobs have not run for months."""
        confirm(self.book, self.book.today(), TREASURER)

    def renew(self, year, *, check=False):
        return renew(self.book, year, TREASURER, check=check)

    def report(self, name, *columns, as_of=None, member=None):
        """The named columns of a report, a line of text for each row."""
        day = date.fromisoformat(as_of) if as_of else None
        table = run_report(self.book, name, as_of=day, member_no=member)
        titles = [column.title for column in table.columns]
        return [" | ".join(_shown(row[titles.index(c)]) for c in columns) for row in table.rows]

    def query(self, sql, **parameters):
        with self.book.reading() as connection:
            return [tuple(row) for row in connection.execute(sa.text(sql), parameters)]

    def faults(self):
        return verify(self.book).faults


def _shown(value):
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"
    return "" if value is None else str(value)
