"""What each holder has of a resource is never below zero, and is what `Holdings` says.

The database does the adding up and gives back only what is wrong, so memory stays bounded. The
index of entries by resource leaves ordinary money out, so a book with nothing else reads nothing.
"""

from collections.abc import Iterator
from functools import cache
from reprlib import repr as brief
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.core.journal.resources import resource_kinds
from duesbook_ledger.core.module import declared
from duesbook_ledger.core.storage import dialects, schema
from duesbook_ledger.core.storage.declaring import CODE
from duesbook_ledger.core.storage.dialects import Dialect
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.verification.declaring import OtherHoldings
from duesbook_ledger.core.verification.faults import REMEDY, Faults, Layer, agent, figure
from duesbook_ledger.core.verification.stored import canonical, raw
from duesbook_ledger.store.columns import EXACT_COLLATION, SCALE, Money

_HOLDER = ("ResourceKind", "ResourceCode", "Account", "MemberID")


def check_history(connection: sa.Connection, faults: Faults) -> None:
    short = connection.execute(_first_short(dialects.of(connection))).all()
    for _, code, account, member, day, left, event_id in short:
        holder = agent(account, member)
        text = f"on {day}, {holder} is left with {figure(int(left * SCALE))} of {code}."
        faults.add(Layer.RULES, event_id, text)


def check_kept(connection: sa.Connection, faults: Faults) -> None:
    for row in connection.execute(_first_wrong(dialects.of(connection))).all():
        kind, code, account, member, right, kept, copies = map(canonical, row)
        should = "not be there" if right is None else f"be {_in_words(right)}"
        does = {0: "missing", 1: _in_words(kept)}.get(int(str(copies)), f"there {copies} times")
        faults.add(
            Layer.RULES,
            None,
            f"The holding of {code!s:.50} ({kind!s:.20}) kept for "
            f"{agent(f'{account!s:.80}', member)} should {should}, but is {does}. {REMEDY}",
        )


def rewrite(connection: sa.Connection) -> int:
    """Nothing points at a holding, so if any is wrong they are all numbered afresh."""
    dialect = dialects.of(connection)
    counting = sa.select(sa.func.count()).select_from(_wrong(dialect).subquery())
    if count := connection.execute(counting).scalar_one():
        flows = sa.union_all(*_flows(dialect)).subquery()
        holder = flows.c[_HOLDER]
        number = sa.func.row_number().over(order_by=[sa.func.min(flows.c.EventID), *holder])
        right = sa.select(number, *holder, sa.func.sum(flows.c.Quantity)).group_by(*holder)
        connection.execute(schema.holdings.delete())
        connection.execute(schema.holdings.insert().from_select(schema.holdings.c.keys(), right))
    return count


@cache
def _first_short(dialect: type[Dialect]) -> sa.Executable:
    """The first days that a holder ends below zero, with the last event to have lowered it."""
    flows = sa.union_all(*_flows(dialect)).subquery()
    lowered_in = sa.case((flows.c.Quantity < 0, flows.c.EventID))
    by_day = (
        sa.select(
            *flows.c[_HOLDER],
            flows.c.FlowDate,
            sa.func.sum(flows.c.Quantity).label("Quantity"),
            sa.func.max(lowered_in).label("EventID"),
        )
        .group_by(*flows.c[_HOLDER], flows.c.FlowDate)
        .subquery()
    )
    so_far: dict[str, Any] = {
        "partition_by": by_day.c[_HOLDER],
        "order_by": by_day.c.FlowDate,
        "rows": (None, 0),
    }
    running = sa.select(
        *by_day.c[_HOLDER],
        by_day.c.FlowDate,
        sa.func.sum(by_day.c.Quantity).over(**so_far).label("Quantity"),
        sa.func.max(by_day.c.EventID).over(**so_far).label("EventID"),
    ).subquery()
    short = sa.select(running).where(running.c.Quantity < 0)
    return short.order_by(running.c.EventID, running.c.FlowDate).limit(limits.MAX_FAULTS + 1)


@cache
def _first_wrong(dialect: type[Dialect]) -> sa.Select[Any]:
    wrong = _wrong(dialect).subquery()
    return sa.select(*map(raw, wrong.c)).order_by(*wrong.c[_HOLDER]).limit(limits.MAX_FAULTS + 1)


def _wrong(dialect: type[Dialect]) -> sa.Select[Any]:
    """Each holder that is kept wrongly, with what is right, what is kept and in how many rows."""
    flows, kept = sa.union_all(*_flows(dialect)).subquery(), schema.holdings.c
    nothing = sa.cast(sa.null(), Money)
    both = sa.union_all(
        sa.select(*flows.c[_HOLDER], flows.c.Quantity, nothing.label("Kept")),
        sa.select(*_holder(dialect, *kept[_HOLDER]), nothing, kept.Quantity),
    ).subquery()
    right, found = sa.func.sum(both.c.Quantity), sa.func.max(both.c.Kept)
    copies = sa.func.count(both.c.Kept)
    figures = right.label("Quantity"), found.label("Kept"), copies.label("Copies")
    return (
        sa.select(*both.c[_HOLDER], *figures)
        .group_by(*both.c[_HOLDER])
        .having(sa.or_(copies != 1, right.is_(None), right != found))
    )


def _flows(dialect: type[Dialect]) -> Iterator[sa.Select[Any]]:
    """Each gain and loss of each holder."""
    e = schema.entries.c
    for kind in (each for each in resource_kinds().values() if each.holders):
        gain = -1 if kind.is_money else 1  # which is a liability, and so counts backwards
        for account, member, sign in (
            (e.ToAccount, e.ToMemberID, gain),
            (e.FromAccount, e.FromMemberID, -gain),
        ):
            yield sa.select(
                *_holder(dialect, e.ResourceKind, e.ResourceCode, account, member),
                e.EntryDate.label("FlowDate"),
                e.EventID,
                (e.Quantity if sign > 0 else -e.Quantity).label("Quantity"),
            ).where(
                e.ResourceKind.is_not(None),
                e.ResourceKind == str(kind.name),
                account.like(f"{kind.holders}%"),
            )
    for each in declared(OtherHoldings):
        of_kind, held_in = (sa.literal(str(text), CODE) for text in (each.kind, each.account))
        holder = _holder(dialect, of_kind, each.code, held_in, sa.cast(sa.null(), sa.Integer))
        yield sa.select(*holder, each.day, each.event_id, each.quantity)


def _holder(dialect: type[Dialect], *columns: sa.ColumnElement[Any]) -> list[sa.Label[Any]]:
    *texts, member = columns
    if dialect.exactly:
        texts = [each.collate(EXACT_COLLATION) for each in texts]
    return [each.label(name) for each, name in zip((*texts, member), _HOLDER, strict=True)]


def _in_words(value: object) -> str:
    return figure(value) if isinstance(value, int) else brief(value)
