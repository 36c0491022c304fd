"""How many of a product can be sold now. It reads `Holdings`, so history doesn't slow it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.storage.loading import load, load_all
from duesbook_ledger.core.storage.schema import holdings
from duesbook_ledger.core.values.records import Holding
from duesbook_ledger.modules.shop import accounts
from duesbook_ledger.modules.shop.accounts import Resource
from duesbook_ledger.modules.shop.catalogue import parts_of, stock_taken
from duesbook_ledger.modules.shop.fetching import with_parts
from duesbook_ledger.modules.shop.queries.by_code import named
from duesbook_ledger.modules.shop.records import Product


class BundlePart(NamedTuple):
    product: str
    quantity: int


class Shelf(NamedTuple):
    location: str
    quantity: int


class Availability(NamedTuple):
    product: str
    name: str
    price: Decimal
    stocked: bool
    parts: list[BundlePart]
    version: int
    locations: list[Shelf]
    on_hand: int | None  # like `committed`, only for what is stocked
    committed: int | None
    available: int | None  # of a bundle, as many as its parts make. None if nothing is counted


def find_product(connection: sa.Connection, code: str) -> Availability:
    return _availability(connection, [named(connection, Product, code)])[0]


def all_products(connection: sa.Connection) -> list[Availability]:
    return _availability(connection, load_all(connection, Product))


def _availability(connection: sa.Connection, wanted: Sequence[Product]) -> list[Availability]:
    known = with_parts(connection, wanted)
    numbers = {Resource.PRODUCT.code(number): number for number in known}
    shelves: defaultdict[int, list[Shelf]] = defaultdict(list)
    on_hand, committed = Counter[int](), Counter[int]()
    for held in load(connection, Holding, holdings.c.ResourceCode, numbers):
        number, quantity = numbers[held.resource], int(held.quantity)
        if held.account == accounts.COMMITTED:
            committed[number] += quantity
        elif quantity:
            on_hand[number] += quantity
            shelves[number].append(Shelf(held.account.removeprefix(accounts.STOCK), quantity))

    needs = stock_taken(known)

    return [
        Availability(
            each.code,
            each.name,
            each.price,
            each.stocked,
            [BundlePart(known[part].code, times) for part, times in parts_of(each)],
            each.version,
            sorted(shelves[each.id]),
            on_hand[each.id] if each.stocked else None,
            committed[each.id] if each.stocked else None,
            min(
                ((on_hand[leaf] - committed[leaf]) // n for leaf, n in needs(each.id).items()),
                default=None,
            ),
        )
        for each in wanted
    ]
