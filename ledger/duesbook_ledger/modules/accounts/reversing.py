"""Reversing an entry that is no member's: an opposite event that points at the original."""

from datetime import date

from duesbook_ledger.core.journal.accounts import is_cash
from duesbook_ledger.core.journal.events import CoreEvent
from duesbook_ledger.core.posting.context import PostingContext
from duesbook_ledger.core.posting.entry_names import (
    entry_in_words,
    hold_if_reissued,
    read_entry_name,
    require_as_named,
)
from duesbook_ledger.core.receivables.corrections.request import several_fit
from duesbook_ledger.core.receivables.landing import hold_if_in_opening_balance
from duesbook_ledger.core.values.money import spoken
from duesbook_ledger.core.values.records import Member
from duesbook_ledger.core.values.refusals import Refusal
from duesbook_ledger.core.values.results import Outcome, Status
from duesbook_ledger.core.values.rows import Action, CorrectionRow, Row
from duesbook_ledger.core.values.text import spoken_date
from duesbook_ledger.modules.accounts import openings
from duesbook_ledger.modules.accounts.events import AccountsEvent
from duesbook_ledger.modules.accounts.refusals import AccountsRefusal
from duesbook_ledger.modules.accounts.rows import JournalRow
from duesbook_ledger.modules.accounts.scope import Books, Entry, Side


def correct(row: CorrectionRow, _nobody: Member, context: PostingContext) -> Outcome:
    books, batch = context.scope(Books), context.batch
    if not row.made_by_book:
        batch.authorise(row)
    if row.action is not Action.REVERSE:
        raise AccountsRefusal.ONLY_REVERSE.error(action=row.action)
    row.refuse_unused(row.action, "year charge paid_from fund")
    if not (typed := row.payment or row.correction):
        raise Refusal.COLUMN_NEEDED.error(action=row.action, columns="a Member No or a Payment")
    entry = named(typed, row, books, is_sure=row.made_by_book or row.amount is not None)
    currency = entry.vouchers[0].currency
    if row.amount not in (None, entry.amount):
        whole = spoken(entry.amount, currency)
        raise Refusal.PART_REVERSAL.error(subject=entry.label, whole=whole)
    if row.made_by_book:
        row.day = max(row.day, entry.event.day)
    batch.require_not_future(row.day)
    for each in () if books.reversal_of(entry) else entry.vouchers:
        for account in filter(is_cash, (each.from_account, each.to_account)):
            hold_if_in_opening_balance(batch, row, entry.label, each.day, account)
    day = row.day if row.made_by_book else _counts_from(entry, row.day, books)
    reverse(entry, day, row, row.reason, books)
    when = ", from its own date" * (day != row.day)
    return Outcome(Status.POSTED, f"Entry E{batch.event_id}: {describe(entry)} reversed{when}.")


def _counts_from(entry: Entry, day: date, books: Books) -> date:
    """A slip never happened, so no month of its year should show it. A journal may be meant to."""
    first, years = entry.event, books.batch.years
    while first.reverses_event_id and (earlier := books.entry(first.reverses_event_id)):
        first = earlier.event
    known, own = books.batch.chart.latest, entry.event.day
    sides = (known.get(e) for each in entry.vouchers for e in (each.from_account, each.to_account))
    opened = (each.opening_day for each in sides if each and each.opening_day)
    earliest = max(books.batch.first_open_day, years.start(years.containing(day)), *opened)
    return own if earliest <= own <= day and first.kind != AccountsEvent.JOURNAL else day


def describe(entry: Entry) -> str:
    return entry_in_words(entry.event, entry.amount, entry.vouchers[0].currency)


def named(typed: str, row: CorrectionRow | JournalRow, books: Books, *, is_sure: bool) -> Entry:
    """By its number or its reference. `is_sure` if a number can't be from before a restore."""
    name = read_entry_name(typed)
    found = [e for e in books.entries_quoting(typed) if not e.event.reverses_event_id]
    found = [each for each in found if not books.reversal_of(each)] or found[-1:]
    numbered = books.entry(name.number) if name else None
    if numbered and isinstance(row, CorrectionRow) and row.made_by_book:
        return numbered
    found += [numbered] if numbered and numbered not in found else []
    if len(found) > 1 and row.amount is not None:
        found = [each for each in found if each.amount == row.amount] or found
    if not found:
        raise AccountsRefusal.UNKNOWN_ENTRY.error(typed=typed)
    if len(found) > 1:
        advice = f"Name one by its number, such as {found[-1].label}."
        raise several_fit(list(map(describe, found)), advice)
    [entry] = found
    if name and name.amount is not None:
        require_as_named(name, entry.event, entry.amount, entry.vouchers[0].currency)
    elif numbered and not (is_sure or row.confirm):
        hold_if_reissued(books.connection, entry.event, row.day, describe(entry))
    return entry


def reverse(entry: Entry, day: date, row: Row, reason: str, books: Books) -> None:
    """It finishes judging before it starts its event."""
    batch, event = books.batch, entry.event
    if undone := books.reversal_of(entry):
        raise Refusal.ALREADY_REVERSED.error(subject=entry.label, correction=f"E{undone.id}")
    if event.kind == CoreEvent.ACCOUNT_OPENING:
        return openings.take_back(entry, row, reason, books)
    if event.reverses_event_id:
        earlier = books.entry(event.reverses_event_id)
        if earlier and earlier.event.reverses_event_id:
            raise Refusal.REVERSAL_IS_FINAL.error(correction=entry.label)
    batch.require_open(day, "Date the correction {open} or later; it can still name an old entry.")
    if day < event.day:
        raise Refusal.CORRECTION_TOO_EARLY.error(
            day=spoken_date(day), earliest=spoken_date(event.day)
        )
    batch.begin_event(AccountsEvent.REVERSAL, day, row, reason, event.id)
    for each in entry.vouchers:
        sides = Side(each.to_account, each.to_fund), Side(each.from_account, each.from_fund)
        books.write(
            day,
            each.amount,
            each.currency,
            *sides,
            member_id=each.member_id,
            party=each.party,
            cost_centre=each.cost_centre,
        )
    return None
