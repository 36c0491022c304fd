"""The kinds of event. Each is stored by its value, and so that can't change."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from duesbook_ledger.core.module import Declaration, declared


class EventKind(StrEnum):
    """A module lists its own in a subclass."""


class CoreEvent(EventKind):
    OPENING_BALANCE = "opening balance"
    CHARGE = "charge"
    PAYMENT = "payment"
    DONATION = "donation"
    PROVIDER_FEE = "provider fee"
    CREDIT_APPLIED = "credit applied"
    MERGE = "merge"
    ACCOUNT_OPENING = "account opening"
    # Corrections, by their actions.
    REVERSE = "reverse"
    REFUND = "refund"
    WAIVE = "waive"
    WRITE_OFF = "write off"
    INCREASE = "increase"
    REALLOCATE = "reallocate"
    DONATE = "donate"


@dataclass(frozen=True)
class PrivateEvents(Declaration):
    """The organisation's own money, which a secretary doesn't see."""

    file = "accounts"

    kinds: Collection[EventKind]


@cache
def private_kinds() -> list[str]:
    return [kind.value for each in declared(PrivateEvents) for kind in each.kinds]
