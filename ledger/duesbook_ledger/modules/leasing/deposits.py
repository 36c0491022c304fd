"""A deposit is money held for the tenant, in the bank or with a protection scheme."""

from datetime import date
from decimal import Decimal

from duesbook_ledger.core.journal.accounts import BANK, OPENING_BALANCES, TRANSFERS
from duesbook_ledger.core.receivables.cuts import take
from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.core.values.records import ChargeKind, Credit, CreditKind
from duesbook_ledger.modules.leasing import accounts as journal
from duesbook_ledger.modules.leasing.act import Act
from duesbook_ledger.modules.leasing.billing import Billed
from duesbook_ledger.modules.leasing.records import SchemeMove


def bring_in(act: Act, deposit: Billed, held: Decimal) -> None:
    """It was received before the book had the lease, so it is no payment."""
    batch, signed, day = act.batch, act.tenancy.signed, deposit.owed.start
    credit = Credit(
        batch.number(Credit),
        batch.event_id,
        act.tenant_id,
        CreditKind.DEPOSIT.value,
        None,
        day,
        held,
        signed.currency,
        None,
    )
    act.accounts.pay(act.accounts.add_credit(credit, None), deposit.owed, held, day)
    if signed.scheme:
        move(act, held, OPENING_BALANCES, day)


def carry_over(old: Act, new: Act, deposit: Billed | None) -> Decimal:
    """End the old deposit, and put its money to the new. Any more than that is due back."""
    freed = old.end_deposit(old.day)
    carried = dict(take(deposit.owed.left, freed)) if deposit else {}
    for link, amount in carried.items():
        assert deposit
        new.accounts.pay(link.credit, deposit.owed, amount, new.day)
    spare = [(link, amount - carried.get(link, ZERO)) for link, amount in freed]
    new.hold_for_refund([[(link, amount) for link, amount in spare if amount]], new.day)
    if lodged := old.tenancy.lodged:
        day = max(old.day, old.tenancy.last_lodged)
        move(old, -lodged, TRANSFERS, day)
        move(new, lodged, TRANSFERS, day)
    return sum(carried.values(), ZERO)


def carry_back(renewal: Act, old: Act) -> Decimal:
    """The old lease asks again for the deposit that the renewal ended, and takes the renewal's."""
    deposit = next(iter(old.bills(ChargeKind.DEPOSIT)), None)
    if deposit:
        for each in deposit.owed.adjustments:
            if each.event_id == renewal.tenancy.signed.event_id:
                old.accounts.undo(deposit.owed, each, max(old.day, each.day))
    return carry_over(renewal, old, deposit)


def lodge(act: Act) -> str:
    in_bank = act.deposit_held() - act.tenancy.lodged
    amount = act.amount_up_to(in_bank, "lodge", "Post the tenant's payment of the deposit first.")
    act.step()
    move(act, amount, BANK, act.day)
    return f"{act.spoken(amount)} lodged with {act.tenancy.signed.scheme or 'the scheme'}."


def release(act: Act) -> str:
    amount = act.amount_up_to(act.tenancy.lodged, "release", "See the deposits report.")
    act.step()
    take_back(act, amount)
    return f"{act.spoken(amount)} released by {act.tenancy.signed.scheme or 'the scheme'}."


def take_back(act: Act, amount: Decimal) -> None:
    move(act, -amount, BANK, max(act.day, act.tenancy.last_lodged))


def move(act: Act, amount: Decimal, account: str, day: date) -> None:
    batch, signed = act.batch, act.tenancy.signed
    act.estate.record(SchemeMove, signed.lease_id, day, amount, signed.currency, account)
    batch.enter(day, signed.currency, amount, (account, None), (journal.DEPOSIT_SCHEME, None))
