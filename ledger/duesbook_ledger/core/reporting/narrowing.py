"""The charges and the payments that a report has been narrowed to. None is all of them."""

import re
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.core.module import declared
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.filters import REFERENCE, ChargeFilter
from duesbook_ledger.core.storage.loading import rows_where
from duesbook_ledger.core.storage.schema import allocations, charges, credits, payments
from duesbook_ledger.core.values.text import key

_LINKS: sa.Select[*tuple[Any, ...]] = sa.select(
    allocations.c.ChargeID, credits.c.PaymentID
).join_from(allocations, credits, credits.c.CreditID == allocations.c.CreditID)


def quotes(text: str | None, typed: str) -> bool:
    """As whole words, so that R1 is not found in R12."""
    return bool(re.search(rf"(?<!\w){re.escape(key(typed))}(?!\w)", key(text or "")))


def wanted_charges(view: View) -> set[int] | None:
    picked, quoting = _picked(view), _quoting(view)
    if quoting is None:
        return picked
    paid = {each[0] for each in rows_where(view.connection, _LINKS, credits.c.PaymentID, quoting)}
    return paid if picked is None else paid & picked


def wanted_payments(view: View) -> set[int] | None:
    picked, quoting = _picked(view), _quoting(view)
    if picked is None:
        return quoting
    links = rows_where(view.connection, _LINKS, allocations.c.ChargeID, picked)
    paying = {each.PaymentID for each in links if each.PaymentID}
    return paying if quoting is None else paying & quoting


def _picked(view: View) -> set[int] | None:
    given = (each for each in declared(ChargeFilter) if each.name in view.only)
    tests = [each.picks(view.connection, view.only[each.name]) for each in given]
    query = sa.select(charges.c.ChargeID).where(*tests)
    return set(view.connection.scalars(query)) if tests else None


def _quoting(view: View) -> set[int] | None:
    """By their reference, or by a number such as P12."""
    if (typed := view.only.get(REFERENCE.name)) is None:
        return None
    query = sa.select(*payments.c["PaymentID", "ReferenceNumber"])
    found = view.connection.execute(query.where(payments.c.PaymentDate <= view.as_of))
    return {number for number, text in found if key(typed) == f"p{number}" or quotes(text, typed)}
