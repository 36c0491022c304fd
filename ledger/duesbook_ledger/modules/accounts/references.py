"""The vouchers that a bank line may show."""

from collections.abc import Iterator
from datetime import date

import sqlalchemy as sa

from duesbook_ledger.core.journal.accounts import OPENING_BALANCES, is_cash
from duesbook_ledger.core.posting.cash_items import CashItem, CashItems
from duesbook_ledger.core.storage.reversals import is_reversed
from duesbook_ledger.core.storage.schema import events
from duesbook_ledger.modules.accounts.events import AccountsEvent
from duesbook_ledger.modules.accounts.records import Voucher
from duesbook_ledger.modules.accounts.tables import vouchers

_MOVING = [each.value for each in AccountsEvent if each is not AccountsEvent.REVERSAL]


def _between(connection: sa.Connection, first: date, last: date) -> Iterator[CashItem]:
    query = vouchers.select().join(events).where(vouchers.c.VoucherDate.between(first, last))
    query = query.where(events.c.Kind.in_(_MOVING), ~is_reversed(vouchers.c.EventID))
    found: dict[tuple[int, str], CashItem] = {}
    for each in map(Voucher._make, connection.execute(query.order_by(vouchers.c[0])).all()):
        for account, other, amount in (
            (each.to_account, each.from_account, each.amount),
            (each.from_account, each.to_account, -each.amount),
        ):
            # A journal that puts an opening balance right was never at the bank.
            if is_cash(account) and other != OPENING_BALANCES:
                earlier = found.get((each.event_id, account))  # of the same journal
                money = amount + (earlier.amount if earlier else 0), each.currency, other
                found[each.event_id, account] = CashItem(
                    each.event_id, each.day, account, *money, each.party, each.reference
                )
    return (each for each in found.values() if each.amount)


DECLARED = (CashItems(tuple(AccountsEvent), _between),)
