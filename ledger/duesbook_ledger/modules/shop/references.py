"""A payment may quote the number of an order or of a booking."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.core.posting.cash_items import CashItem, CashItems
from duesbook_ledger.core.posting.references import (
    Citation,
    Reference,
    ReferenceKind,
    Words,
    is_mixed,
    spelled_out,
    spelling_of,
)
from duesbook_ledger.core.storage.reversals import is_reversed
from duesbook_ledger.core.storage.schema import events, payment_methods, settings
from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.core.values.records import ChargeKind
from duesbook_ledger.core.values.text import key
from duesbook_ledger.modules.shop.about import SHOP
from duesbook_ledger.modules.shop.accounts import SALES
from duesbook_ledger.modules.shop.events import ShopEvent
from duesbook_ledger.modules.shop.tables import booking_steps, bookings, counter_sales, orders


class _Sales:
    """A number that is only digits or only letters is cited after its kind: `ORDER 1001`."""

    kind: str
    _key: sa.Column[str]
    _query: sa.Select[*tuple[Any, ...]]  # of the number, member, currency and charge

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection

    def typed(self, number: str) -> Reference | None:
        row = self._connection.execute(self._query.where(self._key == key(number))).first()
        return self._payable(*row) if row else None

    def cited(self, words: Words) -> Iterator[Citation]:
        return spelled_out(words, self._by_spelling)

    @cached_property
    def _by_spelling(self) -> dict[str, list[Reference]]:
        found = defaultdict(list)
        for row in self._connection.execute(self._query).all():
            if spelling := spelling_of(row[0]):
                said = spelling if is_mixed(spelling) else self.kind + spelling
                found[said].append(self._payable(*row))
        return dict(found)

    def _payable(self, number: str, member: int, currency: str, charge: int | None) -> Reference:
        return Reference(self.kind, number, member, currency, (self.kind, number), charge)


_CURRENCY = (
    sa.select(settings.c.SettingValue).where(settings.c.SettingName == "currency").scalar_subquery()
)


class _Orders(_Sales):
    kind = "order"
    _key = orders.c.OrderKey
    _query = sa.select(*orders.c["OrderNo", "MemberID"], _CURRENCY, orders.c.ChargeID)


class _Bookings(_Sales):
    kind = "booking"
    _key = bookings.c.BookingKey
    _query = sa.select(
        *bookings.c["BookingNo", "MemberID"],
        _CURRENCY,
        sa.select(sa.func.max(booking_steps.c.ChargeID))
        .where(booking_steps.c.BookingID == bookings.c.BookingID)
        .scalar_subquery(),
    )


def _taken_between(connection: sa.Connection, first: date, last: date) -> Iterator[CashItem]:
    """A day's sales by one method have one party, since the bank may show them as one sum."""
    sold, currency = counter_sales.c, connection.scalar(sa.select(_CURRENCY)) or ""
    query = (
        sa.select(*sold["EventID", "SaleDate", "Account", "Amount", "ReferenceNumber"])
        .add_columns(payment_methods.c.PaymentMethodName)
        .select_from(counter_sales.join(events).join(payment_methods))
        .where(sold.SaleDate.between(first, last), sold.Amount != ZERO)
        .where(events.c.ReversesEventID.is_(None), ~is_reversed(sold.EventID))
        .order_by(sold.EventID)
    )
    for number, day, account, amount, reference, method in connection.execute(query).all():
        yield CashItem(
            number, day, account, amount, currency, SALES, f"{method} takings", reference
        )


_AT_THE_COUNTER = ShopEvent.SALE, ShopEvent.TAKINGS, ShopEvent.SALE_REVERSED
_KINDS = tuple(
    ReferenceKind(
        numbers.kind,
        numbers,
        cell="for_order",
        covers=lambda charge: charge.Kind in (ChargeKind.ORDER, ChargeKind.BOOKING),
        words="order booking shop invoice inv bestellung buchung commande 订单",
        only_with=SHOP,
    )
    for numbers in (_Orders, _Bookings)
)

DECLARED = (*_KINDS, CashItems(_AT_THE_COUNTER, _taken_between))
