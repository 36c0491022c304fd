"""Bank reconciliation: statement balance + uncleared in - uncleared out = book balance.

An item is uncleared if the book has it by the date and the statement does not, or the other way
about. Whatever that leaves over is the Difference: a missing statement, or a wrong opening balance.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.journal.accounts import OPENING_BALANCES
from duesbook_ledger.core.journal.book_chart import MONEY
from duesbook_ledger.core.journal.events import CoreEvent
from duesbook_ledger.core.reporting.balances import balance_of
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.storage import schema
from duesbook_ledger.core.storage.chart_tables import CLEARING_STANDS, clearings
from duesbook_ledger.core.storage.loading import load, load_all
from duesbook_ledger.core.values.chart_records import AccountVersion
from duesbook_ledger.core.values.money import ZERO, spoken
from duesbook_ledger.core.values.records import BankLine, LineState, Payment
from duesbook_ledger.modules.banking.matcher import TAB
from duesbook_ledger.modules.banking.records import BankStatement
from duesbook_ledger.modules.banking.tables import bank_returns
from duesbook_ledger.modules.banking.unbanked import fees_of

# A journal against Opening balances says what the bank held all along, so no line will show it.
_ANY_EVENT = schema.events.alias("correcting")
_CORRECTS_AN_OPENING = sa.and_(
    sa.or_(*(each == OPENING_BALANCES for each in schema.entries.c["FromAccount", "ToAccount"])),
    sa.exists().where(
        _ANY_EVENT.c.EventID == schema.entries.c.EventID,
        _ANY_EVENT.c.Kind != CoreEvent.ACCOUNT_OPENING.value,
        _ANY_EVENT.c.SourceSheet != TAB,
    ),
)


class UnclearedItem(NamedTuple):
    day: date
    event_id: int
    amount: Decimal  # by which the book is ahead of the statement
    line: BankLine | None  # that shows it, on the other side of the date


class Reconciliation(NamedTuple):
    account: AccountVersion
    currency: str
    statement_day: date  # the last, up to the date, that a statement covers
    statement_balance: Decimal
    uncleared: Sequence[UnclearedItem]
    book_balance: Decimal
    undecided: Sequence[BankLine]

    @property
    def uncleared_in(self) -> Decimal:
        return sum((each.amount for each in self.uncleared if each.amount > 0), ZERO)

    @property
    def uncleared_out(self) -> Decimal:
        return sum((-each.amount for each in self.uncleared if each.amount < 0), ZERO)

    @property
    def difference(self) -> Decimal:
        return self.book_balance - self.statement_balance - self.uncleared_in + self.uncleared_out


def reconciliations(view: View) -> Iterator[Reconciliation]:
    """Of each account that has been set up and has a statement, once it has opened."""
    chart, connection = view.chart(), view.connection
    if not chart.is_set_up:
        return
    statements = load_all(connection, BankStatement)
    for account in chart.of_type(*MONEY):
        name, opened = account.stored_as, chart.opened_on(account.stored_as)
        column = schema.bank_lines.c
        found = load(connection, BankLine, column.BookAccount, [name], column.LineDate >= opened)
        own = [each for each in statements if each.book_account == name and each.last_day >= opened]
        if opened <= view.as_of and (found or own):
            currency = account.currency or view.settings.currency
            lines = [each for each in found if _is_money(each)]
            so_far = schema.entries.c.EntryDate <= view.as_of
            opening = account.opening_debit + balance_of(
                connection, name, currency, so_far, _CORRECTS_AN_OPENING
            )
            ends = [*(each.last_day for each in own), *(each.day for each in found)]
            yield Reconciliation(
                account,
                currency,
                min(max(ends), view.as_of),
                _statement_balance(account, opening, own, lines, view.as_of),
                _uncleared(view, account, currency, {each.id: each for each in found}),
                balance_of(connection, name, currency, so_far),
                [
                    e
                    for e in found
                    if e.day <= view.as_of and (e.state == LineState.DOUBTFUL or e.needs_a_category)
                ],
            )


def as_it_stands(
    each: Reconciliation,
) -> tuple[str, str, date, Decimal, Decimal, Decimal, Decimal, Decimal]:
    """As a `ClosingReconciliation` keeps it, after its two numbers."""
    sums = each.statement_balance, each.uncleared_in, each.uncleared_out, each.book_balance
    undecided = sum((abs(line.amount) for line in each.undecided), ZERO)
    return each.account.stored_as, each.currency, each.statement_day, *sums, undecided


def differs(each: Reconciliation) -> str:
    book, bank, difference = (
        spoken(amount, each.currency)
        for amount in (each.book_balance, each.book_balance - each.difference, abs(each.difference))
    )
    return (
        f"{each.account.name} is {book} in the book, and {bank} by its statement and what is "
        f"uncleared. They differ by {difference}."
    )


def _is_money(line: BankLine) -> bool:
    return line.state != LineState.REPEAT and not (line.is_undecided and line.repeats_line_id)


def _statement_balance(
    account: AccountVersion,
    opening: Decimal,
    statements: Sequence[BankStatement],
    lines: Sequence[BankLine],
    day: date,
) -> Decimal:
    """The bank's own figure that is nearest to the day, moved by the lines between the two."""

    def between(after: date, last: date) -> Decimal:
        return sum((each.net for each in lines if after < each.day <= last), ZERO)

    closed = [each for each in statements if each.closing is not None]
    before = max(
        (e for e in closed if e.last_day <= day), key=lambda e: (e.last_day, e.id), default=None
    )
    covering = (e for e in closed if e.first_day <= day < e.last_day)
    after = min(covering, key=lambda e: (e.last_day, -e.id), default=None)
    if not (before or after or account.opening_day):
        after = min(closed, key=lambda e: (e.last_day, -e.id), default=None)
    anchor = before if before and before.last_day == day else after or before
    if anchor is None or anchor.closing is None:
        return opening + between(date.min, day)
    # A download that was made during its last day lacks that day's later lines.
    later = (e for e in lines if e.day == anchor.last_day and (e.statement_id or 0) > anchor.id)
    is_passed = any(
        e.id > anchor.id and e.first_day <= anchor.last_day < e.last_day for e in statements
    )
    missed = sum((each.net for each in later), ZERO) if is_passed else ZERO
    return anchor.closing + missed + between(anchor.last_day, day) - between(day, anchor.last_day)


