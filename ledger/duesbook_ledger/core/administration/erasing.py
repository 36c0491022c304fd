"""Erasing a leaver's personal details, with their money intact.

The book holds a name, email and phone only in `Members`, its change log, waiting rows,
providers' messages and where modules declare `PersonalDetails`, all outside the hash chain. What
someone typed into a reference, reason or description is posted, and stays.
"""

import json
from typing import NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.administration.declaring import BarToErasing, Leaver, PersonalDetails
from duesbook_ledger.core.exactly_once.contents import Content
from duesbook_ledger.core.exactly_once.questions import ABOUT_LISTS
from duesbook_ledger.core.module import declared
from duesbook_ledger.core.people.members import MEMBER, PERSONAL_COLUMNS
from duesbook_ledger.core.posting.fetching import fetch_register
from duesbook_ledger.core.posting.unit_of_work import UnitOfWork, in_unit_of_work
from duesbook_ledger.core.storage import schema
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.storage.job_tables import callbacks
from duesbook_ledger.core.storage.loading import load, load_all
from duesbook_ledger.core.values import records
from duesbook_ledger.core.values.errors import DuesbookError, NotFoundError
from duesbook_ledger.core.values.refusals import RowError
from duesbook_ledger.core.values.roles import Actor, Role
from duesbook_ledger.core.values.rows import Row
from duesbook_ledger.core.values.text import key, listed

ERASED_NAME = "(erased)"


class Erasure(NamedTuple):
    who: str
    mentions: list[str]  # posted rows whose typed text holds a part of the name


def erase(book: Book, member_no: str, actor: Actor, *, check: bool = False) -> Erasure:
    actor.require(Role.ADMIN, "erasing a member's details")
    erasure = in_unit_of_work(book, actor, None, lambda unit: _erase(unit, member_no), check=check)
    if not check:
        with book.connection() as connection:
            book.dialect.forget(connection)
    return erasure


def _erase(unit: UnitOfWork, member_no: str) -> Erasure:
    connection, batch = unit.connection, unit.batch
    named = load(connection, records.Member, schema.members.c.MemberKey, [key(member_no)])
    register = fetch_register(connection, batch, named)
    try:
        person = register.member(member_no)
    except RowError as error:
        raise NotFoundError(error.message) from None
    households = register.households
    if not person.left or person.left > batch.today:
        raise DuesbookError(f"{person.member_no} has not left. Give them a Left date first.")
    others = (households.members[each] for each in households.dependants(person.id))
    if staying := [each.member_no for each in others if not each.left or each.left > batch.today]:
        raise DuesbookError(
            f"{person.member_no} still pays for {listed(staying)}. Change their Paid By first."
        )

    own = [households.members[each] for each in households.aliases(person.id)]
    leaver = Leaver(person.member_no, tuple(each.id for each in own))
    for bar in declared(BarToErasing):
        for unfinished in bar.find(connection, batch, leaver):
            raise DuesbookError(unfinished)
    erasure = Erasure(f"{person.member_no} {person.name}", _mentions(connection, own))
    for member in (each for each in own if not each.erased_at):
        register.update(
            member._replace(name=ERASED_NAME, email=None, phone=None, erased_at=batch.now)
        )
        edits = {"Personal details": (None, "erased")}
        register.changes.log((MEMBER, member.id), Row(tab="", number=0), edits)
    if not unit.check:
        log = schema.record_changes
        connection.execute(
            log.update()
            .where(log.c.RecordKind == MEMBER, log.c.RecordID.in_(leaver.ids))
            .where(log.c.FieldName.in_(PERSONAL_COLUMNS))
            .values(OldValue=None, NewValue=None)
        )
        for details in declared(PersonalDetails):
            connection.execute(details.blanking(leaver))
        _forget_waiting_rows(unit, own)
        theirs = callbacks.c.MemberID.in_(leaver.ids)
        connection.execute(callbacks.update().where(theirs).values(Body=None))
    return erasure


def _forget_waiting_rows(unit: UnitOfWork, own: list[records.Member]) -> None:
    """A row that is kept for the to-do list may hold their details, and its message their name."""
    details = [key(each) for m in own for each in (m.name, m.email, m.phone) if each]
    numbers = {each.member_key for each in own}
    for question in load_all(unit.connection, records.Question):
        if question.kind not in ABOUT_LISTS and question.content:
            row = Content.decode(question.content)
            text = (question.message or "").casefold(), row.in_words().casefold()
            if row.said("member_no") in numbers or any(d in t for d in details for t in text):
                unit.batch.change(question._replace(content=None, message=None))


def _mentions(connection: sa.Connection, own: list[records.Member]) -> list[str]:
    words = {word for each in own for word in key(each.name).split() if len(word) > 2}
    rows = load(connection, records.PostedRow, schema.posted_rows.c.MemberID, (m.id for m in own))
    typed = ((row, json.loads(row.fingerprint)) for row in rows)
    return [
        f"event {row.event_id}: {column} {values[column]}"
        for row, values in typed
        for column in ("Reference", "Reason", "Description")
        if any(word in values.get(column, "").casefold() for word in words)
    ]
