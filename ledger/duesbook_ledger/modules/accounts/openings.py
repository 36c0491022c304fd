"""Opening balances. An account's is the bank's word, so it sets the balance on its date.

Whatever the book has for the account before that date, then or later, is counted in it already. The
difference goes to the funds brought forward. A fund's opening balance is its share of those.
"""

import re
from datetime import date
from decimal import Decimal

import sqlalchemy as sa

from duesbook_ledger.core.journal.accounts import BANK, OPENING_BALANCES
from duesbook_ledger.core.journal.book_chart import FUNDS
from duesbook_ledger.core.journal.events import CoreEvent
from duesbook_ledger.core.posting.unit_of_work import Numbers, UnitOfWork
from duesbook_ledger.core.reporting.balances import balance_of
from duesbook_ledger.core.storage.loading import load
from duesbook_ledger.core.storage.schema import entries, events, payments
from duesbook_ledger.core.values import records
from duesbook_ledger.core.values.amounts import check_amount
from duesbook_ledger.core.values.chart_records import AccountVersion
from duesbook_ledger.core.values.money import ZERO, spoken
from duesbook_ledger.core.values.refusals import Refusal
from duesbook_ledger.core.values.rows import Origin, Row
from duesbook_ledger.core.values.text import spoken_date
from duesbook_ledger.modules.accounts.refusals import AccountsHold, AccountsRefusal
from duesbook_ledger.modules.accounts.scope import Books, Entry, Side, write

_IS_OPENING = sa.exists().where(
    events.c.EventID == entries.c.EventID, events.c.Kind == CoreEvent.ACCOUNT_OPENING.value
)


def judge(was: AccountVersion, now: AccountVersion, row: Row, books: Books) -> bool:
    """Whether `now` gives it its opening balance."""
    batch, currency = books.batch, now.currency or books.batch.settings.currency
    if _opening(was) == _opening(now):
        return False
    if was.opening_day:
        raise AccountsRefusal.SECOND_OPENING_BALANCE.error(
            name=was.name,
            was=_in_words(was, currency),
            now=_in_words(now, currency),
            entry=label_of(was, books),
        )
    if now.opening_day is None or now.opening_balance is None:
        raise AccountsRefusal.OPENING_NEEDS_BOTH.error()
    check_amount("Opening Balance", abs(now.opening_balance), currency)
    batch.require_not_far_ahead(now.opening_day)
    batch.require_open(now.opening_day, "Give the balance at the start of {open}, or a later one.")
    _uncleared(books.connection, now)
    if now.retired and now.opening_balance:
        raise AccountsRefusal.RETIRED_WITH_OPENING.error(name=now.name)
    if now.is_owed and now.opening_balance < 0 and not row.confirm:
        amount = spoken(-now.opening_balance, currency)
        raise AccountsHold.OWED_BELOW_ZERO.error(name=now.name, amount=amount)
    return True


def label_of(account: AccountVersion, books: Books) -> str:
    """The entry by which its opening balance is reversed."""
    standing = (e for e in books.entries_quoting(account.stored_as) if not books.reversal_of(e))
    return next((each.label for each in standing), "it")


def post(account: AccountVersion, row: Row, books: Books) -> str:
    batch, day = books.batch, account.opening_day or date.min
    currency = account.currency or batch.settings.currency
    why = "Opening balance"
    if account.type in FUNDS:
        amount = account.opening_balance or ZERO
        sides = Side(OPENING_BALANCES, account.stored_as), Side(OPENING_BALANCES)
    else:
        amount = _lacking(books.connection, account, currency)
        sides = Side(OPENING_BALANCES), Side(account.stored_as)
        if earlier := account.opening_debit - amount:
            way = "less" if earlier > 0 else "plus"
            why += (
                f" of {spoken(account.opening_balance or ZERO, currency)}, {way} "
                f"{spoken(abs(earlier), currency)} for earlier entries that it counts already"
            )
    batch.begin_event(CoreEvent.ACCOUNT_OPENING, day, row, why)
    books.write(day, amount, currency, *sides, reference=account.stored_as)
    said = f"Entry E{batch.event_id}: it opens at {_in_words(account, currency)}."
    if account.stored_as == BANK and amount != account.opening_balance:
        said += f" That changes the book's figure, and the funds, by {spoken(amount, currency)}."
    return said


