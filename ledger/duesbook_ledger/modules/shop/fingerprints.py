"""What each of the shop's rows says. These titles are stored, and so can't change."""

from collections.abc import Mapping

from duesbook_ledger.core.receivables.methods import Methods
from duesbook_ledger.core.values.money import plain
from duesbook_ledger.modules.shop import rows

_Cells = Mapping[str, object]


def of_stock(row: rows.StockRow, _currency: str) -> _Cells:
    return {
        "Product": row.product,
        "Date": row.day,
        "Quantity": row.quantity,
        "Location": row.location,
        "Reference": row.reference,
        "Action": row.action,
        "To Location": row.to_location,
        "Reason": row.reason,
        "Unit Cost": row.unit_cost,
        "Batch": row.batch,
    }


def of_sale(row: rows.SaleRow, _currency: str) -> _Cells:
    return {
        "Product": row.product,
        "Quantity": row.quantity,
        **_of_counter(row),
        "Sold To": row.member_no,
        "Amount": row.amount,
        "Unit Price": row.unit_price,
        "Location": row.location,
        "Batch": row.batch,
    }


def of_takings(row: rows.TakingsRow, currency: str) -> _Cells:
    return {**_of_counter(row), "Amount": plain(row.amount, currency), "Currency": currency}


def _of_counter(row: rows.CounterRow) -> _Cells:
    return {
        "Date": row.day,
        "Method": row.method and Methods.name_for(row.method),
        "Paid Into": row.paid_into,
        "Reference": row.reference,
    }


def of_order(row: rows.OrderRow, _currency: str) -> _Cells:
    return {
        "Order No": row.order_no,
        "Date": row.day,
        "Product": row.product,
        "Quantity": row.quantity,
        "Expires": row.expires,
        "Unit Price": row.unit_price,
    }


def of_order_action(row: rows.OrderActionRow, _currency: str) -> _Cells:
    return {
        "Order No": row.order_no,
        "Date": row.day,
        "Action": row.action,
        "Product": row.product,
        "Quantity": row.quantity,
        "Tenders": _tenders(row.tenders),
        "Location": row.location,
        "Method": row.method,
        "Reason": row.reason,
        "Batch": row.batch,
    }


def of_stored_value(row: rows.StoredValueRow, _currency: str) -> _Cells:
    return {
        "Date": row.day,
        "Action": row.action,
        "Quantity": row.quantity,
        "Method": row.method,
        "Reference": row.reference,
        "Reason": row.reason,
    }


def of_points_rule(row: rows.PointsRuleRow, _currency: str) -> _Cells:
    return {"Date": row.day, "Earn": row.earn, "Point Value": row.point_value}


def of_coupon(row: rows.CouponRow, _currency: str) -> _Cells:
    return {
        "Coupon": row.coupon,
        "Date": row.day,
        "Value": row.value,
        "Expires": row.expires,
        "Action": row.action,
        "Reason": row.reason,
    }


def of_booking(row: rows.BookingRow, _currency: str) -> _Cells:
    return {
        "Booking No": row.booking_no,
        "Facility": row.facility,
        "Date": row.day,
        "Start": row.start,
        "End": row.end,
        "End Date": row.end_day,
        "Places": row.places,
        "Hold Until": row.hold_until,
    }


def of_booking_action(row: rows.BookingActionRow, _currency: str) -> _Cells:
    return {
        "Booking No": row.booking_no,
        "Date": row.day,
        "Action": row.action,
        "Tenders": _tenders(row.tenders),
        "Method": row.method,
        "Reason": row.reason,
    }


def _tenders(tenders: str | tuple[rows.Tendered, ...] | None) -> str | None:
    """A till's are stored as Python printed them."""
    if not isinstance(tenders, tuple):
        return tenders
    each = [f"Tendered(name={e.name!r}, amount={e.amount!r}, code={e.code!r})" for e in tenders]
    return f"({', '.join(each)}{',' * (len(each) == 1)})" if each else None
