"""Paying a charge with several tenders at once, and giving each back in proportion.

Each tender is a credit that is allocated in full, so the charge is paid as any other is. Only real
money is also a payment.
"""

from datetime import date
from decimal import Decimal
from typing import NamedTuple

from duesbook_ledger.core.journal.events import CoreEvent
from duesbook_ledger.core.receivables import refunds
from duesbook_ledger.core.receivables.cuts import Cut
from duesbook_ledger.core.receivables.methods import UNSPECIFIED
from duesbook_ledger.core.receivables.positions import ChargePosition, CreditPosition, Naming
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.amounts import check_positive
from duesbook_ledger.core.values.money import ZERO, in_proportion, symbol
from duesbook_ledger.core.values.records import AdjustmentKind, CreditKind
from duesbook_ledger.core.values.text import figure, key, listed, spoken_date, stored_length
from duesbook_ledger.modules.shop import accounts as journal
from duesbook_ledger.modules.shop import coupons, requirements
from duesbook_ledger.modules.shop.accounts import NO_MONEY, Resource
from duesbook_ledger.modules.shop.purses import Drawn, Purse, make_credit, move_points
from duesbook_ledger.modules.shop.records import Coupon, Tender, TenderKind
from duesbook_ledger.modules.shop.refusals import ShopRefusal
from duesbook_ledger.modules.shop.rows import BookingActionRow, OrderActionRow, Tendered
from duesbook_ledger.modules.shop.shop import Checkout, as_payment
from duesbook_ledger.modules.shop.tendered import kind_of, read_tenders

ActionRow = OrderActionRow | BookingActionRow


class Planned(NamedTuple):
    kind: TenderKind
    amount: Decimal
    method: str | None = None
    reference: str | None = None
    coupon: Coupon | None = None
    drawn: Drawn | None = None


def plan(row: ActionRow, owed: ChargePosition, name: str, checkout: Checkout) -> list[Planned]:
    """Judge every tender before any is taken."""
    member_id, day = owed.charge.member_id, row.day
    typed = read_tenders(row.tenders, symbol(checkout.currency))
    if row.tenders is None and owed.left:
        typed = [Tendered(UNSPECIFIED)]
    rule = checkout.shop.points_rule(day)
    amounts: dict[int, Decimal] = {}
    for index, each in enumerate(typed):
        _check(each, typed, checkout)
        if kind_of(each) is TenderKind.POINTS and rule is None:
            raise ShopRefusal.NO_POINTS_RULE.error(day=spoken_date(day))
        if each.amount is not None and kind_of(each) is not TenderKind.COUPON:
            worth = rule.point_value if rule and kind_of(each) is TenderKind.POINTS else 1
            amounts[index] = each.amount * worth
            check_positive(
                amounts[index], checkout.currency, "Leave out a tender that gives nothing."
            )

    # A coupon pays up to its value, and a tender with no amount pays the rest.
    usable = {
        index: coupons.usable(each.code or "", member_id, day, checkout)
        for index, each in enumerate(typed)
        if kind_of(each) is TenderKind.COUPON
    }
    for index in [*usable, *(i for i in range(len(typed)) if i not in usable and i not in amounts)]:
        rest = owed.left - sum(amounts.values())
        amounts[index] = min(rest, usable[index].value) if index in usable else rest
        if amounts[index] <= 0:
            problem = f"isn't needed, as {name.lower()[0]}{name[1:]} is paid without it"
            raise ShopRefusal.BAD_TENDER.error(part=_shown(typed[index]), problem=problem)
    if (total := sum(amounts.values(), ZERO)) != owed.left:
        raise ShopRefusal.TENDERS_DONT_ADD_UP.error(
            tendered=checkout.spoken(total), subject=name, outstanding=checkout.spoken(owed.left)
        )
    if any(kind_of(each) is not TenderKind.MONEY for each in typed):  # only money waits as credit
        requirements.require_from(day, owed.first_day_with(total, day), "this was all owing")

    planned = []
    for index, each in enumerate(typed):
        kind, amount = kind_of(each), amounts[index]
        if kind is TenderKind.MONEY:
            sale = name.partition(" ")[2]
            money = as_payment(row, day, amount, each.name, each.code, sale)
            checkout.hold_if_paid(money, member_id, "leave this tender out")
            planned.append(Planned(kind, amount, each.name, each.code or sale))
        elif kind is TenderKind.COUPON:
            planned.append(Planned(kind, amount, coupon=usable[index]))
        else:
            wanted = amount / rule.point_value if rule and kind is TenderKind.POINTS else amount
            drawn = Purse(checkout, member_id, Resource(kind.value)).plan(wanted, day)
            planned.append(Planned(kind, amount, drawn=drawn))
    return planned


