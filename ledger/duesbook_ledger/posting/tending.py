"""What time alone does to leases. It is safe to repeat, and catches up after missed nights."""

from dataclasses import dataclass
from datetime import date
from functools import partial

import sqlalchemy as sa

from duesbook_ledger import records
from duesbook_ledger.book import Book
from duesbook_ledger.leasing.billing import Billing
from duesbook_ledger.leasing.fees import DAY
from duesbook_ledger.leasing.states import Passing, State
from duesbook_ledger.posting.fetching import fetch_accounts, fetch_register
from duesbook_ledger.posting.fetching_leases import estate_of
from duesbook_ledger.posting.sitting import Sitting, sit
from duesbook_ledger.records import ChargeKind
from duesbook_ledger.roles import Actor
from duesbook_ledger.rows import Row
from duesbook_ledger.store import schema
from duesbook_ledger.store.lease_tables import steps
from duesbook_ledger.store.loading import load

_LEASES_PER_PAGE = 100  # each page is a transaction, so that nobody waits long to post
_RUNNING = (State.ACTIVE, State.REQUESTED)


@dataclass(slots=True)
class Tended:
    billed: int = 0  # periods of leases with no End
    applied: int = 0  # leases whose tenant's credit has reached a period that has started
    expired: int = 0
    closed: int = 0


def tend(book: Book, day: date, actor: Actor) -> Tended:
    with book.reading() as connection:
        lease_ids = _to_look_at(connection, day)
    total = Tended()
    for start in range(0, len(lease_ids), _LEASES_PER_PAGE):
        work = partial(_tend_page, lease_ids[start : start + _LEASES_PER_PAGE], day)
        page = sit(book, actor, None, work, check=False)
        total.billed += page.billed
        total.applied += page.applied
        total.expired += page.expired
        total.closed += page.closed
    return total


def _to_look_at(connection: sa.Connection, day: date) -> list[int]:
    latest = sa.select(sa.func.max(steps.c.LeaseStepID)).group_by(steps.c.LeaseID)
    states = [state.value for state in (*_RUNNING, State.EXPIRED)]
    live = sa.select(steps.c.LeaseID).where(
        steps.c.LeaseStepID.in_(latest), steps.c.ToState.in_(states)
    )
    charge, balance = schema.charges.c, schema.charge_balances.c
    owing = (
        sa.select(charge.LeaseID)
        .join_from(schema.charges, schema.charge_balances)
        .where(
            charge.Kind == ChargeKind.RENT.value,
            charge.StartDate <= day,
            charge.Amount + balance.Adjusted > balance.Paid,
        )
    )
    return sorted(connection.scalars(sa.union(live, owing)))


def _tend_page(lease_ids: list[int], day: date, sitting: Sitting) -> Tended:
    connection, draft, tended = sitting.connection, sitting.draft, Tended()
    if day < draft.first_open_day:
        return tended
    estate = estate_of(connection, draft, lease_ids)
    tenants = load(connection, records.Member, schema.members.c.MemberID, estate.tenant_ids())
    register = fetch_register(connection, draft, tenants)
    accounts, _ = fetch_accounts(connection, register, estate.tenant_ids())
    accounts.today = day
    for lease_id in lease_ids:
        _tend(Billing(estate.tenancies[lease_id], estate, accounts), day, tended)
    accounts.project()
    return tended


def _tend(billing: Billing, day: date, tended: Tended) -> None:
    tenancy, accounts = billing.tenancy, billing.accounts
    draft, end = accounts.draft, tenancy.signed.end

    def begin(kind: str) -> None:
        draft.begin_event(kind, day, Row(tab="Nightly", number=tenancy.lease.id))

    rent = billing.bills(ChargeKind.RENT)
    if not end and tenancy.state in _RUNNING and max(each.last for each in rent) < day:
        begin("lease bill")
        tended.billed += len(billing.bill_started(day))
        accounts.settle(billing.tenant_id)
    elif accounts.could_settle(billing.tenant_id):
        begin("credit applied")
        accounts.settle(billing.tenant_id)
        tended.applied += 1
    if end and tenancy.state_on(day) is not tenancy.state:
        begin("lease expiry")
        billing.estate.log(tenancy, Passing.EXPIRE, end + DAY)
        tended.expired += 1
    if tenancy.state is State.EXPIRED and end and end < day and _is_all_square(billing):
        begin("lease close")
        billing.estate.log(tenancy, Passing.CLOSE, day)
        tended.closed += 1


def _is_all_square(billing: Billing) -> bool:
    unpaid = any(each.owed.left for each in billing.bills(whole_run=True))
    return not (unpaid or billing.deposit_held() or billing.refund_due() or billing.tenancy.lodged)
