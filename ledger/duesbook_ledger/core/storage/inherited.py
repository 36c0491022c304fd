"""The day and extent of a book's upgrade are among its settings, which the first seal covers."""

from datetime import date

import sqlalchemy as sa

from duesbook_ledger.core.storage import schema
from duesbook_ledger.core.storage.loading import stored_settings
from duesbook_ledger.core.values.inherited import Inherited

_DAY = "upgraded_on"
_LAST_EVENT = "upgraded_after_event"


def note(connection: sa.Connection, today: date) -> None:
    if last := connection.scalar(sa.select(schema.head.c.LastEventID)):
        for name, value in ((_DAY, today), (_LAST_EVENT, last)):
            row = {"SettingName": name, "SettingValue": str(value)}
            connection.execute(schema.settings.insert().values(row))


def load(connection: sa.Connection) -> Inherited:
    settings = stored_settings(connection)
    if _DAY not in settings:
        return Inherited()
    return Inherited(date.fromisoformat(settings[_DAY]), int(settings[_LAST_EVENT]))