def take_back(entry: Entry, row: Row, reason: str, books: Books) -> None:
    """With any later changes to it, and on its own date, so that it can be given afresh."""
    batch, first = books.batch, entry.vouchers[0]
    account = batch.chart.latest.get(first.reference or "")
    if not account or account.opening_day != first.day:
        raise Refusal.REVERSAL_IS_FINAL.error(correction=entry.label)
    batch.require_open(
        first.day,
        "Reopen that year, or put the difference right on the Journals sheet, between this "
        "account and Opening balances.",
    )
    for each in books.entries_quoting(account.stored_as):
        if each.event.kind == CoreEvent.ACCOUNT_OPENING and not books.reversal_of(each):
            batch.begin_event(CoreEvent.ACCOUNT_OPENING, first.day, row, reason, each.event.id)
            [made] = each.vouchers
            sides = Side(made.to_account, made.to_fund), Side(made.from_account, made.from_fund)
            books.write(first.day, made.amount, made.currency, *sides)
    batch.save(account._replace(opening_day=None, opening_balance=None, uncleared=None))


def keep_in_step(unit: UnitOfWork, since: Numbers) -> None:
    """Money that has been dated before an opening balance must not change it."""
    batch = unit.batch
    opened = [e for e in batch.chart.latest.values() if e.opening_day and e.type not in FUNDS]
    if not opened or since[records.Entry] == batch.last(records.Entry):
        return
    query = sa.select(sa.func.min(entries.c.EntryDate))
    earliest = unit.connection.scalar(query.where(entries.c.EntryID > since[records.Entry]))
    for account in opened:
        day, currency = account.opening_day or date.min, account.currency or batch.settings.currency
        if earliest and earliest < day and (amount := _lacking(unit.connection, account, currency)):
            why = "Opening balance, kept as it was given"
            batch.begin_event(
                CoreEvent.ACCOUNT_OPENING, day, Row(tab=Origin.JOB.tab, number=0), why
            )
            sides = Side(OPENING_BALANCES), Side(account.stored_as)
            write(batch, day, amount, currency, *sides, reference=account.stored_as)


def _lacking(connection: sa.Connection, account: AccountVersion, currency: str) -> Decimal:
    counted = sa.or_(entries.c.EntryDate < account.opening_day, _IS_OPENING)
    has = balance_of(connection, account.stored_as, currency, counted)
    listed = sum(each.amount for each in _uncleared(connection, account))
    return account.opening_debit + listed - has


def _uncleared(connection: sa.Connection, account: AccountVersion) -> list[records.Payment]:
    typed = re.findall(r"[^\s,;+]+", account.uncleared or "")
    numbers = {each: re.fullmatch(r"[Pp]?([0-9]{1,9})", each) for each in typed}
    wanted = (int(each[1]) for each in numbers.values() if each)
    found = {
        each.id: each
        for each in load(connection, records.Payment, payments.c[0], wanted)
        if (each.account or BANK) == account.stored_as
        and each.day < (account.opening_day or date.min)
    }
    for name, number in numbers.items():
        if not number or int(number[1]) not in found:
            day = spoken_date(account.opening_day or date.min)
            raise AccountsRefusal.NOT_UNCLEARED.error(name=account.name, day=day, typed=name)
    return list(found.values())


def _opening(account: AccountVersion) -> tuple[object, ...]:
    return account.opening_day, account.opening_balance, account.uncleared_numbers


def _in_words(account: AccountVersion, currency: str) -> str:
    amount = spoken(account.opening_balance or ZERO, currency)
    listed = f" with {account.uncleared} uncleared" if account.uncleared else ""
    return f"{amount} on {spoken_date(account.opening_day or date.min)}{listed}"
