"""All that the book stores about each lease, read a few leases at a time."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

import sqlalchemy as sa

from duesbook_ledger.core.storage import schema
from duesbook_ledger.core.values import money
from duesbook_ledger.core.verification import stored
from duesbook_ledger.core.verification.faults import amount
from duesbook_ledger.core.verification.stored import Stored
from duesbook_ledger.modules.leasing import tables
from duesbook_ledger.modules.leasing.states import Step
from duesbook_ledger.store.columns import SCALE

PAGE_LEASES = 100

Found = Iterator[tuple[int | None, str]]
"""The event at fault, and what is wrong."""


@dataclass(slots=True)
class File:
    """A lease as typed, and its posted rows in the order of their numbers."""

    lease: Stored
    signing: Stored  # None for a draft, which gets only the check of its steps
    terms: list[Stored]
    steps: list[Stored]
    bills: list[Stored]
    readings: list[Stored]
    settlements: list[Stored]
    lines: list[Stored]
    other_debts: list[Stored]
    services: list[Stored]
    scheme_moves: list[Stored]
    charges: dict[int, Stored]
    adjustments: list[Stored]

    def __str__(self) -> str:
        return f"lease {self.lease.LeaseNo}"

    def spoken(self, units: int) -> str:
        return amount(units, self.signing.CurrencyCode)

    def rounded_up(self, units: int, divisor: int) -> int:
        """A quotient, in whole minor units of the lease's currency."""
        currency = self.signing.CurrencyCode
        minor = int(money.minor_unit(currency) * SCALE) if money.is_currency(currency) else 1
        return -(-units // (divisor * minor)) * minor

    def bills_for(self, kind: str) -> list[Stored]:
        """Those that raised a charge, which leaves out the negative ones."""
        return [b for b in self.bills if b.Amount >= 0 and self.charges[b.ChargeID].Kind == kind]


def handover(steps: Iterable[Stored]) -> Stored | None:
    """The one that stands after these steps."""
    found = [each for each in steps if each.Step in (Step.HANDOVER, Step.UNDO_HANDOVER)]
    return found[-1] if found and found[-1].Step == Step.HANDOVER else None


def small_pages(connection: sa.Connection, table: sa.Table) -> Iterator[list[Stored]]:
    for page in stored.pages(connection, table):
        for start in range(0, len(page), PAGE_LEASES):
            yield page[start : start + PAGE_LEASES]


def runs(connection: sa.Connection) -> Iterator[list[File]]:
    """Every lease that renews no other, with its renewals in order."""
    for page in small_pages(connection, tables.leases):
        numbers = _runs(connection, [each[0] for each in page])
        files = _files(connection, {number for run in numbers for number in run})
        yield from ([files[number] for number in run] for run in numbers)


def _runs(connection: sa.Connection, numbers: list[int]) -> list[list[int]]:
    """Only a later signing counts as a renewal, so a damaged book can't lead round in a circle."""

    def signings(column: str, wanted: Collection[int]) -> dict[int, Stored]:
        found = stored.grouped(connection, tables.signings, column, wanted)
        return {number: rows[0] for number, rows in found.items()}

    last = signings("LeaseID", numbers)
    renewed = signings("LeaseID", {each.RenewsLeaseID for each in last.values()} - {None})
    found = {number: [number] for number in numbers}
    for number, signing in list(last.items()):
        if renewed.get(signing.RenewsLeaseID, signing) < signing:
            del found[number], last[number]
    ends = list(last.items())
    while ends:  # a lease has several renewals if all but the last were withdrawn
        renewing = [signing.LeaseID for _, signing in ends]
        following = stored.grouped(connection, tables.signings, "RenewsLeaseID", renewing)
        ends = [
            (first, renewal)
            for first, signing in ends
            for renewal in following[signing.LeaseID]
            if renewal > signing
        ]
        for first, renewal in ends:
            found[first].append(renewal.LeaseID)
    return list(found.values())


def _files(connection: sa.Connection, numbers: set[int]) -> dict[int, File]:
    def own(table: sa.Table) -> dict[int, list[Stored]]:
        return stored.grouped(connection, table, "LeaseID", numbers)

    def under(table: sa.Table, column: str, of: dict[int, list[Stored]]) -> dict[int, list[Stored]]:
        """By lease, the rows that share a column with one of that lease's rows."""
        keys = {lease: {getattr(row, column) for row in of[lease]} for lease in numbers}
        found = stored.grouped(connection, table, column, set().union(*keys.values()))
        return {
            lease: sorted(row for key in keys[lease] for row in found[key]) for lease in numbers
        }

    leases, signings = own(tables.leases), own(tables.signings)
    terms, steps = own(tables.terms), own(tables.steps)
    bills, readings = own(tables.bills), own(tables.readings)
    settlements, moves = own(tables.settlements), own(tables.scheme_moves)
    lines = under(tables.settlement_lines, "SettlementID", settlements)
    services = own(tables.service_charges)
    other_debts = under(tables.settlement_charges, "SettlementID", settlements)
    charges = under(schema.charges, "ChargeID", bills)
    adjustments = under(schema.charge_adjustments, "ChargeID", bills)
    return {
        number: File(
            leases[number][0],
            next(iter(signings[number]), None),
            terms[number],
            steps[number],
            bills[number],
            readings[number],
            settlements[number],
            lines[number],
            other_debts[number],
            services[number],
            moves[number],
            {each.ChargeID: each for each in charges[number]},
            adjustments[number],
        )
        for number in numbers
    }
