"""Which book this is, so that a workbook is not posted to another by mistake.

A book's ID is a row of its settings, so every backup and copy has it. A new book draws one at
random. A book of format 0001 has none, and must come to the same one as its old backups do when
they are upgraded in their turn. So its ID is worked out from how it began.
"""

import json
import secrets
from hashlib import sha256

import sqlalchemy as sa

from duesbook_ledger.core.storage import schema
from duesbook_ledger.core.storage.loading import stored_settings
from duesbook_ledger.core.values.marks import BookMark

_SETTING = "book_id"
_ID_BYTES = 16


def establish(connection: sa.Connection) -> None:
    """Store the ID of a book that has just been made or upgraded."""
    settings = stored_settings(connection)
    if settings and _SETTING not in settings:
        begun = connection.scalar(sa.select(schema.head.c.LastEventID))
        book_id = _from_beginning(connection, settings) if begun else secrets.token_hex(_ID_BYTES)
        connection.execute(
            schema.settings.insert().values(SettingName=_SETTING, SettingValue=book_id)
        )


def mark_of(connection: sa.Connection) -> BookMark:
    settings = stored_settings(connection)
    # None is stored where a DBA has upgraded the book by running its scripts.
    book_id = settings.get(_SETTING) or _from_beginning(connection, settings)
    return BookMark(book_id, settings["name"])


def _from_beginning(connection: sa.Connection, settings: dict[str, str]) -> str:
    """The first event's hash covers who posted what from which file, to the second."""
    events = schema.events.c
    first = connection.scalar(sa.select(events.EventHash).where(events.EventID == 1))
    return sha256(json.dumps([settings["name"], first]).encode()).hexdigest()[: 2 * _ID_BYTES]
