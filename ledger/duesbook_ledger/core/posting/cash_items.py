"""Money that is no member's payment, and that a bank line may show. Modules say what theirs is."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.journal.events import EventKind
from duesbook_ledger.core.module import Declaration


class CashItem(NamedTuple):
    """What one event has moved into one bank, cash or provider account."""

    event_id: int
    day: date
    account: str
    amount: Decimal
    currency: str
    other_account: str
    party: str | None = None
    reference: str | None = None


@dataclass(frozen=True)
class CashItems(Declaration):
    file = "references"

    kinds: Collection[EventKind]  # of the events that may make one, or take one back
    between: Callable[[sa.Connection, date, date], Iterable[CashItem]]  # but for any reversed
