"""Stock: where it is, how much of it is promised, and the Stock sheet."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

from duesbook_ledger.core.journal.accounts import Agent
from duesbook_ledger.core.journal.batch import Batch
from duesbook_ledger.core.receivables.cuts import take
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.amounts import check_amount
from duesbook_ledger.core.values.money import ZERO, spoken, spoken_unrounded
from duesbook_ledger.core.values.refusals import Refusal
from duesbook_ledger.core.values.results import Outcome, Status
from duesbook_ledger.core.values.rows import Row
from duesbook_ledger.core.values.text import key, listed, spoken_date
from duesbook_ledger.modules.shop import accounts as journal
from duesbook_ledger.modules.shop import requirements
from duesbook_ledger.modules.shop.accounts import Resource
from duesbook_ledger.modules.shop.catalogue import MAIN_LOCATION, Catalogue
from duesbook_ledger.modules.shop.events import ShopEvent
from duesbook_ledger.modules.shop.records import (
    ARRIVALS,
    Commitment,
    Location,
    Product,
    Promise,
    StockAction,
    StockMove,
)
from duesbook_ledger.modules.shop.refusals import ShopHold, ShopRefusal
from duesbook_ledger.modules.shop.rows import StockRow
from duesbook_ledger.modules.shop.shortfalls import Shortfall

Sources = list[tuple[Location, Decimal]]
Missed = list[tuple[Shortfall, Decimal]]  # goods that a count has taken off the shelf already

COMMITTED = journal.COMMITTED, None
_MOST_NAMED = 10
_OTHER_SIDE = {
    StockAction.RECEIVE: journal.SUPPLIERS,
    StockAction.BRING_IN: journal.STOCK_BROUGHT_IN,
}
_FINEST_COST = Decimal("0.0001")
_LEAST = {StockAction.COUNT: 0, StockAction.ADJUST: -limits.MAX_QUANTITY}


def at(location: str) -> Agent:
    return journal.STOCK + location, None


def on_hand(batch: Batch, product_id: int, day: date = date.max) -> int:
    holders = batch.holdings.holders(Resource.PRODUCT.code(product_id))
    return int(sum(held.left_on(day) for agent, held in holders.items() if agent != COMMITTED))


def require_available(batch: Batch, product: Product, wanted: int, day: date) -> None:
    """Both on the day and now."""
    committed = batch.holdings.of(Resource.PRODUCT.code(product.id), COMMITTED)
    for when, words in ((date.max, "are available"), (day, "were available on its date")):
        held, promised = on_hand(batch, product.id, when), int(committed.left_on(when))
        if wanted > (free := max(held - promised, 0)):
            raise ShopRefusal.NOT_ENOUGH_STOCK.error(
                wanted=wanted,
                product=product.code,
                standing=f"{free} {words} ({held} on hand, {promised} committed)",
                advice="Lower the Quantity, or receive more on the Stock sheet.",
            )


def pick(
    catalogue: Catalogue, product: Product, wanted: int, day: date, location: str | None
) -> Sources:
    """Where to take it from: the location, or else each in turn, the oldest first."""

    def spare(place: Agent) -> Decimal:
        held = catalogue.batch.holdings.of(Resource.PRODUCT.code(product.id), place)
        counted = _next_count(catalogue, product.id, place, day)
        return held.spare_between(day, counted) if counted else held.spare_from(day)

    places = (
        e for e in catalogue.locations.values() if not location or e.name_key == key(location)
    )
    found = [(each, spare(at(each.name))) for each in places]
    if (total := int(sum(quantity for _, quantity in found))) < wanted:
        where = f"at {location}" if location else "on hand"
        raise ShopRefusal.NOT_ENOUGH_STOCK.error(
            wanted=wanted,
            product=product.code,
            standing=f"{total} are {where} from {spoken_date(day)} on",
            advice="Check the date and the location, or put the stock right on the Stock sheet.",
        )
    return take(Decimal(wanted), found)


def move(
    batch: Batch, product_id: int, quantity: Decimal, day: date, source: Agent, to: Agent
) -> None:
    batch.enter(day, Resource.PRODUCT.code(product_id), quantity, source, to, Resource.PRODUCT)


def keep_count(
    catalogue: Catalogue,
    product_id: int,
    location: Location,
    change: Decimal,
    day: date,
    earliest: date = date.min,
) -> None:
    """A change typed after a later stocktake was in that count already, so offset it there."""
    if change and (counted := _next_count(catalogue, product_id, at(location.name), day)):
        _adjust(catalogue, product_id, location, -change, max(counted, earliest))


def _adjust(
    catalogue: Catalogue, product_id: int, location: Location, change: Decimal, day: date
) -> None:
    log(catalogue, product_id, day, StockAction.ADJUST.value, int(change), location.id)
    sides = (journal.STOCK_DIFFERENCES, None), at(location.name)
    move(catalogue.batch, product_id, change, day, *sides)


def log(
    catalogue: Catalogue,
    *what: *tuple[int, date, str, int, int],
    to_location_id: int | None = None,
    counted: int | None = None,
    reference: str | None = None,
    unit_cost: Decimal | None = None,
    batch_name: str | None = None,
) -> None:
    """`what` is the product, day, action, quantity and location."""
    batch, rest = catalogue.batch, (to_location_id, counted, reference, unit_cost, batch_name)
    batch.add(made := StockMove(batch.number(StockMove), batch.event_id, *what, *rest))
    catalogue.shortfalls.know(made)
    catalogue.batches.know(made)


def shortfalls(
    catalogue: Catalogue, product_id: int, first: date, last: date, location: str | None
) -> list[Shortfall]:
    named = catalogue.locations.get(key(location or ""))
    found = catalogue.shortfalls.between(product_id, first, last)
    return [e for e in found if not location or (named and named.id == e.location_id)]


def plan_leaving(
    catalogue: Catalogue,
    product: Product,
    wanted: int,
    day: date,
    location: str | None,
    explained: Sequence[Shortfall],
) -> tuple[Missed, Sources]:
    """Goods that are sold come first out of the shortfalls that they explain."""
    missed = take(Decimal(wanted), [(each, Decimal(each.left)) for each in explained])
    rest = wanted - int(sum(quantity for _, quantity in missed))
    return missed, pick(catalogue, product, rest, day, location) if rest else []


def leave(
    catalogue: Catalogue, product_id: int, plan: tuple[Missed, Sources], day: date, to: Agent
) -> Sources:
    """Give where they all came from."""
    missed, sources = plan
    batch, places = catalogue.batch, {each.id: each for each in catalogue.locations.values()}
    for short, quantity in missed:
        found_on = short.day if short.day >= batch.first_open_day else day
        _adjust(catalogue, product_id, places[short.location_id], quantity, found_on)
    every = [*((places[short.location_id], quantity) for short, quantity in missed), *sources]
    for place, quantity in every:
        move(batch, product_id, quantity, day, at(place.name), to)
    for place, quantity in sources:
        keep_count(catalogue, product_id, place, -quantity, day)
    return every


def require_batch(catalogue: Catalogue, name: str | None, goods: dict[int, int], day: date) -> None:
    """For goods that leave, by product."""
    if name and len(goods) != 1:
        raise ShopRefusal.BATCH_OF_WHAT.error()
    for number, wanted in goods.items():
        if name:
            catalogue.batches.require(catalogue.products.by_id[number], name, day, wanted)


def _next_count(catalogue: Catalogue, product_id: int, place: Agent, day: date) -> date | None:
    return min((e for e in catalogue.counts.get((product_id, place), ()) if e > day), default=None)


def commit(batch: Batch, order_id: int, stock: dict[int, int], day: date, state: Promise) -> None:
    """Promise stock to an order or, with any other state, end that promise."""
    for product_id, quantity in stock.items():
        change = quantity if state is Promise.ACTIVE else -quantity
        number = batch.number(Commitment)
        batch.add(
            Commitment(number, batch.event_id, order_id, product_id, day, change, state.value)
        )
        code = Resource.PRODUCT.code(product_id)
        batch.holdings.change(Resource.PRODUCT.value, code, COMMITTED, day, Decimal(change))


def check_stock(row: StockRow, batch: Batch) -> tuple[date, Decimal]:
    action = _action(row)
    requirements.whole("Quantity", row.quantity, _LEAST.get(action, 1))
    if action is not StockAction.TRANSFER:
        row.refuse_unused(action, "to_location")
    if action in (StockAction.TRANSFER, StockAction.COUNT):
        row.refuse_unused(action, "batch")
    if action is StockAction.TRANSFER:
        row.refuse_unused(action, "unit_cost")
    requirements.check_currency(row, batch)
    if (cost := row.unit_cost) is not None:
        if not 0 <= cost <= limits.MAX_AMOUNT:
            raise ShopRefusal.BAD_COST.error(cost=f"{cost:f}")
        row.unit_cost = cost.quantize(_FINEST_COST, ROUND_HALF_UP)  # a case's price, divided
        check_amount(
            "The row's cost", Decimal(int(abs(cost * row.quantity))), batch.settings.currency
        )
    elif action is StockAction.REVALUE:
        raise Refusal.COLUMN_NEEDED.error(action=action, columns="a Unit Cost")
    if action is StockAction.ADJUST and not row.quantity:
        raise Refusal.COLUMN_NEEDED.error(action=action, columns="a Quantity other than 0")
    batch.require_not_future(row.day)
    return row.day, row.quantity


class TypedCounts:
    """A post's Count rows. Two for one place may be of two shelves, and the last would stand."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._numbers: defaultdict[tuple[str, str, date, str], list[int]] = defaultdict(list)
        for row in rows:
            if isinstance(row, StockRow) and row.action is StockAction.COUNT:
                where = key(row.location or "")
                self._numbers[row.tab, key(row.product), row.day, where].append(row.number)

    def hold_if_twice(self, row: StockRow, location: str, catalogue: Catalogue) -> None:
        is_usual = set(catalogue.locations) == {key(location)} or key(location) == key(
            MAIN_LOCATION
        )
        for where in (key(location), "") if is_usual else (key(location),):
            for number in self._numbers.get((row.tab, key(row.product), row.day, where), ()):
                if number != row.number:
                    raise ShopHold.COUNTED_TWICE.error(
                        number=number,
                        product=row.product,
                        location=location,
                        day=spoken_date(row.day),
                    )


