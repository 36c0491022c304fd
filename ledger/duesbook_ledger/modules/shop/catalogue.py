"""Products, bundles and facilities. A row updates by code, and each change makes a new version."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from functools import cache
from graphlib import CycleError, TopologicalSorter
from typing import Generic, TypeVar

from duesbook_ledger.core.journal.accounts import Agent
from duesbook_ledger.core.journal.batch import Batch
from duesbook_ledger.core.people.changes import Cause, ChangeLog, describe, edits_between
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.amounts import check_amount
from duesbook_ledger.core.values.money import ZERO, plain
from duesbook_ledger.core.values.results import Outcome, Status
from duesbook_ledger.core.values.text import key
from duesbook_ledger.modules.shop import requirements
from duesbook_ledger.modules.shop.batches import Batches
from duesbook_ledger.modules.shop.records import Facility, Location, Product
from duesbook_ledger.modules.shop.refusals import ShopRefusal
from duesbook_ledger.modules.shop.rows import FacilityRow, ProductRow
from duesbook_ledger.modules.shop.shortfalls import Shortfalls

PRODUCT = "product"
FACILITY = "facility"
MAIN_LOCATION = "Main"

_BETWEEN_PARTS = re.compile(r"[;,]| \+ ")
_TIMES = "[x*=:\N{MULTIPLICATION SIGN}]"
_COUNTED_PARTS = (
    re.compile(rf"(?P<code>.+?) ?{_TIMES} ?(?P<count>[0-9]{{1,9}})", re.IGNORECASE),
    re.compile(rf"(?P<count>[0-9]{{1,9}}) ?{_TIMES}? (?P<code>.+)", re.IGNORECASE),
    re.compile(rf"(?P<count>[0-9]{{1,9}}){_TIMES}(?P<code>.+)", re.IGNORECASE),
)

R = TypeVar("R", Product, Facility)


class Listing(Generic[R]):
    """Records of one kind, by number and by code."""

    def __init__(self, kind: str, sheet: str, records: Iterable[R]) -> None:
        self.kind, self._sheet = kind, sheet
        self.by_id: dict[int, R] = {}
        self._by_key: dict[str, R] = {}
        for each in records:
            self.know(each)

    def know(self, record: R) -> None:
        self.by_id[record.id] = self._by_key[record.code_key] = record

    def find(self, code: str) -> R | None:
        return self._by_key.get(key(code))

    def named(self, code: str) -> R:
        if found := self.find(code):
            return found
        raise ShopRefusal.UNKNOWN.error(kind=self.kind, name=code, sheet=self._sheet)


class Catalogue:
    def __init__(
        self,
        batch: Batch,
        products: Iterable[Product],
        facilities: Iterable[Facility],
        locations: Iterable[Location],
        changes: ChangeLog,
    ) -> None:
        self.batch = batch
        self.products = Listing(PRODUCT, ProductRow.sheet, products)
        self.facilities = Listing(FACILITY, FacilityRow.sheet, facilities)
        self.locations = {each.name_key: each for each in locations}
        self.in_stock: set[int] = set()  # or on order; fetched only for a post that edits products
        # By product and location, the days of the stocktakes that this post may be dated before.
        self.counts: defaultdict[tuple[int, Agent], set[date]] = defaultdict(set)
        self.shortfalls = Shortfalls()
        self.batches = Batches()  # fetched only for a post that names one
        self._changes = changes
        self._cycles: dict[str, str] = {}
        self._expanded: dict[int, tuple[Counter[int], int]] = {}

    def location(self, name: str) -> Location:
        """A row introduces a location. Call this once the row is sure to be posted."""
        if key(name) not in self.locations:
            self.locations[key(name)] = Location(self.batch.number(Location), name, key(name))
            self.batch.add(self.locations[key(name)])
        return self.locations[key(name)]

    def stock_moved_by(self, product: Product) -> Counter[int]:
        """By stocked product, how many go with one of these."""
        return self._expand(product, ())[0]

    def _expand(self, product: Product, trail: tuple[Product, ...]) -> tuple[Counter[int], int]:
        """With how deep its bundles go."""
        if any(each.id == product.id for each in trail):
            codes = " has ".join(each.code for each in (*trail, product))
            raise ShopRefusal.CONTAINS_ITSELF.error(trail=codes)
        stock, depth = self._expanded.get(product.id) or (Counter[int](), 0)
        if product.id not in self._expanded and len(trail) <= limits.MAX_BUNDLE_DEPTH:
            stock.update([product.id] if product.stocked else [])
            for part_id, count in parts_of(product):
                inner, below = self._expand(self.products.by_id[part_id], (*trail, product))
                stock.update({each: number * count for each, number in inner.items()})
                depth = max(depth, below + 1)
            self._expanded[product.id] = stock, depth
        if len(trail) + depth > limits.MAX_BUNDLE_DEPTH:
            top = trail[0] if trail else product
            raise ShopRefusal.NESTED_TOO_DEEP.error(product=top.code, limit=limits.MAX_BUNDLE_DEPTH)
        return stock, depth

    def parts_first(self, rows: list[tuple[int, ProductRow]]) -> list[tuple[int, ProductRow]]:
        """So that a bundle may be typed above its parts."""
        codes = {key(row.product): row.product for _, row in rows}
        needs = {key(row.product): codes.keys() & mentioned_in(row.parts) for _, row in rows}
        while True:
            try:
                in_order = list(TopologicalSorter(needs).static_order())
            except CycleError as error:
                cycle = [codes[each] for each in reversed(error.args[1])]
                for code in cycle:
                    self._cycles[key(code)], needs[key(code)] = " has ".join(cycle), set()
            else:
                order = {code: at for at, code in enumerate(in_order)}
                return sorted(rows, key=lambda each: order[key(each[1].product)])

    def post_product(self, row: ProductRow) -> Outcome:
        requirements.check_currency(row, self.batch)
        check_amount("Price", row.price, self.batch.settings.currency)
        known = self.products.find(row.product)
        if row.parts and (trail := self._cycles.get(key(row.product))):
            raise ShopRefusal.CONTAINS_ITSELF.error(trail=trail)
        before = known or Product(0, row.product, key(row.product), "", ZERO, True, None, 0)
        parts = self._parts(row.parts) if row.parts else None if row.cleared else before.parts
        stocked = before.stocked or bool(before.parts) if row.stocked is None else row.stocked
        product = before._replace(
            name=row.name, price=row.price, parts=parts, stocked=stocked and not parts
        )
        if before.stocked and not product.stocked and product.id in self.in_stock:
            raise ShopRefusal.STILL_IN_STOCK.error(product=product.code)
        self._expanded.clear()
        try:
            self.stock_moved_by(product)
        finally:
            self._expanded.clear()
        return self._keep(self.products, row, known, product)

    def post_facility(self, row: FacilityRow) -> Outcome:
        requirements.check_currency(row, self.batch)
        known = self.facilities.find(row.facility)
        before = known or Facility(0, row.facility, key(row.facility), row.facility, 1, ZERO, 0)
        facility = before._replace(
            name=row.name or before.name,
            capacity=requirements.whole(
                "Capacity", before.capacity if row.capacity is None else row.capacity
            ),
            hourly_price=before.hourly_price if row.hourly_price is None else row.hourly_price,
        )
        check_amount("Hourly Price", facility.hourly_price, self.batch.settings.currency)
        return self._keep(self.facilities, row, known, facility)

    def _keep(
        self, listing: Listing[R], row: ProductRow | FacilityRow, known: R | None, record: R
    ) -> Outcome:
        batch, changes, kind = self.batch, self._changes, listing.kind
        now, outcome = self._shown(record), Outcome(Status.ALREADY_POSTED, "No change.")
        edits = edits_between(self._shown(known), now) if known else {"Code": (None, record.code)}
        if edits:
            requirements.require_version(f"The {kind} {record.code}", row.version, record.version)
            # Whoever gives the current version has seen the record, and means to change it back.
            if known and row.version is None:
                changes.check((kind, record.id), record.code, row, edits)
            batch.authorise(row)
            record = record._replace(
                id=record.id or batch.number(type(record)), version=record.version + 1
            )
            if known:
                batch.change(record)
            else:
                batch.add(record)
            changes.log((kind, record.id), row, edits, None if known else Cause.ADDED)
            listing.know(record)
            outcome = Outcome(Status.POSTED, f"{describe(edits)}." if known else f"New {kind}.")
        changes.state((kind, record.id), row, now)
        return outcome

    def _parts(self, text: str) -> str:
        counts = Counter[int]()
        for part in _split(text):
            readings = ((self.products.find(code), count) for code, count in _readings(part))
            product, count = next((each for each in readings if each[0]), (None, 0))
            if product is None:
                raise ShopRefusal.BAD_PARTS.error(part=part)
            counts[product.id] += requirements.whole(f"The count of {product.code}", count)
        if not counts:
            raise ShopRefusal.BAD_PARTS.error(part=text)
        return json.dumps(sorted(counts.items()))

    def _shown(self, record: Product | Facility) -> Mapping[str, str | None]:
        currency = self.batch.settings.currency
        if isinstance(record, Facility):
            price = plain(record.hourly_price, currency)
            return {"Name": record.name, "Capacity": str(record.capacity), "Hourly Price": price}
        parts = (f"{self.products.by_id[each].code} x {n}" for each, n in parts_of(record))
        return {
            "Name": record.name,
            "Price": plain(record.price, currency),
            "Parts": "; ".join(parts) or None,
            "Stocked": "yes" if record.stocked else "no",
        }


def parts_of(product: Product) -> list[tuple[int, int]]:
    return [(part_id, count) for part_id, count in json.loads(product.parts or "[]")]


def stock_taken(products: Mapping[int, Product]) -> Callable[[int], Counter[int]]:
    """For any of these stored products, by number, the stock that one of it takes."""

    @cache
    def taken(number: int) -> Counter[int]:
        counted = Counter({number: 1} if products[number].stocked else {})
        for part, times in parts_of(products[number]):
            counted.update({leaf: each * times for leaf, each in taken(part).items()})
        return counted

    return taken


def mentioned_in(parts: str | None) -> set[str]:
    """The keys of every product that a Parts cell could mean."""
    return {key(code) for part in _split(parts or "") for code, _ in _readings(part)}


def _split(text: str) -> list[str]:
    return [part for each in _BETWEEN_PARTS.split(text) if (part := each.strip())]


def _readings(part: str) -> Iterator[tuple[str, int]]:
    """`BOX2` is a product's code if there is one, before it is two of `BO`."""
    yield part, 1
    for pattern in _COUNTED_PARTS:
        if found := pattern.fullmatch(part):
            yield found["code"], int(found["count"])
