"""Members as reports show them: a record that was merged away goes by the one that was kept."""

from collections.abc import Mapping
from datetime import date
from typing import Any

import sqlalchemy as sa

from duesbook_ledger.core.storage.schema import events, members, merges
from duesbook_ledger.core.values.errors import NotFoundError
from duesbook_ledger.core.values.text import key


def people(name: str = "people", unmerged: Mapping[int, int] | None = None) -> sa.Subquery:
    """For each MemberID, the person's PersonID, MemberNo and MemberName, and their HeadID."""
    kept = members.alias(f"{name}_kept")
    person: sa.ColumnElement[int]
    person = sa.func.coalesce(members.c.MergedIntoMemberID, members.c.MemberID)
    if unmerged:  # written out, since there may be more of them than a statement takes parameters
        then: dict[Any, Any] = {
            sa.literal_column(f"{a:d}"): sa.literal_column(f"{b:d}") for a, b in unmerged.items()
        }
        person = sa.case(then, value=members.c.MemberID, else_=person)
    return (
        sa.select(
            members.c.MemberID,
            kept.c.MemberID.cast(sa.Integer).label("PersonID"),
            sa.func.coalesce(kept.c.PaidByMemberID, kept.c.MemberID).label("HeadID"),
            *kept.c["MemberNo", "MemberName"],
        )
        .join_from(members, kept, kept.c.MemberID == person)
        .subquery(name)
    )


def person_numbered(connection: sa.Connection, member_no: str) -> sa.Row[Any] | None:
    """The row of `people` for a Member No as it was typed."""
    who = people()
    query = sa.select(who).join(members, members.c.MemberID == who.c.MemberID)
    return connection.execute(query.where(members.c.MemberKey == key(member_no))).first()


def find_person(connection: sa.Connection, member_no: str) -> sa.Row[Any]:
    if (person := person_numbered(connection, member_no)) is None:
        raise NotFoundError(f"There is no member {member_no}. Check the Member No.")
    return person


def before_later_merges(connection: sa.Connection, day: date) -> dict[int, int]:
    """Who each record was on a day, for those that a later merge has made someone else."""
    query = sa.select(merges, events.c.EventDate).join_from(merges, events).order_by(merges.c[0])
    then: dict[int, int] = {}
    now: dict[int, int] = {}
    for merge in connection.execute(query):
        for persons in (now, then) if merge.EventDate <= day else (now,):
            persons |= {k: merge.IntoMemberID for k, v in persons.items() if v == merge.MemberID}
            persons[merge.MemberID] = merge.IntoMemberID
    return {each: then.get(each, each) for each in now if then.get(each) != now[each]}


def records_of(connection: sa.Connection, person: int, *, household: bool) -> tuple[int, ...]:
    """The records that make up a person, or everyone in their household."""
    number = members.c.MemberID
    persons = [person]
    if household:
        head = connection.scalar(sa.select(members.c.PaidByMemberID).where(number == person))
        paid_for = sa.select(number).where(members.c.PaidByMemberID == (head or person))
        persons = [head or person, *connection.scalars(paid_for)]
    merged = sa.select(number).where(members.c.MergedIntoMemberID.in_(persons))
    return (*persons, *connection.scalars(merged))
