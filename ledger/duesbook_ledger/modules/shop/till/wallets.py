"""What a member has to spend now, and whether a coupon is good."""

from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.reporting.people import find_person, people, records_of
from duesbook_ledger.core.storage.loading import load, values_where
from duesbook_ledger.core.storage.schema import holdings
from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.core.values.records import Holding
from duesbook_ledger.modules.shop.accounts import Resource
from duesbook_ledger.modules.shop.queries.by_code import named
from duesbook_ledger.modules.shop.records import Coupon
from duesbook_ledger.modules.shop.reports.stored_value import point_value
from duesbook_ledger.modules.shop.tables import coupon_voids, coupons, tenders


class CouponStatus(StrEnum):
    VALID = "valid"
    USED = "used"
    VOID = "void"
    EXPIRED = "expired"


class CouponStanding(NamedTuple):
    coupon: str
    value: Decimal
    expires: date | None
    member_no: str | None
    status: CouponStatus


class Wallet(NamedTuple):
    member_no: str
    balance: Decimal
    points: Decimal
    point_value: Decimal | None
    coupons: list[CouponStanding]  # their own that are still good


def find_wallet(connection: sa.Connection, member_no: str, today: date) -> Wallet:
    person = find_person(connection, member_no)
    own = records_of(connection, person.PersonID, household=False)
    held = load(connection, Holding, holdings.c.MemberID, own, holdings.c.Quantity > ZERO)
    numbers = (int(e.resource.partition(":")[2]) for e in held if e.kind == Resource.COUPON)
    unused = load(connection, Coupon, coupons.c.CouponID, numbers)
    return Wallet(
        person.MemberNo,
        sum((each.quantity for each in held if each.kind == Resource.BALANCE), ZERO),
        sum((each.quantity for each in held if each.kind == Resource.POINTS), ZERO),
        point_value(connection, today),
        [
            _standing(each, person.MemberNo, CouponStatus.VALID)
            for each in unused
            if not _is_past(each, today)
        ],
    )


def find_coupon(connection: sa.Connection, code: str, today: date) -> CouponStanding:
    coupon, who = named(connection, Coupon, code), people()
    owner = connection.scalar(sa.select(who.c.MemberNo).where(who.c.MemberID == coupon.member_id))
    amounts = values_where(connection, tenders.c.Amount, tenders.c.CouponID, [coupon.id])
    if any(amount > 0 for amount in amounts):
        status = CouponStatus.USED
    elif values_where(connection, coupon_voids.c.CouponID, coupon_voids.c.CouponID, [coupon.id]):
        status = CouponStatus.VOID
    else:
        status = CouponStatus.EXPIRED if _is_past(coupon, today) else CouponStatus.VALID
    return _standing(coupon, owner, status)


def _is_past(coupon: Coupon, today: date) -> bool:
    return coupon.expires is not None and coupon.expires < today


def _standing(coupon: Coupon, member_no: str | None, status: CouponStatus) -> CouponStanding:
    return CouponStanding(coupon.code, coupon.value, coupon.expires, member_no, status)