def post_stock(row: StockRow, catalogue: Catalogue, counts: TypedCounts) -> Outcome:
    batch, action, product = catalogue.batch, _action(row), catalogue.products.named(row.product)
    batch.authorise(row)
    batch.require_open(row.day)
    if row.batch and action not in ARRIVALS:
        catalogue.batches.require(product, row.batch, row.day, max(int(-row.quantity), 0))
    if row.unit_cost and row.unit_cost > product.price > 0 and not row.confirm:
        cost, price = (spoken(e, batch.settings.currency) for e in (row.unit_cost, product.price))
        raise ShopHold.COST_ABOVE_PRICE.error(cost=cost, product=product.code, price=price)
    if action is StockAction.REVALUE:
        return _revalue(row, product, catalogue)
    name = row.location or _usual_location(catalogue, product, action)
    name = known.name if (known := catalogue.locations.get(key(name))) else name
    if action is StockAction.TRANSFER and key(row.to_location or name) == key(name):
        raise ShopRefusal.MOVES_NOWHERE.error()
    change = -row.quantity if action is StockAction.TRANSFER else row.quantity
    if action is StockAction.COUNT:
        if not row.confirm:
            counts.hold_if_twice(row, name, catalogue)
        change -= batch.holdings.of(Resource.PRODUCT.code(product.id), at(name)).left_on(row.day)
    if change < 0:
        pick(catalogue, product, int(-change), row.day, name)
    elif change and not product.stocked:
        why, advice = ("a bundle", "Enter its parts.") if product.parts else ("not stocked", "")
        raise ShopRefusal.NOT_STOCKED.error(
            product=product.code, why=why, advice=advice or "Put yes in its Stocked first."
        )

    batch.begin_event(ShopEvent(f"stock {action.lower()}"), row.day, row, row.reason)
    here = catalogue.location(name)
    there = catalogue.location(row.to_location) if row.to_location else None
    counted = int(row.quantity) if action is StockAction.COUNT else None
    what = product.id, row.day, action.value, int(change)
    log(
        catalogue,
        *what,
        here.id,
        to_location_id=there.id if there else None,
        counted=counted,
        reference=row.reference,
        unit_cost=row.unit_cost,
        batch_name=row.batch,
    )
    other = _OTHER_SIDE.get(action, journal.STOCK_DIFFERENCES)
    move(batch, product.id, change, row.day, at(there.name) if there else (other, None), at(name))
    keep_count(catalogue, product.id, here, change, row.day)
    if there:
        keep_count(catalogue, product.id, there, -change, row.day)
    if action is StockAction.COUNT:
        catalogue.counts[product.id, at(name)].add(row.day)
    words = f"{int(-change)} moved to {there.name}" if there else f"{int(change):+} at {name}"
    return Outcome(Status.POSTED, f"{product.code}: {words}; {on_hand(batch, product.id)} on hand.")


