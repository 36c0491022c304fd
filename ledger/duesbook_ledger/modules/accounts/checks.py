"""What `verify` checks of vouchers and opening balances."""

from collections import Counter

import sqlalchemy as sa

from duesbook_ledger.core.journal.accounts import CLAIMS, MEMBER
from duesbook_ledger.core.storage import schema
from duesbook_ledger.core.storage.chart_tables import account_versions
from duesbook_ledger.core.verification import stored
from duesbook_ledger.core.verification.chain import Posting
from duesbook_ledger.core.verification.declaring import Check, EntryFor, Move
from duesbook_ledger.core.verification.faults import Faults, Layer
from duesbook_ledger.core.verification.stored import Stored
from duesbook_ledger.modules.accounts.tables import vouchers


def _moved(voucher: Stored, _currency: str) -> Move | None:
    source, to = (
        (account, voucher.MemberID if account == CLAIMS else None)
        for account in (voucher.FromAccount, voucher.ToAccount)
    )
    money = voucher.VoucherDate, voucher.CurrencyCode, voucher.Amount
    return Move(*money, source, to, (voucher.FromFund, voucher.ToFund)) if voucher.Amount else None


def _of_events(connection: sa.Connection, page: list[Posting], _: str, faults: Faults) -> None:
    own = [(event, rows["Vouchers"]) for event, rows in page if "Vouchers" in rows]
    reversed_ids = {event.ReversesEventID for event, _rows in own} - {None}
    originals = stored.grouped(connection, vouchers, "EventID", reversed_ids)
    for event, made in own:
        if any(each.VoucherDate != event.EventDate for each in made):
            faults.add(Layer.RULES, event.EventID, "its vouchers should have its own date.")
        if any(MEMBER in (each.FromAccount, each.ToAccount) for each in made):
            faults.add(Layer.RULES, event.EventID, "a voucher moves money on the members' account.")
        if target := event.ReversesEventID:
            forwards = Counter((_sides(each), _money(each)) for each in originals.get(target, ()))
            if forwards != Counter((_sides(each)[::-1], _money(each)) for each in made):
                faults.add(Layer.RULES, event.EventID, f"it is not the opposite of event {target}.")


def _sides(voucher: Stored) -> tuple[object, ...]:
    return (voucher.FromAccount, voucher.FromFund), (voucher.ToAccount, voucher.ToFund)


def _money(voucher: Stored) -> tuple[object, ...]:
    return voucher.Amount, voucher.CurrencyCode, voucher.MemberID


def _of_book(connection: sa.Connection, faults: Faults) -> None:
    """Nothing is reversed twice, and every fund is in the chart."""
    reversal, undoing = schema.events.alias("reversal"), schema.events.alias("undoing")
    twice = (
        sa.select(sa.func.max(reversal.c.EventID))
        .where(reversal.c.ReversesEventID.in_(sa.select(vouchers.c.EventID)))
        .where(~sa.exists().where(undoing.c.ReversesEventID == reversal.c.EventID))
        .group_by(reversal.c.ReversesEventID)
        .having(sa.func.count() > 1)
    )
    for number in connection.scalars(twice).all():
        faults.add(Layer.RULES, number, "it reverses an entry that was reversed already.")
    for fund in schema.entries.c["FromFund", "ToFund"]:
        unknown = fund.is_not(None), fund.not_in(sa.select(account_versions.c.StoredAs))
        for number, name in connection.execute(
            sa.select(schema.entries.c.EventID, fund).where(*unknown)
        ).all():
            faults.add(Layer.RULES, number, f"it names {name}, which is not in the chart.")


DECLARED = (EntryFor(vouchers, _moved), Check(of_events=_of_events, of_book=_of_book))
