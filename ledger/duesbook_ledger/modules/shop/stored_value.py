"""The Stored Value and Points Rules sheets.

A top-up is a charge whose account is the member's balance, paid at once. So if its payment
bounces, the member simply owes it.
"""

from datetime import date
from decimal import Decimal

from duesbook_ledger.core.journal.accounts import OPENING_BALANCES
from duesbook_ledger.core.journal.batch import Batch
from duesbook_ledger.core.receivables.cuts import take
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.amounts import check_positive
from duesbook_ledger.core.values.money import ZERO, minor_unit, spoken
from duesbook_ledger.core.values.records import ChargeKind, CreditKind
from duesbook_ledger.core.values.results import Outcome, Status
from duesbook_ledger.core.values.text import figure, spoken_date
from duesbook_ledger.modules.shop import accounts as journal
from duesbook_ledger.modules.shop import requirements
from duesbook_ledger.modules.shop.accounts import Resource
from duesbook_ledger.modules.shop.events import ShopEvent
from duesbook_ledger.modules.shop.purses import Purse, make_credit, move_points
from duesbook_ledger.modules.shop.records import OF_POINTS, PointsRule, ValueAction, ValueMove
from duesbook_ledger.modules.shop.refusals import ShopRefusal
from duesbook_ledger.modules.shop.rows import PointsRuleRow, StoredValueRow
from duesbook_ledger.modules.shop.shop import Checkout, Shop, as_payment

_FINEST = Decimal("0.0001")

_TOP_UP = "Top-up of stored balance"
_TAKING = (ValueAction.TO_CREDIT, ValueAction.TAKE_POINTS)
_FOR_ANYONE = (ValueAction.TOP_UP, ValueAction.FROM_CREDIT)


def check_value(row: StoredValueRow, batch: Batch) -> tuple[date, Decimal]:
    requirements.check_currency(row, batch)
    check_positive(row.quantity, batch.settings.currency, "The Action says which way it goes.")
    if row.action is not ValueAction.TOP_UP:
        row.refuse_unused(row.action, "method")
    batch.require_not_future(row.day)
    return row.day, row.quantity


def post_value(row: StoredValueRow, member_id: int, checkout: Checkout) -> Outcome:
    batch, accounts = checkout.batch, checkout.accounts
    action, amount, day = row.action, row.quantity, row.day
    batch.authorise(row)
    batch.require_open(day)
    if action not in _FOR_ANYONE:
        batch.require_finance(action)
    purse = Purse(checkout, member_id, Resource.POINTS if action in OF_POINTS else Resource.BALANCE)
    drawn = purse.plan(amount, day) if action in _TAKING else []

    def begin() -> None:
        batch.begin_event(ShopEvent(action.lower()), day, row, row.reason)
        change = -amount if action in _TAKING else amount
        number = batch.number(ValueMove)
        batch.add(ValueMove(number, batch.event_id, member_id, day, action.value, change))

    if action is ValueAction.TOP_UP:
        paid = as_payment(row, day, amount, row.method, row.reference)
        checkout.hold_if_paid(paid, member_id, "use From Credit instead")
        method = checkout.methods.find_or_add(row.method, confirmed=row.confirm)
        begin()
        owed = checkout.charge(member_id, ChargeKind.TOP_UP, _TOP_UP, amount, day, day)
        money = checkout.take_money(owed, method, day, amount, row.reference)
        accounts.pay(money, owed, amount, day)
    elif action is ValueAction.FROM_CREDIT:
        credits = accounts.of(member_id).free_credits()
        free = (each for each in credits if each.credit.currency == checkout.currency)
        spare = [(each, each.spare_from(day)) for each in sorted(free, key=lambda each: each.age)]
        if (held := sum((part for _, part in spare), ZERO)) < amount:
            raise ShopRefusal.OVERSPENT.error(
                wanted=checkout.spoken(amount),
                member=checkout.member_no(member_id),
                held=f"{checkout.spoken(held)} of credit",
            )
        begin()
        owed = checkout.charge(member_id, ChargeKind.TOP_UP, _TOP_UP, amount, day, day)
        for money, part in take(amount, spare):
            accounts.pay(money, owed, part, day)
    elif action is ValueAction.TO_CREDIT:
        begin()
        for record_id, part in drawn:
            make_credit(checkout, record_id, CreditKind.BALANCE, part, day, None)
        accounts.settle(member_id)
    elif action is ValueAction.BRING_IN:
        begin()
        sides = (journal.STORED_BALANCES, member_id), (OPENING_BALANCES, None)
        batch.enter(day, checkout.currency, amount, *sides, Resource.BALANCE)
    else:
        begin()
        for record_id, part in drawn or [(member_id, -amount)]:
            move_points(checkout, record_id, -part, day, journal.POINTS_ISSUED)
    now = purse.words(purse.total(date.max))
    return Outcome(Status.POSTED, f"{checkout.member_no(member_id)} now has {now}.")


def check_points_rule(row: PointsRuleRow, batch: Batch) -> tuple[date, None]:
    """A return gives points back to the penny, so a penny must be an exact number of them."""
    requirements.check_currency(row, batch)
    unit = minor_unit(batch.settings.currency)
    in_range = 0 <= row.earn <= limits.MAX_QUANTITY and 0 < row.point_value <= limits.MAX_QUANTITY
    if not in_range or any(
        each % _FINEST for each in (row.earn, row.point_value, unit / max(row.point_value, _FINEST))
    ):
        raise ShopRefusal.BAD_POINTS_RULE.error(unit=spoken(unit, batch.settings.currency))
    return row.day, None


def post_points_rule(row: PointsRuleRow, shop: Shop) -> Outcome:
    """What was earned or spent before a rule was posted stays as it was."""
    batch, typed = shop.batch, (row.day, row.earn, row.point_value)
    words = (
        f"From {spoken_date(row.day)}, each {batch.settings.currency} earns {figure(row.earn)} "
        f"points, and a point is worth {figure(row.point_value)}."
    )
    if any(each[2:] == typed for each in shop.points_rules):
        return Outcome(Status.ALREADY_POSTED, words)
    batch.authorise(row)
    batch.begin_event(ShopEvent.POINTS_RULE, min(row.day, batch.today), row)
    shop.add(PointsRule, *typed)
    return Outcome(Status.POSTED, words)
