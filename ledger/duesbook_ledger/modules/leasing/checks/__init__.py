"""The checks of leases. They share only the table of states with the rules that posted them."""

from itertools import chain

import sqlalchemy as sa

from duesbook_ledger.core.journal.accounts import OPENING_BALANCES
from duesbook_ledger.core.values.records import AdjustmentKind, ChargeKind, CreditKind
from duesbook_ledger.core.verification.chain import Rows
from duesbook_ledger.core.verification.declaring import Check, EntryFor, Move, OwnKinds
from duesbook_ledger.core.verification.faults import Faults, Layer
from duesbook_ledger.core.verification.stored import Stored
from duesbook_ledger.modules.leasing import tables
from duesbook_ledger.modules.leasing.accounts import DEPOSIT_SCHEME
from duesbook_ledger.modules.leasing.checks import (
    deposits,
    files,
    meters,
    postings,
    rent,
    rooms,
    services,
    settlements,
    steps,
)


def _check(connection: sa.Connection, faults: Faults) -> None:
    found = chain.from_iterable(map(_check_run, files.runs(connection)))
    for event_id, text in chain(found, rooms.check(connection)):
        faults.add(Layer.RULES, event_id, text)


def _check_run(run: list[files.File]) -> files.Found:
    for file in run:
        yield from steps.check(file, run[0])
    if all(file.signing and file.terms for file in run):
        for file in run:
            yield from rent.check(file)
            yield from deposits.check(file)
            yield from settlements.check(file)
        yield from steps.check_renewals(run)
        yield from meters.check(run)
        yield from services.check(run)


def _lodged(move: Stored, _currency: str) -> Move:
    sides = (move.Account, None), (DEPOSIT_SCHEME, None)
    return Move(move.MoveDate, move.CurrencyCode, move.Amount, *sides)


def _may_adjust(rows: Rows, kind: str) -> bool:
    """A period that is billed with a fall in rent still to come takes a negative bill at once."""
    bills_rent = any(each.Kind == ChargeKind.RENT for each in rows.get("Charges", ()))
    is_banked = kind in (AdjustmentKind.REFUND, AdjustmentKind.REVERSAL)
    return not is_banked and ("LeaseSteps" in rows or "MeterReadings" in rows or bills_rent)


DECLARED = (
    Check(
        covers=(
            *(tables.signings, tables.terms, tables.bills, tables.readings, tables.steps),
            *(tables.settlements, tables.settlement_lines, tables.settlement_charges),
            tables.service_charges,
        ),
        of_events=postings.check,
        of_book=_check,
    ),
    EntryFor(tables.scheme_moves, _lodged),
    OwnKinds(
        adjustments=(
            AdjustmentKind.VOID,
            AdjustmentKind.NEGATIVE_BILL,
            AdjustmentKind.UNUSED_RENT,
            AdjustmentKind.DEPOSIT_BACK,
        ),
        may_adjust=_may_adjust,
        stray="it adjusts a bill ({kind}), but is no step of a lease, nor a reading.",
        credit_accounts=dict.fromkeys((CreditKind.DEPOSIT, AdjustmentKind.VOID), OPENING_BALANCES),
        only_by_name=(ChargeKind.RENT,),
    ),
)
