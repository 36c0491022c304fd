"""What a book had when it left format 0001, so that no newer rule reaches back into that."""

from datetime import date
from typing import NamedTuple


class Inherited(NamedTuple):
    upgraded_on: date = date.min
    last_event_id: int = 0
