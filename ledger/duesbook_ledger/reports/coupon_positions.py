"""What had become of each coupon by a date."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.money import ZERO
from duesbook_ledger.reports.declaration import View
from duesbook_ledger.store.shop_tables import coupon_voids, coupons, tenders


def coupon_positions(view: View) -> Iterator[tuple[sa.Row[Any], str, Decimal]]:
    """Each coupon with its holder and its use, then its status, and what it is still good for."""
    coupon, use, void = coupons.c, tenders.c, coupon_voids.c
    who, replaced = view.people(), coupons.alias("replaced")
    used = sa.and_(use.CouponID == coupon.CouponID, use.Amount > ZERO, use.TenderDate <= view.as_of)
    voided = sa.and_(void.CouponID == coupon.CouponID, void.VoidDate <= view.as_of)
    query = (
        sa.select(coupons, *who.c["PersonID", "MemberNo", "MemberName"], void.VoidDate)
        .add_columns(*use["TenderDate", "ChargeID", "Amount"])
        .add_columns(replaced.c.CouponCode.label("Replaces"))
        .outerjoin_from(coupons, who, who.c.MemberID == coupon.MemberID)
        .outerjoin(tenders, used)
        .outerjoin(coupon_voids, voided)
        .outerjoin(replaced, replaced.c.CouponID == coupon.ReplacesCouponID)
        .where(coupon.IssuedOn <= view.as_of, view.covers(coupon.MemberID))
        .order_by(coupon.IssuedOn, coupon.CouponID)
    )
    for each in view.connection.execute(query):
        if each.TenderDate or each.VoidDate:
            yield each, "used" if each.TenderDate else "void", ZERO
        elif each.ExpiresOn and each.ExpiresOn < view.as_of:
            yield each, "expired", ZERO
        else:
            yield each, "unused", each.CouponValue
