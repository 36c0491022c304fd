"""Coupons. Each is worth an amount, is used once, and may be one member's or have a last day."""

import re
from datetime import date, timedelta
from decimal import Decimal

from duesbook_ledger.core.journal.accounts import Agent
from duesbook_ledger.core.journal.batch import Batch
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.amounts import check_positive
from duesbook_ledger.core.values.refusals import Refusal
from duesbook_ledger.core.values.results import Outcome, Status
from duesbook_ledger.core.values.text import key, spoken_date
from duesbook_ledger.modules.shop import accounts as journal
from duesbook_ledger.modules.shop import requirements
from duesbook_ledger.modules.shop.accounts import Resource
from duesbook_ledger.modules.shop.events import ShopEvent
from duesbook_ledger.modules.shop.records import Coupon, CouponVoid
from duesbook_ledger.modules.shop.refusals import ShopRefusal
from duesbook_ledger.modules.shop.rows import CouponAction, CouponRow
from duesbook_ledger.modules.shop.shop import Checkout

_REPLACEMENT_ENDING = re.compile(r"-R[0-9]+$", re.IGNORECASE)
_REPLACEMENT_LASTS = timedelta(days=30)  # at least
_ROOM_FOR_ENDING = 12


def check_coupon(row: CouponRow, batch: Batch) -> tuple[date, Decimal | None]:
    requirements.check_currency(row, batch)
    if row.action is CouponAction.VOID:
        if not row.reason:
            raise Refusal.COLUMN_NEEDED.error(action=row.action, columns="a Reason")
    elif row.value is None:
        raise Refusal.COLUMN_NEEDED.error(action=CouponAction.ISSUE, columns="a Value")
    else:
        check_positive(row.value, batch.settings.currency, "A coupon is worth an amount.")
        requirements.require_from(row.expires or date.max, row.day, "Date", "Expires")
    batch.require_not_future(row.day)
    return row.day, None


def post_coupon(row: CouponRow, member_id: int | None, checkout: Checkout) -> Outcome:
    """A coupon is known again by its code."""
    batch, known = checkout.batch, checkout.shop.coupons.get(key(row.coupon))
    if row.action is CouponAction.VOID:
        return _void(row, checkout)
    assert row.value
    if known:
        holder = known.member_id and checkout.person(known.member_id)
        if (holder, *known[5:8]) == (member_id, row.day, row.value, row.expires):
            return Outcome(Status.ALREADY_POSTED, _issued(known, checkout))
        problem = f"was issued on {spoken_date(known.day)}, for {checkout.spoken(known.value)}"
        raise ShopRefusal.COUPON_CODE.error(coupon=known.code, problem=problem)
    if _REPLACEMENT_ENDING.search(row.coupon) or re.search("[;+]|, ", row.coupon):
        problem = "ends like one that a return gives back, or has a ; + or comma in it"
        raise ShopRefusal.COUPON_CODE.error(coupon=row.coupon, problem=problem)
    batch.authorise(row)
    batch.begin_event(ShopEvent.COUPON, row.day, row, row.reason)
    issued = row.coupon, key(row.coupon), member_id, row.day, row.value, row.expires
    coupon = checkout.shop.add(Coupon, *issued)
    _enter_issue(coupon, checkout)
    return Outcome(Status.POSTED, _issued(coupon, checkout))


def usable(code: str, member_id: int | None, day: date, checkout: Checkout) -> Coupon:
    """With no member, whoever's it is."""
    coupon, person = checkout.shop.coupon(code), checkout.person
    problem = None
    if coupon.id in checkout.shop.void_coupon_ids:
        problem = "is void"
    elif not checkout.batch.holdings.of(Resource.COUPON.code(coupon.id), _holder(coupon)).left:
        problem = "has been used"
    elif day < coupon.day:
        problem = f"was not issued until {spoken_date(coupon.day)}"
    elif member_id and coupon.expires and day > coupon.expires:
        problem = f"expired on {spoken_date(coupon.expires)}"
    elif member_id and coupon.member_id and person(coupon.member_id) != person(member_id):
        problem = "is another member's"
    if problem:
        raise ShopRefusal.COUPON_UNUSABLE.error(
            coupon=coupon.code, value=checkout.spoken(coupon.value), problem=problem
        )
    return coupon


def use(coupon: Coupon, day: date, checkout: Checkout) -> None:
    _enter(coupon, day, _holder(coupon), (journal.COUPONS_USED, None), checkout)


def give_back(
    used: Coupon, member_id: int, amount: Decimal, day: date, checkout: Checkout
) -> Coupon:
    """A coupon is used once, so its share comes back as a new one."""
    number = checkout.batch.last(Coupon) + 1
    stem = _REPLACEMENT_ENDING.sub("", used.code)[: (limits.CODE_LENGTH - _ROOM_FOR_ENDING) // 2]
    code = f"{stem}-R{number}"
    expires = used.expires and max(used.expires, day + _REPLACEMENT_LASTS)
    coupon = checkout.shop.add(Coupon, code, key(code), member_id, day, amount, expires, used.id)
    _enter_issue(coupon, checkout)
    return coupon


def _void(row: CouponRow, checkout: Checkout) -> Outcome:
    batch = checkout.batch
    if checkout.shop.coupon(row.coupon).id in checkout.shop.void_coupon_ids:
        return Outcome(Status.ALREADY_POSTED, "The coupon is void.")
    coupon = usable(row.coupon, None, row.day, checkout)
    batch.authorise(row)
    batch.begin_event(ShopEvent.COUPON_VOID, row.day, row, row.reason)
    checkout.shop.add(CouponVoid, coupon.id, row.day)
    _enter(coupon, row.day, _holder(coupon), (journal.COUPONS_ISSUED, None), checkout)
    return Outcome(Status.POSTED, "The coupon is void.")


def _enter_issue(coupon: Coupon, checkout: Checkout) -> None:
    _enter(coupon, coupon.day, (journal.COUPONS_ISSUED, None), _holder(coupon), checkout)


def _issued(coupon: Coupon, checkout: Checkout) -> str:
    until = f", until {spoken_date(coupon.expires)}" if coupon.expires else ""
    return f"Coupon {coupon.code}: {checkout.spoken(coupon.value)}{until}."


def _holder(coupon: Coupon) -> Agent:
    return journal.COUPONS_HELD, coupon.member_id


def _enter(coupon: Coupon, day: date, source: Agent, to: Agent, checkout: Checkout) -> None:
    checkout.batch.enter(
        day, Resource.COUPON.code(coupon.id), coupon.value, source, to, Resource.COUPON
    )
