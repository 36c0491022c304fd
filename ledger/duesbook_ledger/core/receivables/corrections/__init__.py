"""Corrections. Nothing posted is changed: each correction is a new event, with a reason."""

from collections.abc import Callable

from duesbook_ledger.core.journal.batch import Batch
from duesbook_ledger.core.receivables.corrections import charges, fees, moves, reversals
from duesbook_ledger.core.receivables.corrections.request import Request, TooEarly, check_size
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.rows import Action, CorrectionRow

__all__ = ["Request", "check_correction", "correct"]

_TARGET_COLUMNS = "payment correction charge to_year to_member paid_from fund"


def _reverse(request: Request) -> str:
    return charges.reverse_charge(request) if request.row.charge else reversals.reverse(request)


_ACTIONS: dict[Action, tuple[Callable[[Request], str], tuple[str, ...]]] = {
    Action.REVERSE: (_reverse, ("payment", "correction", "charge", "paid_from")),
    Action.REFUND: (moves.refund, ("payment", "paid_from")),
    Action.DONATE: (moves.donate, ("payment", "fund")),
    Action.REALLOCATE: (moves.reallocate, ("payment", "to_year", "to_member")),
    Action.WAIVE: (fees.waive, ("charge",)),
    Action.WRITE_OFF: (fees.write_off, ("charge",)),
    Action.INCREASE: (fees.increase, ("charge",)),
}


def check_correction(row: CorrectionRow, batch: Batch) -> None:
    """What can be judged from the row alone."""
    row.refuse_unused(row.action, _TARGET_COLUMNS, _ACTIONS[row.action][1])
    # Whether it is in whole minor units depends on the currency of what it corrects.
    if row.amount is not None and not 0 < row.amount <= limits.MAX_AMOUNT:
        check_size(row.amount, row.currency or batch.settings.currency)


def correct(request: Request) -> str:
    try:
        return _ACTIONS[request.row.action][0](request)
    except TooEarly as early:
        request.row.day = early.first_day
        return correct(request)
