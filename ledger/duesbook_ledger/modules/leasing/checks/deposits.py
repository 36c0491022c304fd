"""A deposit is billed as agreed and never touches income. A scheme returns only what it got."""

from duesbook_ledger.core.journal.accounts import BANK, OPENING_BALANCES, TRANSFERS
from duesbook_ledger.core.values.records import AdjustmentKind, ChargeKind
from duesbook_ledger.core.verification.balances import first_below_zero
from duesbook_ledger.modules.leasing import accounts
from duesbook_ledger.modules.leasing.checks.files import File, Found

_KEPT_FROM_INCOME = (AdjustmentKind.VOID, AdjustmentKind.NEGATIVE_BILL, AdjustmentKind.DEPOSIT_BACK)
_SCHEME_SOURCES = (BANK, OPENING_BALANCES, TRANSFERS)


def check(file: File) -> Found:
    signing = file.signing
    billed = sum(bill.Amount for bill in file.bills_for(ChargeKind.DEPOSIT))
    if billed != signing.Deposit:
        agreed, found = file.spoken(signing.Deposit), file.spoken(billed)
        yield signing.EventID, f"{file} has a deposit of {agreed}, but billed {found}."
    for charge in file.charges.values():
        if (charge.Kind == ChargeKind.DEPOSIT) != (charge.Account == accounts.DEPOSITS):
            yield charge.EventID, f"it books {charge.Kind} charge {charge[0]} to {charge.Account}."
    for each in file.adjustments:
        of_deposit = file.charges[each.ChargeID].Kind == ChargeKind.DEPOSIT
        if of_deposit and each.Kind not in _KEPT_FROM_INCOME:
            yield each.EventID, f"it treats the deposit of {file} as income ({each.Kind})."

    for move in file.scheme_moves:
        if move.Account not in _SCHEME_SOURCES or move.CurrencyCode != signing.CurrencyCode:
            how = f"by way of {move.Account}, in {move.CurrencyCode}"
            yield move.EventID, f"it moves the deposit of {file} {how}."
    moves = [(each.MoveDate, each.EventID, each.Amount) for each in file.scheme_moves]
    if shortfall := first_below_zero(0, moves):
        day, event_id, left = shortfall
        yield event_id, f"on {day}, the scheme gives back {file.spoken(-left)} too much for {file}."
