"""Stock: where it is, how much of it is promised, and the Stock sheet."""

from datetime import date
from decimal import Decimal

from duesbook_ledger.core.journal.accounts import Agent
from duesbook_ledger.core.journal.batch import Batch
from duesbook_ledger.core.receivables.cuts import take
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.refusals import Refusal
from duesbook_ledger.core.values.results import Outcome, Status
from duesbook_ledger.core.values.text import key, listed, spoken_date
from duesbook_ledger.modules.shop import accounts as journal
from duesbook_ledger.modules.shop import requirements
from duesbook_ledger.modules.shop.accounts import Resource
from duesbook_ledger.modules.shop.catalogue import MAIN_LOCATION, Catalogue
from duesbook_ledger.modules.shop.events import ShopEvent
from duesbook_ledger.modules.shop.records import (
    Commitment,
    Location,
    Product,
    Promise,
    StockAction,
    StockMove,
)
from duesbook_ledger.modules.shop.refusals import ShopRefusal
from duesbook_ledger.modules.shop.rows import StockRow

COMMITTED = journal.COMMITTED, None
_MOST_NAMED = 10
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
) -> list[tuple[Location, Decimal]]:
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
    catalogue: Catalogue, product_id: int, location: Location, change: Decimal, day: date
) -> None:
    """A change typed after a later stocktake was in that count already, so offset it there."""
    batch, place = catalogue.batch, at(location.name)
    if change and (counted := _next_count(catalogue, product_id, place, day)):
        about = counted, StockAction.ADJUST.value, -int(change), location.id, None, None, None
        batch.add(StockMove(batch.number(StockMove), batch.event_id, product_id, *about))
        move(batch, product_id, change, counted, place, (journal.STOCK_DIFFERENCES, None))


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
    if action is StockAction.ADJUST and not row.quantity:
        raise Refusal.COLUMN_NEEDED.error(action=action, columns="a Quantity other than 0")
    batch.require_not_future(row.day)
    return row.day, row.quantity


def post_stock(row: StockRow, catalogue: Catalogue) -> Outcome:
    batch, action, product = catalogue.batch, _action(row), catalogue.products.named(row.product)
    batch.authorise(row)
    name = row.location or _usual_location(catalogue, product, action)
    name = known.name if (known := catalogue.locations.get(key(name))) else name
    if action is StockAction.TRANSFER and key(row.to_location or name) == key(name):
        raise ShopRefusal.MOVES_NOWHERE.error()
    change = -row.quantity if action is StockAction.TRANSFER else row.quantity
    if action is StockAction.COUNT:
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
    where = here.id, there.id if there else None
    number = batch.number(StockMove)
    batch.add(StockMove(number, batch.event_id, *what, *where, counted, row.reference))
    other = journal.SUPPLIERS if action is StockAction.RECEIVE else journal.STOCK_DIFFERENCES
    move(batch, product.id, change, row.day, at(there.name) if there else (other, None), at(name))
    keep_count(catalogue, product.id, here, change, row.day)
    if there:
        keep_count(catalogue, product.id, there, -change, row.day)
    if action is StockAction.COUNT:
        catalogue.counts[product.id, at(name)].add(row.day)
    words = f"{int(-change)} moved to {there.name}" if there else f"{int(change):+} at {name}"
    return Outcome(Status.POSTED, f"{product.code}: {words}; {on_hand(batch, product.id)} on hand.")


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
