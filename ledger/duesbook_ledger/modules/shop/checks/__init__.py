"""The checks of the shop. They share only its records and accounts with the rules that posted it.

Nearly everything is checked event by event, against the earlier rows of the order, booking or
coupon concerned. If every step agrees with its commitments, charge and entries, so do their totals.
"""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

import sqlalchemy as sa

from duesbook_ledger.core.journal.accounts import OPENING_BALANCES
from duesbook_ledger.core.journal.resources import money_kinds
from duesbook_ledger.core.storage.declaring import CODE
from duesbook_ledger.core.values.records import AdjustmentKind, ChargeKind, CreditKind
from duesbook_ledger.core.verification.chain import Posting, Rows
from duesbook_ledger.core.verification.declaring import (
    Check,
    EntryFor,
    Move,
    OtherHoldings,
    OwnKinds,
)
from duesbook_ledger.core.verification.faults import Faults, Layer, agent, figure
from duesbook_ledger.core.verification.stored import Stored
from duesbook_ledger.modules.shop import accounts, tables
from duesbook_ledger.modules.shop.accounts import Resource
from duesbook_ledger.modules.shop.checks import (
    bookings,
    capacity,
    counter_sales,
    coupons,
    orders,
    stock,
    tenders,
    value,
)
from duesbook_ledger.modules.shop.checks.page import (
    SALE_ADJUSTMENTS,
    Expected,
    Movement,
    Page,
    is_of_shop,
)
from duesbook_ledger.modules.shop.records import OrderAction, ValueAction
from duesbook_ledger.store.columns import Money

_PARTS = (stock, orders, tenders, coupons, value, bookings)
_ADJUSTMENTS = (*SALE_ADJUSTMENTS, AdjustmentKind.TENDER_BACK)
_promised = tables.commitments.c


def _check(
    connection: sa.Connection, postings: list[Posting], currency: str, faults: Faults
) -> None:
    if not (postings := [each for each in postings if is_of_shop(each.rows)]):
        return
    page = Page(connection, postings, currency)
    for event, rows in postings:
        expected = Expected(page)
        try:
            found = [text for part in _PARTS for text in part.check(page, rows, expected)]
        except Page.Missing as missing:
            found = [f"it needs {missing}, which is missing or can't be read."]
        else:
            found += _journal(page, rows, expected.movements)
        for text in found:
            faults.add(Layer.RULES, event.EventID, text)


def _journal(page: Page, rows: Rows, called_for: Counter[Movement]) -> Iterator[str]:
    """Entries that are not of money. How a movement is split into entries doesn't matter."""
    written: Counter[Movement] = Counter()
    for e in rows.get("Entries", ()):
        if e.ResourceKind not in money_kinds():
            if e.ResourceCode.partition(":")[0] != e.ResourceKind or e.Quantity <= 0:
                yield f"entry {e[0]} should move some {e.ResourceKind}, but does not."
            sides = (e.FromAccount, e.FromMemberID), (e.ToAccount, e.ToMemberID)
            written[page.movement(e.EntryDate, e.ResourceCode, *sides)] += e.Quantity
    lacking, extra = called_for - written, written - called_for
    if lacking or extra:
        yield f"the journal should move {_in_words(lacking)}, but moves {_in_words(extra)}."


def _in_words(movements: Counter[Movement]) -> str:
    each = (
        f"{figure(units)} of {code} from {agent(*source)} to {agent(*destination)} on {day}"
        for (day, code, source, destination), units in movements.items()
    )
    return " and ".join(each) or "nothing more"


def _earned(step: Stored, currency: str) -> Move | None:
    if step.Step != OrderAction.SHIP or not step.Amount:
        return None
    sides = (accounts.SALES, None), (accounts.UNSHIPPED, None)
    return Move(step.StepDate, currency, step.Amount, *sides)


def _brought_in(move: Stored, currency: str) -> Move | None:
    if move.ActionName != ValueAction.BRING_IN:
        return None
    sides = (accounts.STORED_BALANCES, move.MemberID), (OPENING_BALANCES, None)
    return Move(move.MoveDate, currency, move.Amount, *sides)


def _may_adjust(rows: Rows, kind: str) -> bool:
    is_step = "OrderSteps" in rows or "BookingSteps" in rows
    return is_step and kind in (*_ADJUSTMENTS, AdjustmentKind.MOVED)


def _is_tender(credit: Stored) -> bool:
    if credit.Kind == CreditKind.BALANCE:
        return bool(credit.ForChargeID)
    return credit.Kind in (CreditKind.POINTS, CreditKind.COUPON)


DECLARED = (
    Check(covers=tables.POSTED, of_events=_check, of_book=capacity.check),
    Check(of_events=counter_sales.of_events, of_book=counter_sales.of_book),
    EntryFor(tables.counter_sales, counter_sales.earned),
    EntryFor(tables.order_steps, _earned),
    EntryFor(tables.value_moves, _brought_in),
    OwnKinds(
        adjustments=_ADJUSTMENTS,
        may_adjust=_may_adjust,
        stray="it adjusts a sale ({kind}), but is no step of an order or a booking.",
        credit_accounts={
            CreditKind.BALANCE: accounts.STORED_BALANCES,
            CreditKind.POINTS: accounts.POINTS_REDEEMED,
            CreditKind.COUPON: accounts.COUPONS_REDEEMED,
            AdjustmentKind.TENDER_BACK: None,
        },
        charge_accounts={AdjustmentKind.RETURN: accounts.SALES},
        raising=(AdjustmentKind.ORDER_LINE,),
        named=(ChargeKind.ORDER, ChargeKind.BOOKING),
        is_tender=_is_tender,
    ),
    OtherHoldings(
        Resource.PRODUCT,
        accounts.COMMITTED,
        code=sa.literal(f"{Resource.PRODUCT}:", CODE) + sa.cast(_promised.ProductID, CODE),
        day=_promised.CommitmentDate,
        event_id=_promised.EventID,
        quantity=sa.cast(_promised.Quantity * sa.literal(Decimal(1), Money), Money),
    ),
)