def _check(tender: Tendered, typed: list[Tendered], checkout: Checkout) -> None:
    kind, problem = kind_of(tender), None
    same = [each for each in typed if kind_of(each) is kind]
    if kind is TenderKind.COUPON:
        if not tender.code or tender.amount is not None:
            problem = "needs the coupon's code, and no amount"
        elif sum(key(each.code or "") == key(tender.code) for each in same) > 1:
            problem = "is there twice"
    elif (
        kind is TenderKind.MONEY
        and tender.name != UNSPECIFIED
        and not checkout.methods.find(tender.name)
    ):
        problem = f"is not Balance, Points, Coupon, {listed(checkout.methods.names(), 'or')}"
    elif kind is not TenderKind.MONEY and len(same) > 1:
        problem = "is there twice"
    elif stored_length(tender.code or "") > limits.REFERENCE_LENGTH:
        problem = f"has a reference of more than {limits.REFERENCE_LENGTH} characters"
    elif tender.amount is None:
        rest = (e for e in typed if e.amount is None and kind_of(e) is not TenderKind.COUPON)
        problem = "is not the only one with no amount" if len(list(rest)) > 1 else None
    if problem:
        raise ShopRefusal.BAD_TENDER.error(part=_shown(tender), problem=problem)


def _shown(tender: Tendered) -> str:
    return " ".join(str(each) for each in tender if each is not None)


def take(planned: list[Planned], owed: ChargePosition, day: date, checkout: Checkout) -> str:
    accounts, charge_id = checkout.accounts, owed.charge.id
    member_id = checkout.person(owed.charge.member_id)
    words = []

    def pay(money: CreditPosition, points: Decimal | None = None) -> None:
        accounts.pay(money, owed, money.left, day)
        coupon_id = each.coupon.id if each.coupon else None
        tendered = each.kind.value, money.credit.amount, points, coupon_id
        checkout.shop.add(Tender, charge_id, money.credit.id, day, *tendered)

    for each in planned:
        amount = each.amount
        if each.method:
            method = checkout.methods.find_or_add(each.method, confirmed=True)
            money = checkout.take_money(owed, method, day, amount, each.reference)
            pay(money)
            how = f"by {method.name} (payment {money.credit.payment_id})"
        elif each.coupon:
            coupons.use(each.coupon, day, checkout)
            pay(make_credit(checkout, member_id, CreditKind.COUPON, amount, day, charge_id))
            how = f"by coupon {each.coupon.code}"
        elif each.kind is TenderKind.POINTS:
            points = sum((part for _, part in each.drawn or ()), ZERO)
            for record_id, part in each.drawn or ():
                move_points(checkout, record_id, -part, day, journal.POINTS_SPENT)
            pay(make_credit(checkout, member_id, CreditKind.POINTS, amount, day, charge_id), points)
            how = f"by {figure(points)} points"
        else:
            for record_id, part in each.drawn or ():
                pay(make_credit(checkout, record_id, CreditKind.BALANCE, part, day, charge_id))
            how = "from balance"
        words.append(f"{checkout.spoken(amount)} {how}")
    return f"Paid: {', '.join(words)}." if words else "It is paid in full."


def paid_in_kind(owed: ChargePosition) -> Decimal:
    """What points and coupons have paid of it."""
    kinds = (CreditKind.POINTS, CreditKind.COUPON)
    return sum((link.amount for link in owed.links if link.credit.credit.kind in kinds), ZERO)


