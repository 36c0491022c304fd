"""How a row names an event that is no member's: `E45`, or `E45 (£40.00 on 3 Mar 2026)`."""

import re
from datetime import date
from decimal import Decimal
from typing import NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.storage.restore_tables import restores
from duesbook_ledger.core.values.money import spoken
from duesbook_ledger.core.values.records import Event
from duesbook_ledger.core.values.refusals import Doubt, Reason
from duesbook_ledger.core.values.text import key, spoken_date

_NAME = re.compile(r"e ?([0-9]{1,9})(?: ?\([^0-9]*([0-9][0-9,]*(?:\.[0-9]+)?) on ([^)]+)\))?")


class EntryRefusal(Reason):
    ENTRY_DIFFERS = (
        "{entry} is {amount} on {day}, which is not what this row says. Check the number."
    )


class EntryHold(Doubt):
    ENTRY_REISSUED = (
        "The book was restored from a backup on {day}, so {entry} may have meant another entry "
        "when it was typed. It is now {now}. If that is the one, put yes in Confirm."
    )


class EntryName(NamedTuple):
    number: int
    amount: Decimal | None
    day: str | None


def read_entry_name(typed: str) -> EntryName | None:
    if not (found := _NAME.fullmatch(key(typed))):
        return None
    amount = Decimal(found[2].replace(",", "")) if found[2] else None
    return EntryName(int(found[1]), amount, found[3])


def entry_in_words(event: Event, amount: Decimal, currency: str) -> str:
    return f"E{event.id} ({event.kind}, {spoken(amount, currency)} on {spoken_date(event.day)})"


def require_as_named(name: EntryName, event: Event, amount: Decimal, currency: str) -> None:
    days = event.day.isoformat(), key(spoken_date(event.day))
    if name.amount is not None and (name.amount != amount or name.day not in days):
        raise EntryRefusal.ENTRY_DIFFERS.error(
            entry=f"E{event.id}", amount=spoken(amount, currency), day=spoken_date(event.day)
        )


def hold_if_reissued(connection: sa.Connection, event: Event, day: date, described: str) -> None:
    """The book was restored after a row's date and before the event that it names by number."""
    query = sa.select(sa.func.max(restores.c.RestoredOn))
    query = query.where(restores.c.LastEventID < event.id, restores.c.RestoredOn >= day)
    if restored := connection.scalar(query):
        raise EntryHold.ENTRY_REISSUED.error(
            day=spoken_date(restored), entry=f"E{event.id}", now=described
        )
