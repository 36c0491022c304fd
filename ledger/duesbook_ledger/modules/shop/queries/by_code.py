"""Finding one record by its code or number, however that was typed."""

from typing import TypeVar

import sqlalchemy as sa

from duesbook_ledger.core.storage.catalogue import TABLE_OF
from duesbook_ledger.core.storage.loading import load
from duesbook_ledger.core.values.errors import NotFoundError
from duesbook_ledger.core.values.text import key
from duesbook_ledger.modules.shop.records import Booking, Coupon, Facility, Order, Product

R = TypeVar("R", bound=Product | Facility | Order | Booking | Coupon)


def find(connection: sa.Connection, kind: type[R], code: str) -> R | None:
    found = load(connection, kind, TABLE_OF[kind].c[f"{kind.__name__}Key"], [key(code)])
    return found[0] if found else None


def named(connection: sa.Connection, kind: type[R], code: str) -> R:
    if (found := find(connection, kind, code)) is None:
        raise NotFoundError(f"There is no {kind.__name__.lower()} {code}.")
    return found
