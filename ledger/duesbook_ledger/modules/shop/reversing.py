"""Reversing a sale or a day's takings: an opposite event, which puts back the goods too."""

from datetime import date

from duesbook_ledger.core.posting import entry_names
from duesbook_ledger.core.receivables.landing import hold_if_in_opening_balance
from duesbook_ledger.core.values.records import Event
from duesbook_ledger.core.values.refusals import Refusal
from duesbook_ledger.core.values.results import Outcome, Status
from duesbook_ledger.core.values.rows import Action, CorrectionRow
from duesbook_ledger.core.values.text import spoken_date
from duesbook_ledger.modules.shop import stock
from duesbook_ledger.modules.shop.counter_sales import (
    PASSER_BY,
    Goods,
    SalesBook,
    Sold,
    event_named,
    put_back,
)
from duesbook_ledger.modules.shop.events import ShopEvent
from duesbook_ledger.modules.shop.refusals import ShopRefusal
from duesbook_ledger.modules.shop.shop import Checkout


def reverse(row: CorrectionRow, book: SalesBook, checkout: Checkout) -> Outcome:
    batch, catalogue = checkout.batch, checkout.shop.catalogue
    event, sale, goods = sold = book.by_event[event_named(row) or 0]
    described = entry_names.entry_in_words(event, abs(sale.amount), checkout.currency)
    _judge(row, sold, described, book, checkout)
    day = _counts_from(row, sold, checkout)
    places, plans = {each.id: each for each in catalogue.locations.values()}, {}
    for each in (each for each in goods if each.quantity > 0):
        product, place = catalogue.products.by_id[each.product_id], places[each.location_id]
        count = sum(e.quantity for e in goods if e[:2] == each[:2])
        short = stock.shortfalls(catalogue, product.id, day, day, place.name)
        plans[each[:2]] = stock.plan_leaving(catalogue, product, count, day, place.name, short)

    batch.begin_event(ShopEvent.SALE_REVERSED, day, row, row.reason, event.id)
    for (number, _), plan in plans.items():
        stock.leave(catalogue, number, plan, day, PASSER_BY)
    for each in (each for each in goods if each.quantity < 0):
        place = places[each.location_id]
        put_back(catalogue, each.product_id, place, -each.quantity, day, event.day)
    quantity = sale.quantity and -sale.quantity
    opposite = sale._replace(day=day, quantity=quantity, amount=0 - sale.amount)
    back = [Goods(e.product_id, e.location_id, -e.quantity, e.batch_name) for e in goods]
    book.write(opposite, back, catalogue)
    book.reversals[event.id] = batch.added[Event][-1]
    book.reversals.pop(event.reverses_event_id or 0, None)
    book.days.forget(event.id, event.day)
    when = ", from its own date" * (day != row.day)
    return Outcome(Status.POSTED, f"Entry E{batch.event_id}: {described} reversed{when}.")


def _judge(
    row: CorrectionRow, sold: Sold, described: str, book: SalesBook, checkout: Checkout
) -> None:
    batch, (event, sale, _), label = checkout.batch, sold, f"E{sold.event.id}"
    if not row.made_by_book:
        batch.authorise(row)
    if row.action is not Action.REVERSE:
        raise ShopRefusal.SALE_ONLY_REVERSED.error(entry=label)
    row.refuse_unused(row.action, "year charge paid_from fund")
    name = entry_names.read_entry_name(row.payment or row.correction or "")
    if name and name.amount is not None:
        entry_names.require_as_named(name, event, abs(sale.amount), checkout.currency)
    elif not (row.made_by_book or row.confirm or row.amount is not None):
        entry_names.hold_if_reissued(book.connection, event, row.day, described)
    if row.amount not in (None, abs(sale.amount)):
        raise Refusal.PART_REVERSAL.error(subject=label, whole=checkout.spoken(abs(sale.amount)))
    if undone := book.reversals.get(event.id):
        raise Refusal.ALREADY_REVERSED.error(subject=label, correction=f"E{undone.id}")
    earlier = book.by_event.get(event.reverses_event_id or 0)
    if earlier and earlier.event.reverses_event_id:
        raise Refusal.REVERSAL_IS_FINAL.error(correction=label)
    if row.made_by_book:
        row.day = max(row.day, event.day)
    batch.require_not_future(row.day)
    batch.require_open(
        row.day, "Date the correction {open} or later; it can still name an old sale."
    )
    if row.day < event.day:
        raise Refusal.CORRECTION_TOO_EARLY.error(
            day=spoken_date(row.day), earliest=spoken_date(event.day)
        )
    hold_if_in_opening_balance(batch, row, label, event.day, sale.account)


def _counts_from(row: CorrectionRow, sold: Sold, checkout: Checkout) -> date:
    """A slip never happened, so no day of its year should show it."""
    batch, own = checkout.batch, sold.event.day
    year_start = batch.years.start(batch.years.containing(row.day))
    opened = batch.chart.opened_on(sold.sale.account)
    earliest = max(batch.first_open_day, year_start, opened if opened <= row.day else date.min)
    return own if earliest <= own and not row.made_by_book else row.day