def _uncleared(
    view: View, account: AccountVersion, currency: str, lines: dict[int, BankLine]
) -> list[UnclearedItem]:
    moves = _moves(view.connection, account, currency)
    ties = _ties(view.connection, lines)
    tied = {event: line for event, line in ties.items() if line in lines}
    made_by = {
        e.EventID: e.SourceRow for e in moves if e.SourceSheet == TAB and e.SourceRow in lines
    }
    # Money that landed here by mistake, and was moved by the line of another account that shows it.
    elsewhere = {e.EventID: e.SourceRow for e in moves if e.SourceSheet == TAB} | ties
    dated = {each.EventID: each.EntryDate for each in moves}
    # A slip and its reversal were never at the bank, and nor was what a line made and took back.
    cancelled: set[int] = set()
    for each in reversed(moves):
        pair = {each.EventID, each.ReversesEventID}
        is_paper = (
            each.ReversesEventID in dated and pair.isdisjoint(tied) and pair.isdisjoint(cancelled)
        )
        if is_paper and each.EventID not in made_by and each.EntryDate <= view.as_of:
            cancelled |= pair
    groups: defaultdict[object, list[UnclearedItem]] = defaultdict(list)
    pairs = {
        e.EventID: e.ReversesEventID
        for e in moves
        if e.EventID in cancelled and e.ReversesEventID in cancelled
    }
    for each in moves:
        number = (
            None
            if each.EventID in cancelled
            else tied.get(each.EventID) or made_by.get(each.EventID)
        )
        line = lines.get(number or 0)
        ahead = (each.EntryDate <= view.as_of) - bool(line and line.day <= view.as_of)
        others = elsewhere.get(each.EventID) or elsewhere.get(each.ReversesEventID)
        group = line.id if line else ("event", pairs.get(each.EventID, each.EventID))
        if not line and others and others not in lines:
            group = others
        if ahead:
            groups[group].append(
                UnclearedItem(each.EntryDate, each.EventID, ahead * each.Amount, line)
            )
    items = [item for own in groups.values() if sum(e.amount for e in own) for item in _net(own)]
    return sorted(items, key=lambda each: each[:2])


def _net(items: Sequence[UnclearedItem]) -> list[UnclearedItem]:
    """One line's, without those that take each other back, as into suspense and out again."""
    left: list[UnclearedItem] = []
    for item in items:
        if undone := next((each for each in left if each.amount == -item.amount), None):
            left.remove(undone)
        else:
            left.append(item)
    return left


def _moves(connection: sa.Connection, account: AccountVersion, currency: str) -> list[sa.Row[Any]]:
    """What each event has moved since the opening balance, with any listed as uncleared at it."""
    entry, event, name = schema.entries.c, schema.events.c, account.stored_as
    listed = load(connection, Payment, schema.payments.c[0], account.uncleared_numbers)
    signed = sa.case((entry.ToAccount == name, entry.Quantity), else_=-entry.Quantity)
    same = *entry["EventID", "EntryDate"], *event["SourceSheet", "SourceRow", "ReversesEventID"]
    is_since = entry.EntryDate >= (account.opening_day or date.min)
    query = (
        sa.select(*same, sa.func.sum(signed).label("Amount"))
        .join_from(schema.entries, schema.events)
        .where(
            sa.or_(entry.ToAccount == name, entry.FromAccount == name),
            entry.ResourceCode == currency,
        )
        .where(event.Kind != CoreEvent.ACCOUNT_OPENING.value, ~_CORRECTS_AN_OPENING)
        .where(sa.or_(is_since, entry.EventID.in_([each.event_id for each in listed])))
        .group_by(*same)
        .order_by(entry.EventID)
    )
    return list(connection.execute(query))


def _ties(connection: sa.Connection, lines: dict[int, BankLine]) -> dict[int, int]:
    """By event, the line that shows it: one of these, if any does."""
    links = schema.bank_links
    linked = sa.select(schema.payments, links.c.BankLineID).join_from(links, schema.payments)
    paid = {
        Payment._make(row[:-1]): row[-1]
        for row in connection.execute(linked.where(schema.LINK_STANDS))
    }
    line_of = {each.id: line for each, line in paid.items()}
    returned = sa.select(schema.corrections.c.EventID, bank_returns.c.BankLineID).join_from(
        bank_returns, schema.corrections
    )
    cleared = sa.select(*clearings.c["ClearedEventID", "BankLineID"]).where(CLEARING_STANDS)
    payments = [each for each in paid if each.id in line_of]
    found = [
        *((each.event_id, line_of[each.id]) for each in payments),
        *((fee.event_id, line_of[number]) for number, fee in fees_of(connection, payments)),
        *(tuple(row) for query in (returned, cleared) for row in connection.execute(query).all()),
    ]
    return dict(sorted(found, key=lambda each: each[1] in lines))
