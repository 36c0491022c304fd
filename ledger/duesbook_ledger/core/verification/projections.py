"""`ChargeBalances` repeats, for speed, what the posted rows say. Here it is worked out afresh."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from reprlib import repr as brief
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.core.storage import schema
from duesbook_ledger.core.verification import stored
from duesbook_ledger.core.verification.faults import REMEDY, Faults, Layer, amount
from duesbook_ledger.core.verification.stored import Stored
from duesbook_ledger.store.columns import SCALE

_Balance = tuple[int, int, int, str]  # a row of ChargeBalances, in canonical form

_KEPT = schema.charge_balances
_OF_NO_CHARGE = ~sa.exists().where(schema.charges.c.ChargeID == _KEPT.c.ChargeID)


def check(connection: sa.Connection, faults: Faults) -> None:
    for page in _wrong_balances(connection):
        for charge, kept, right in page:
            currency = charge.CurrencyCode
            faults.add(
                Layer.RULES,
                charge.EventID,
                f"the balance kept for charge {charge.ChargeID} should be "
                f"{_in_words(right, currency)}, but is {_in_words(kept, currency)}. {REMEDY}",
            )
    extra = connection.scalar(sa.select(sa.func.min(_KEPT.c.ChargeID)).where(_OF_NO_CHARGE))
    if extra is not None:
        text = f"A balance is kept for charge {extra}, but there is no such charge. {REMEDY}"
        faults.add(Layer.RULES, None, text)


def rewrite(connection: sa.Connection) -> int:
    count = connection.execute(_KEPT.delete().where(_OF_NO_CHARGE)).rowcount
    for page in _wrong_balances(connection):
        rows = [
            {
                "ChargeID": number,
                "Adjusted": Decimal(adjusted) / SCALE,
                "Paid": Decimal(paid) / SCALE,
                "ChangedOn": date.fromisoformat(day),
            }
            for _, _, (number, adjusted, paid, day) in page
        ]
        connection.execute(_KEPT.delete().where(_KEPT.c.ChargeID.in_(c[0] for c, _, _ in page)))
        connection.execute(_KEPT.insert(), rows)
        count += len(rows)
    return count


def _wrong_balances(
    connection: sa.Connection,
) -> Iterator[list[tuple[Stored, Stored | None, _Balance]]]:
    """Pages of charges whose balance is wrong, each with what is kept and what is right."""
    adjustments, allocations = schema.charge_adjustments.c, schema.allocations.c
    for page in stored.pages(connection, schema.charges):
        span = page[0].ChargeID, page[-1].ChargeID
        adjusted = _totals(connection, adjustments.Amount, adjustments.AdjustmentDate, span)
        paid = _totals(connection, allocations.AllocatedAmount, allocations.AllocationDate, span)
        in_span = stored.select(_KEPT).where(_KEPT.c.ChargeID.between(*span))
        kept = {row.ChargeID: row for row in stored.fetch(connection, _KEPT, in_span)}
        wrong = []
        for charge in page:
            number, untouched = charge.ChargeID, (0, charge.StartDate)
            change, changed_on = adjusted.get(number, untouched)
            settled, paid_on = paid.get(number, untouched)
            right = (number, change, settled, max(charge.StartDate, changed_on, paid_on))
            if kept.get(number) != right:
                wrong.append((charge, kept.get(number), right))
        if wrong:
            yield wrong


def _totals(
    connection: sa.Connection, units: sa.Column[Any], day: sa.Column[Any], span: tuple[int, int]
) -> dict[int, tuple[int, str]]:
    """For each charge in a span, the sum of one column and the latest date in another."""
    charge = units.table.c.ChargeID
    query = (
        sa.select(charge, sa.func.sum(units), sa.func.max(day))
        .where(charge.between(*span))
        .group_by(charge)
    )
    rows = connection.execute(query).all()
    return {number: (int(total * SCALE), last.isoformat()) for number, total, last in rows}


def _in_words(balance: Stored | None, currency: str) -> str:
    if balance is None:
        return "missing"
    adjusted, paid = (amount(v, currency) if isinstance(v, int) else brief(v) for v in balance[1:3])
    return f"{paid} paid and {adjusted} adjusted, last on {str(balance[3])[:30]}"
