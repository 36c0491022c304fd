"""The queue of reminders and letters to send. No network call is made inside a transaction.

A delivery is marked as `sending` before it goes. If the process then dies nobody knows whether it
arrived, so it is left for a person and never sent twice. While a channel is down its messages wait,
for as long as that takes, and use up none of their tries.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.jobs import mailings
from duesbook_ledger.core.jobs.bank_details import how_to_pay
from duesbook_ledger.core.jobs.letters import Letter, letter
from duesbook_ledger.core.jobs.notices import Notices
from duesbook_ledger.core.jobs.options import Options
from duesbook_ledger.core.jobs.papers import as_email
from duesbook_ledger.core.jobs.reminders import REMIND_OLD, address_of, debts
from duesbook_ledger.core.module import declared
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.people import people, records_of
from duesbook_ledger.core.storage.appending import append_numbered
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.storage.job_tables import deliveries, reminders
from duesbook_ledger.core.storage.letter_tables import channel_faults, letter_items
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.job_states import (
    CANCELLED,
    FAILED,
    QUEUED,
    SENDING,
    SENT,
    UNCONFIRMED,
)
from duesbook_ledger.core.values.records import Member

_PAUSES = tuple(timedelta(minutes=m) for m in (10, 60, 6 * 60, 24 * 60))  # before each further try

Sender = Callable[[str, Letter], None]  # to an address


_IS_LETTER = sa.exists().where(letter_items.c.ReminderID == reminders.c.ReminderID)


class Fault(Enum):
    CHANNEL = auto()  # of the account, the server or the way there
    ADDRESS = auto()
    ADDRESS_FOR_NOW = auto()  # such as a full mailbox
    NO_ANSWER = auto()  # once the whole message had been handed over


class SendError(Exception):
    """Its words are stored, so they hold no address and no secret."""

    def __init__(self, message: str, fault: Fault) -> None:
        super().__init__(message)
        self.fault = fault


class Sends(NamedTuple):
    counts: Counter[str]  # by how each try ended
    faults: list[str]  # of the channels that are down

    def in_words(self) -> str:
        counts = [f"{status.capitalize()}: {count:,}." for status, count in self.counts.items()]
        return " ".join([*counts, *self.faults]) or "Nothing was waiting."


class _Ready(NamedTuple):
    address: str
    letter: Letter
    changes: Sequence[sa.Update]  # that record what it says


def next_due(book: Book, channels: list[str], *, only_letters: bool = False) -> sa.Row[Any] | None:
    query = (
        sa.select(deliveries, reminders.c.MemberID, *(e.about for e in declared(Notices)))
        .select_from(_with_notices())
        .where(deliveries.c.NextTryAt <= book.now(), deliveries.c.Channel.in_(channels))
        .where(_IS_LETTER if only_letters else sa.true())
        .order_by(deliveries.c.NextTryAt, deliveries.c.DeliveryID)
    )
    with book.reading() as connection:
        return connection.execute(query.limit(1)).first()


def send_due(
    book: Book, options: Options, senders: Mapping[str, Sender], *, only_letters: bool = False
) -> Sends:
    """`only_letters` is for a person who is sending them, and retries those that wait at once."""
    sends, channels = Sends(Counter(), []), list(senders)
    if only_letters:
        letters = sa.select(letter_items.c.ReminderID)
        waiting = deliveries.c.NextTryAt > book.now(), deliveries.c.ReminderID.in_(letters)
        sooner = deliveries.update().where(*waiting, deliveries.c.Attempts == 0)
        book.write(lambda connection: connection.execute(sooner.values(NextTryAt=book.now())))
    while channels and (delivery := next_due(book, channels, only_letters=only_letters)):
        found = _letter_now(book, options, delivery)
        if isinstance(found, str):
            sends.counts[CANCELLED] += book.write(partial(_cancel, delivery, found))
        elif book.write(partial(_take, delivery, found.changes)):
            error = None
            try:
                senders[delivery.Channel](found.address, found.letter)
            except SendError as raised:
                error = raised
                if error.fault in (Fault.CHANNEL, Fault.NO_ANSWER):  # the rest would fare the same
                    channels.remove(delivery.Channel)
                    sends.faults.append(str(error))
            sends.counts[book.write(partial(_finish, book, delivery, error))] += 1
    return sends


def _with_notices() -> sa.Join:
    joined = deliveries.join(reminders)
    for notices in declared(Notices):
        table = notices.about.table
        joined = joined.outerjoin(table, table.c.ReminderID == reminders.c.ReminderID)
    return joined


def _letter_now(book: Book, options: Options, delivery: sa.Row[Any]) -> _Ready | str:
    """The address and the words, for how things are at this moment; or why nothing is to go."""
    about = [(each, delivery._mapping[each.about]) for each in declared(Notices)]
    later = sa.select(deliveries.c.DeliveryID).select_from(_with_notices())
    later = later.where(
        reminders.c.MemberID == delivery.MemberID,
        *(each.about == number for each, number in about),  # all NULL for a reminder to pay
        deliveries.c.Channel == delivery.Channel,
        deliveries.c.DeliveryID > delivery.DeliveryID,
        ~_IS_LETTER,
    )
    its_items = letter_items.select().where(letter_items.c.ReminderID == delivery.ReminderID)
    changes: Sequence[sa.Update] = ()
    with book.reading() as connection:
        view = View(connection, book.settings, book.today())
        if items := connection.execute(its_items).all():
            worded = mailings.as_it_stands(view, options, delivery.MemberID, items)
            if isinstance(worded, str):
                return worded
            paper, changes = worded
            found: tuple[Member, Letter] | str = paper.to, as_email(paper, book.settings.name)
        elif connection.execute(later.limit(1)).first():
            return "A later reminder took its place."
        else:
            notice = (each.as_it_stands(view, options, number) for each, number in about if number)
            found = next(notice, None) or _reminder_now(view, options, delivery.MemberID)
    if isinstance(found, str):
        return found
    if not (address := address_of(found[0], delivery.Channel)):
        return "There is no longer an address."
    return _Ready(address, found[1], changes)


def _reminder_now(view: View, options: Options, member_id: int) -> tuple[Member, Letter] | str:
    connection, who = view.connection, people()
    person = connection.scalars(sa.select(who.c.PersonID).where(who.c.MemberID == member_id)).one()
    household = records_of(connection, person, household=True)
    if not (owed := debts(View(connection, view.settings, view.as_of, household), options)):
        return "It had been paid."
    if options[REMIND_OLD] == "no" and all(part.old for part in owed[0].parts):
        return "Only old arrears were left."
    return owed[0].payer, letter(
        owed[0], options, view.settings.name, view.as_of, how_to_pay(view, options)
    )


def _if_still_queued(delivery: sa.Row[Any]) -> sa.Update:
    """It changes no row if another server has got there first."""
    same = deliveries.c.DeliveryID == delivery.DeliveryID, deliveries.c.Status == QUEUED
    return deliveries.update().where(*same, deliveries.c.Attempts == delivery.Attempts)


def _cancel(delivery: sa.Row[Any], why: str, connection: sa.Connection) -> int:
    change = _if_still_queued(delivery).values(Status=CANCELLED, NextTryAt=None, Outcome=why)
    return connection.execute(change).rowcount


def _take(delivery: sa.Row[Any], changes: Sequence[sa.Update], connection: sa.Connection) -> bool:
    taking = _if_still_queued(delivery).values(Status=SENDING, NextTryAt=None, Outcome=None)
    if is_ours := bool(connection.execute(taking).rowcount):
        for change in changes:
            connection.execute(change)
    return is_ours


def _finish(
    book: Book, delivery: sa.Row[Any], error: SendError | None, connection: sa.Connection
) -> str:
    fault, attempts = error and error.fault, delivery.Attempts + 1
    outcome = str(error)[: limits.REASON_LENGTH // 2] if error else None
    if fault is Fault.CHANNEL:  # it goes to the back, in case the server objects only to this one
        status, next_try, attempts = QUEUED, book.now() + _PAUSES[0], delivery.Attempts
    elif fault is Fault.ADDRESS_FOR_NOW and attempts <= len(_PAUSES):
        status, next_try = QUEUED, book.now() + _PAUSES[delivery.Attempts]
    else:
        status = SENT if not fault else UNCONFIRMED if fault is Fault.NO_ANSWER else FAILED
        next_try = None
    connection.execute(
        deliveries.update()
        .where(deliveries.c.DeliveryID == delivery.DeliveryID)
        .values(Status=status, Attempts=attempts, NextTryAt=next_try, Outcome=outcome)
    )
    its_channel = channel_faults.c.Channel == delivery.Channel
    if fault is Fault.CHANNEL:
        again = channel_faults.update().where(its_channel).values(Outcome=outcome)
        if not connection.execute(again).rowcount:
            append_numbered(connection, channel_faults, [(delivery.Channel, book.now(), outcome)])
    elif not fault:
        connection.execute(channel_faults.delete().where(its_channel))
    return status
