"""Whether the clock can be believed. A wrong date would fine, remind and expire by the hundred.

The book keeps the latest time at which the jobs believed it. A clock far from that has jumped, or
the machine has been off for months, and only a person can say which. Posting moves nothing here,
since a post is stamped by the same clock.
"""

from datetime import date, datetime, timedelta

import sqlalchemy as sa

from duesbook_ledger.core.reporting.stoppages import (
    CLOCK_REMEDY,
    jump_in_words,
    latest_clock_check,
)
from duesbook_ledger.core.storage.appending import append_numbered
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.storage.job_tables import deliveries, job_runs
from duesbook_ledger.core.storage.letter_tables import clock_checks
from duesbook_ledger.core.storage.schema import events
from duesbook_ledger.core.values.errors import DuesbookError
from duesbook_ledger.core.values.roles import Actor, Role
from duesbook_ledger.core.values.text import spoken_date

LONGEST_GAP = timedelta(weeks=12)
_NOTED_EVERY = timedelta(days=1)  # so that most ticks write nothing


def watch(book: Book) -> datetime | None:
    """Note what the clock says. If it has jumped, give the time that it jumped from."""

    def look(connection: sa.Connection, *, note: bool) -> tuple[datetime | None, bool]:
        now, check = book.now(), latest_clock_check(connection)
        trusted = check.TrustedAt if check else _last_sign_of_life(connection) or now
        has_jumped = abs(now - trusted) > LONGEST_GAP
        if note:
            state = (trusted, now) if has_jumped else (max(trusted, now), None)
            if check:
                change = clock_checks.update().where(clock_checks.c[0] == check.ClockCheckID)
                connection.execute(change.values(TrustedAt=state[0], JumpedTo=state[1]))
            else:
                append_numbered(connection, clock_checks, [(*state, None, None)])
        if not check or has_jumped != bool(check.JumpedTo):
            is_news = True
        else:
            is_news = (abs(now - check.JumpedTo) if has_jumped else now - trusted) >= _NOTED_EVERY
        return trusted if has_jumped else None, is_news

    with book.reading() as connection:
        jumped_from, is_news = look(connection, note=False)
    return book.write(lambda connection: look(connection, note=True))[0] if is_news else jumped_from


def _last_sign_of_life(connection: sa.Connection) -> datetime | None:
    """For a book whose clock has never been watched."""
    last_event = sa.select(events.c.RecordedAt).order_by(events.c.EventID.desc()).limit(1)
    last_run: datetime | None = connection.scalar(sa.select(sa.func.max(job_runs.c.StartedAt)))
    return last_run or connection.scalar(last_event)


def question(book: Book, jumped_from: datetime) -> str:
    return f"{jump_in_words(book.settings, jumped_from, book.now())} {CLOCK_REMEDY}"


def jobs_are_stopped(book: Book) -> datetime | None:
    """As `watch`, for work that a person asks for. A book whose jobs never run has no answer."""
    with book.reading() as connection:
        check = latest_clock_check(connection)
    return check.TrustedAt if check and abs(book.now() - check.TrustedAt) > LONGEST_GAP else None


def confirm(book: Book, today: date, actor: Actor) -> str:
    """The person says what day it is, so a stale page or a careless yes confirms nothing."""
    actor.require(Role.FINANCE, "confirming the date")
    if today != book.today():
        raise DuesbookError(
            f"The clock says {spoken_date(book.today())}, not {spoken_date(today)}, so nothing "
            "was confirmed. If the clock is wrong, put it right."
        )
    if not watch(book):
        return "The clock has not jumped, so there is nothing to confirm."

    def record(connection: sa.Connection) -> None:
        now = book.now()
        append_numbered(connection, clock_checks, [(now, None, now, actor.name)])
        # After a jump backwards, these would hold work up until their time came round again.
        connection.execute(job_runs.delete().where(job_runs.c.StartedAt > now))
        waiting = deliveries.update().where(deliveries.c.NextTryAt > now)
        connection.execute(waiting.values(NextTryAt=now))

    book.write(record)
    return f"Today is confirmed as {spoken_date(today)}. The jobs go on at their next run."
