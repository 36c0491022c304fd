"""What `verify` checks of bank lines."""

from duesbook_ledger.core.journal.accounts import BANK
from duesbook_ledger.core.verification.declaring import Check, EntryFor, Move
from duesbook_ledger.core.verification.stored import Stored
from duesbook_ledger.modules.banking.accounts import SUSPENSE, SUSPENSE_OUT
from duesbook_ledger.modules.banking.checks import suspense
from duesbook_ledger.modules.banking.tables import suspense_moves


def _held(move: Stored, _currency: str) -> Move:
    sides = (SUSPENSE_OUT if move.IsDebit else SUSPENSE, None), (move.Account or BANK, None)
    return Move(move.MoveDate, move.CurrencyCode, move.Amount, *sides)


DECLARED = (EntryFor(suspense_moves, _held), Check(of_book=suspense.check))
