"""What a printed settlement says, whether as a PDF, a sheet or a page: three parts and a result."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.reporting.catalogue import view_of
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.storage.schema import charges, members
from duesbook_ledger.core.values.errors import NotFoundError
from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.core.values.text import key, spoken_date
from duesbook_ledger.modules.leasing.queries.settlement_positions import (
    SettlementPosition,
    SettlementStatus,
    settlement_positions,
)
from duesbook_ledger.modules.leasing.queries.shortfalls import Line
from duesbook_ledger.modules.leasing.records import SettlementPart
from duesbook_ledger.modules.leasing.states import Step
from duesbook_ledger.modules.leasing.tables import (
    bills,
    leases,
    settlement_charges,
    settlement_lines,
)

_STILL_OWING = "Still owing by the tenant"
_WARNINGS = {
    SettlementStatus.DRAWN_UP: "Not yet approved. The figures may change.",
    SettlementStatus.VOID: "Void. This settlement no longer stands.",
}
_STEPS = {
    Step.SETTLE: "Drawn up",
    Step.APPROVE: "Approved",
    Step.PAY_REFUND: "Refund paid",
    Step.VOID: "Voided",
}


class PaperPart(NamedTuple):
    title: str
    lines: list[Line]
    total_label: str

    @property
    def total(self) -> Decimal:
        return sum((amount for _, amount in self.lines), ZERO)


class SettlementPaper(NamedTuple):
    lease_no: str
    member_no: str
    name: str
    as_of: date
    currency: str
    warning: str | None
    facts: dict[str, str]
    parts: list[PaperPart]  # open bills, deposit back, rent back, the result, and what came later


def settlement_paper(book: Book, lease_no: str, as_of: date | None = None) -> SettlementPaper:
    with book.reading() as connection:
        number, tenant_no = find_lease(connection, lease_no)
        view = view_of(book, connection, as_of, tenant_no)
        if paper := paper_of(view, number):
            return paper
    raise NotFoundError(
        f"Lease {number} has no settlement as of {spoken_date(view.as_of)}. "
        "Post Handover and then Settle on the Lease Actions sheet."
    )


def find_lease(connection: sa.Connection, lease_no: str) -> tuple[str, str]:
    """Its number as the book spells it, and its tenant's."""
    query = sa.select(leases.c.LeaseNo, members.c.MemberNo).join_from(leases, members)
    found = connection.execute(query.where(leases.c.LeaseKey == key(lease_no))).first()
    if found is None:
        raise NotFoundError(f"There is no lease {lease_no}. Check against the leases report.")
    return found.LeaseNo, found.MemberNo


def paper_of(view: View, lease_no: str) -> SettlementPaper | None:
    found = (each for each in settlement_positions(view) if each.lease.lease_no == lease_no)
    if (settlement := next(found, None)) is None:
        return None
    return SettlementPaper(
        *settlement.lease.tenant,
        view.as_of,
        settlement.figures.currency,
        _WARNINGS.get(settlement.status),
        _facts(settlement),
        _parts(view, settlement),
    )


def _facts(settlement: SettlementPosition) -> dict[str, str]:
    lease, letting = settlement.lease, settlement.lease.letting
    facts = {
        "Lease": f"{lease.lease_no}, from {spoken_date(lease.signing.start)}",
        "Room": ", ".join(filter(None, (letting.room, letting.building))),
        "Moved out": spoken_date(settlement.figures.moved_out),
        "Status": settlement.status.capitalize(),
    }
    for step, words in _STEPS.items():
        taken = settlement.steps.get(step)
        if taken and (step is not Step.PAY_REFUND or settlement.refund_paid):
            facts[words] = f"{spoken_date(taken.day)}, by {taken.by}"
    return facts


def _parts(view: View, settlement: SettlementPosition) -> list[PaperPart]:
    figures, line = settlement.figures, settlement_lines.c
    query = (
        sa.select(line.Part, charges.c.Description, line.Amount)
        .select_from(settlement_lines.join(bills).join(charges))
        .where(line.SettlementID == figures.id)
        .order_by(line.SettlementLineID)
    )
    lines: dict[str, list[Line]] = {part: [] for part in SettlementPart}
    for part, words, amount in view.connection.execute(query):
        lines[part].append((f"Unused: {words}" if part == SettlementPart.RENT else words, amount))
    others = (
        sa.select(charges.c.Description, settlement_charges.c.Amount)
        .join_from(settlement_charges, charges)
        .where(settlement_charges.c.SettlementID == figures.id)
        .order_by(settlement_charges.c.SettlementChargeID)
    )
    lines[SettlementPart.OPEN_BILL] += [(e[0], e[1]) for e in view.connection.execute(others)]
    for part, taken in (
        (SettlementPart.DEPOSIT, figures.deposit_held - figures.deposit_refund),
        (SettlementPart.RENT, figures.unused_rent - figures.rent_refund),
    ):
        if taken:
            lines[part].append(("Less open bills", -taken))

    return [
        PaperPart("1. Open bills", lines[SettlementPart.OPEN_BILL], "Open bills"),
        PaperPart("2. Deposit back", lines[SettlementPart.DEPOSIT], "Deposit refund"),
        PaperPart("3. Rent back", lines[SettlementPart.RENT], "Rent refund"),
        *_result(view, settlement),
    ]


def _result(view: View, settlement: SettlementPosition) -> Iterator[PaperPart]:
    figures, since = settlement.figures, settlement.changes_since(view)
    shortfall, refund = figures.still_owing, figures.deposit_refund + figures.rent_refund
    if shortfall:
        covered = figures.open_bills - shortfall
        sums = [("Open bills", figures.open_bills), ("Less deposit and unused rent", -covered)]
        yield PaperPart("Result", sums, "Shortfall" if since else _STILL_OWING)
    else:
        sums = [("Deposit refund", figures.deposit_refund), ("Rent refund", figures.rent_refund)]
        yield PaperPart("Result", sums, "Refund to the tenant")
    owing = shortfall + sum(amount for _, amount in since)
    if since and (shortfall or owing):
        label = _STILL_OWING if owing else "Nothing more to pay"
        yield PaperPart("Since the settlement", [("Shortfall", shortfall), *since], label)
    paid, due = settlement.refund_paid, settlement.refund_due
    if paid and refund:
        otherwise = due + paid - refund
        sums = [("Refund to the tenant", refund), ("Paid back", -paid)]
        sums += [("Other changes, as on the statement", otherwise)] * bool(otherwise)
        yield PaperPart("The refund", sums, "Still to pay back" if due else "Nothing more is due")