def _revalue(row: StockRow, product: Product, catalogue: Catalogue) -> Outcome:
    """It is of the start of its day, once that day's deliveries are in, and so moves nothing."""
    batch, wanted = catalogue.batch, int(row.quantity)
    batch.require_finance("Revalue")
    holders = batch.holdings.holders(Resource.PRODUCT.code(product.id))
    place = next((e for e in catalogue.locations.values() if at(e.name) in holders), None)
    if place is None:
        raise ShopRefusal.NOT_ENOUGH_STOCK.error(
            wanted=wanted, product=product.code, standing="none has come in", advice="Receive it."
        )
    batch.begin_event(ShopEvent.STOCK_REVALUE, row.day, row, row.reason)
    log(
        catalogue,
        *(product.id, row.day, StockAction.REVALUE.value, 0, place.id),
        counted=wanted,
        reference=row.reference,
        unit_cost=row.unit_cost,
        batch_name=row.batch,
    )
    which = f"batch {row.batch}" if row.batch else "the newest"
    cost = spoken_unrounded(row.unit_cost or ZERO, batch.settings.currency)
    return Outcome(Status.POSTED, f"{product.code}: up to {wanted} of {which} now cost {cost}.")


def _action(row: StockRow) -> StockAction:
    if row.action or row.to_location:
        return row.action or StockAction.TRANSFER
    return StockAction.ADJUST if row.quantity < 0 else StockAction.RECEIVE


def _usual_location(catalogue: Catalogue, product: Product, action: StockAction) -> str:
    """A blank means the book's one location or, unless that could mislead, the main one."""
    names = [each.name for each in catalogue.locations.values()]
    if len(names) <= 1:
        return names[0] if names else MAIN_LOCATION
    main = catalogue.locations.get(key(MAIN_LOCATION))
    holders = catalogue.batch.holdings.holders(Resource.PRODUCT.code(product.id))
    stocked_at = {agent for agent, held in holders.items() if held.left and agent != COMMITTED}
    if main is None or (action is StockAction.COUNT and stocked_at - {at(main.name)}):
        raise ShopRefusal.WHICH_LOCATION.error(locations=listed(names[:_MOST_NAMED], "or"))
    return main.name
