"""Members as reports show them: a record that was merged away goes by the one that was kept."""

import sqlalchemy as sa

from duesbook_ledger.store.schema import members


def people(name: str = "people") -> sa.Subquery:
    """For each MemberID, the person's PersonID, MemberNo and MemberName, and their HeadID."""
    kept = members.alias(f"{name}_kept")
    return (
        sa.select(
            members.c.MemberID,
            kept.c.MemberID.cast(sa.Integer).label("PersonID"),
            sa.func.coalesce(kept.c.PaidByMemberID, kept.c.MemberID).label("HeadID"),
            *kept.c["MemberNo", "MemberName"],
        )
        .join_from(
            members,
            kept,
            kept.c.MemberID == sa.func.coalesce(members.c.MergedIntoMemberID, members.c.MemberID),
        )
        .subquery(name)
    )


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
