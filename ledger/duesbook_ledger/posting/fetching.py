"""Fetching what the rules need to judge a post: only the members it names, and their history."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import sqlalchemy as sa

from duesbook_ledger import records
from duesbook_ledger.journal.draft import Draft
from duesbook_ledger.membership.changes import ChangeLog
from duesbook_ledger.membership.members import MEMBER
from duesbook_ledger.membership.rates import RATE
from duesbook_ledger.membership.register import Register
from duesbook_ledger.posting.exactly_once import Earlier, source_key
from duesbook_ledger.posting.fingerprints import Claim
from duesbook_ledger.receivables.accounts import Accounts
from duesbook_ledger.store import schema
from duesbook_ledger.store.loading import load, load_all, rows_where


def fetch_register(
    connection: sa.Connection,
    draft: Draft,
    members: Sequence[records.Member],
    row_ids: Iterable[str] = (),
) -> Register:
    log, rates = schema.record_changes, load_all(connection, records.Rate)
    changes = set(load(connection, records.RecordChange, log.c.RowID, row_ids))
    for kind, subjects in ((MEMBER, members), (RATE, rates)):
        numbers = (each.id for each in subjects)
        changes.update(
            load(
                connection, records.RecordChange, log.c.RecordID, numbers, log.c.RecordKind == kind
            )
        )
    rate_id = schema.rates.c.SubscriptionRateID
    billed_from = sa.exists().where(schema.subscriptions.c.SubscriptionRateID == rate_id)
    return Register(
        draft,
        types=load_all(connection, records.MembershipType),
        rates=rates,
        used_rate_ids=connection.scalars(sa.select(rate_id).where(billed_from)).all(),
        rate_corrections=load_all(connection, records.RateCorrection),
        members=members,
        changes=ChangeLog(draft, sorted(changes)),
        everyone=lambda: load_all(connection, records.Member),
    )


def fetch_accounts(
    connection: sa.Connection, draft: Draft, member_ids: Collection[int]
) -> tuple[Accounts, list[records.Subscription]]:
    """These members' accounts, and those of anyone to whom their money has been moved."""
    credits, charges = schema.credits, schema.charges
    moved = credits.alias("moved")
    sharing = (
        sa.select(moved.c.MemberID)
        .join_from(credits, moved, moved.c.PaymentID == credits.c.PaymentID)
        .where(moved.c.MemberID != credits.c.MemberID)
    )
    ids = {
        *member_ids,
        *(r[0] for r in rows_where(connection, sharing, credits.c.MemberID, member_ids)),
    }

    accounts = Accounts(draft)
    subscriptions = load(connection, records.Subscription, schema.subscriptions.c.MemberID, ids)
    subscription_of = {each.charge_id: each.id for each in subscriptions}
    for charge in load(connection, records.Charge, charges.c.MemberID, ids):
        accounts.know_charge(charge, subscription_of.get(charge.id))
    payments = {p.id: p for p in load(connection, records.Payment, credits.c.MemberID, ids)}
    for credit in load(connection, records.Credit, credits.c.MemberID, ids):
        accounts.know_credit(credit, payments[credit.payment_id] if credit.payment_id else None)
    for charge_adjustment in load(connection, records.ChargeAdjustment, charges.c.MemberID, ids):
        accounts.know_adjustment(charge_adjustment)
    for credit_adjustment in load(connection, records.CreditAdjustment, credits.c.MemberID, ids):
        accounts.know_adjustment(credit_adjustment)
    for allocation in load(connection, records.Allocation, credits.c.MemberID, ids):
        accounts.know_allocation(allocation)
    for correction in load(connection, records.Correction, schema.corrections.c.MemberID, ids):
        accounts.of(correction.member_id).know_correction(correction)
    return accounts, subscriptions


def fetch_earlier(
    connection: sa.Connection,
    draft: Draft,
    sheet: str,
    claims: Sequence[Claim],
    row_ids: Collection[str],
) -> list[Earlier]:
    """Every posting that one of these rows could repeat, or be an edit of."""
    posted, seen, events = schema.posted_rows, schema.row_sightings, schema.events
    query = (
        sa.select(posted, events.c.SourceFile, events.c.SourceSheet, events.c.SourceRow)
        .join_from(posted, events)
        .where(posted.c.SheetName == sheet)
    )
    numbers = sa.select(posted.c.EventID).where(posted.c.SheetName == sheet)
    sighted = numbers.join_from(posted, seen)
    searches = [(numbers, posted.c.RowID, row_ids), (sighted, seen.c.RowID, row_ids)]
    if source := source_key(draft.source):
        days = {claim.day for claim in claims}
        searches.append((numbers.where(posted.c.SourceKey == source), posted.c.RowDate, days))  # type: ignore[arg-type]
        searches.append((sighted.where(seen.c.SourceKey == source), posted.c.RowDate, days))  # type: ignore[arg-type]

    found: dict[int, Earlier] = {}

    def add(column: sa.Column[int], values: Iterable[int]) -> None:
        for row in rows_where(connection, query, column, values):
            source = row.SourceFile, row.SourceSheet, row.SourceRow
            found[row.EventID] = Earlier(records.PostedRow._make(row[:-3]), *source)

    add(posted.c.MemberID, (claim.member.id for claim in claims))
    others = {row[0] for search in searches for row in rows_where(connection, *search)}
    add(posted.c.EventID, others - found.keys())

    sightings = defaultdict(list)
    for sighting in load(connection, records.RowSighting, seen.c.EventID, found):
        sightings[sighting.event_id].append(sighting)
    for event_id, each in sightings.items():
        found[event_id].sightings = each
    return [found[event_id] for event_id in sorted(found)]