def give_back(
    owed: ChargePosition,
    amount: Decimal,
    kind: AdjustmentKind,
    day: date,
    checkout: Checkout,
    *,
    as_credit: bool = False,
) -> str:
    """Take an amount off what is unpaid and then, in proportion to what is left of each, off the
    tenders. So giving back the whole, in any number of parts, gives each back exactly."""
    if not amount:
        return ""
    accounts, member_id = checkout.accounts, checkout.person(owed.charge.member_id)
    day = accounts.regain(owed, amount, day)
    unpaid, links = min(amount, owed.left), [link for link in owed.links if link.amount]
    weights = [link.amount for link in links]
    shares = in_proportion(amount - unpaid, weights, checkout.currency) if links else []
    cut = Cut(owed, amount, [pair for pair in zip(links, shares, strict=True) if pair[1]])
    day = max(day, cut.earliest_day, *(link.allocation.day for link, _ in cut.releases))
    accounts.cut(cut, kind, day)

    words = [f"{checkout.spoken(unpaid)} less to pay"] if unpaid else []
    money = [each for each in cut.releases if each[0].credit.credit.kind not in NO_MONEY]
    for link, share in cut.releases:
        if link.credit.credit.kind in NO_MONEY:
            words.append(_restore(link.credit, owed, share, member_id, day, checkout))
        else:
            given_back = TenderKind.MONEY.value, -share
            checkout.shop.add(Tender, owed.charge.id, link.credit.credit.id, day, *given_back)
    if money:
        total = checkout.spoken(sum((share for _, share in money), ZERO))
        words.append(f"{total} kept as credit" if as_credit else f"{total} due back, by Refund")
        if not as_credit:
            naming = Naming(for_charge_id=owed.charge.id)
            refunds.keep_for_refund(accounts, [money], day, member_id, naming)
    accounts.settle(member_id)
    return f" {', '.join(words)}."


def _restore(
    money: CreditPosition,
    owed: ChargePosition,
    share: Decimal,
    member_id: int,
    day: date,
    checkout: Checkout,
) -> str:
    kind, spent = TenderKind(money.credit.kind), checkout.shop.tendered.get(money.credit.id)
    checkout.accounts.adjust(money, AdjustmentKind.TENDER_BACK, day, -share)
    points, coupon, words = None, None, f"{checkout.spoken(share)} back to balance"
    if spent and spent.points:
        points = share * spent.points / spent.amount
        move_points(checkout, member_id, points, day, journal.POINTS_SPENT)
        words = f"{figure(points)} points back"
    elif spent and spent.coupon_id:
        used = checkout.shop.coupons_by_id[spent.coupon_id]
        coupon = coupons.give_back(used, member_id, share, day, checkout)
        words = f"{checkout.spoken(share)} back as coupon {coupon.code}"
    given_back = kind.value, -share, points and -points, coupon.id if coupon else None
    checkout.shop.add(Tender, owed.charge.id, money.credit.id, day, *given_back)
    return words


def refund(
    row: ActionRow, owed: ChargePosition | None, name: str, checkout: Checkout
) -> tuple[str, Decimal, int | None]:
    """Pay out what is due back, as an event. Give its outcome, its amount and any typed method.

    With none typed, each payment goes back as it came.
    """
    accounts = checkout.accounts
    free = accounts.of(owed.charge.member_id).free_credits() if owed else ()
    due = {
        each: each.left
        for each in free
        if owed and each.credit.refund_due and each.credit.for_charge_id == owed.charge.id
    }
    if not owed or not due:
        raise ShopRefusal.NOTHING_DUE_BACK.error(subject=name)
    checkout.batch.require_finance("Refund")
    amount = sum(due.values(), ZERO)
    cuts = refunds.plan_payout(due, amount, row.day)
    method = checkout.methods.find_or_add(row.method, confirmed=row.confirm) if row.method else None
    cash = checkout.methods.find("Cash")
    checkout.batch.begin_event(CoreEvent.REFUND, row.day, row, row.reason or f"{name} given back")
    member_id = checkout.person(owed.charge.member_id)
    how = checkout.currency, method.name if method else None, {cash.id: cash.name} if cash else None
    return (
        refunds.pay_out(accounts, cuts, row.day, member_id, *how),
        amount,
        method.id if method else None,
    )
