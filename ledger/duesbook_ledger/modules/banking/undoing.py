"""Returning a line to the doubtful ones. New events take back what it posted, on the same dates."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal

import sqlalchemy as sa

from duesbook_ledger.core.exactly_once.undoing import undo_answers_about
from duesbook_ledger.core.storage import schema
from duesbook_ledger.core.storage.loading import load
from duesbook_ledger.core.storage.reversals import is_reversed
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.chart_records import ClearingKind
from duesbook_ledger.core.values.records import (
    BankLine,
    BankUnlink,
    Correction,
    LineState,
    Payment,
    ProviderFee,
)
from duesbook_ledger.core.values.roles import Role
from duesbook_ledger.modules.banking.categories import teach
from duesbook_ledger.modules.banking.fetching import clearings_of, links_of, payments_of
from duesbook_ledger.modules.banking.matcher import TAB, Matcher, reference_of
from duesbook_ledger.modules.banking.records import BankReturn, CategoryLesson, SuspenseMove
from duesbook_ledger.modules.banking.refusals import BankRefusal
from duesbook_ledger.modules.banking.returns import lines_showing, standing
from duesbook_ledger.modules.banking.tables import (
    bank_returns,
    category_lessons,
    set_aside_rules,
    suspense_moves,
)


def undo(matcher: Matcher, line: BankLine, reason: str) -> None:
    """With what it taught. It finishes judging before it changes anything."""
    connection, batch = matcher.connection, matcher.batch
    links = links_of(connection, line)
    linked = payments_of(connection, links)
    made = linked if line.state == LineState.POSTED else []
    corrections = standing(connection, {each.member_id for each in made})
    reversals = {e.reverses_payment_id: e for e in corrections if e.reverses_payment_id}
    reversed_ = [reversals[each.id] for each in made if each.id in reversals]
    if returned_by := lines_showing(connection, reversed_):
        raise BankRefusal.RETURNED_SINCE.error(line=min(returned_by.values()))
    own = _own_reversals(connection, line) if line.state == LineState.RETURNED else []
    payers = {each.member_id for each in linked} | {each.member_id for each in own}
    fees = _fees(connection, line, payers | _shown_for(connection, line))
    shown_by_it = clearings_of(connection, [line.id])
    is_finances = any(each.kind != ClearingKind.PAID_IN for each in shown_by_it)
    if fees or own or is_finances or len(reversed_) < len(made):
        batch.require_finance("Undoing a line that posted money")

    why = f"Bank line {line.id} was undone: {reason}"
    person = matcher.directory.person
    for payment in (each for each in made if each.id not in reversals):
        matcher.reverse(line, person(payment.member_id), f"P{payment.id}", payment.day, why)
    for correction in own:
        matcher.reverse(
            line, person(correction.member_id), f"C{correction.id}", correction.day, why
        )
    for (member_id, day), amount in fees.items():
        matcher.book_fee(line, person(member_id), -amount, day)
    matcher.release(line, shown_by_it, why)
    for link in links:
        batch.add(BankUnlink(batch.number(BankUnlink), link.id))
    shown = load(connection, BankReturn, bank_returns.c.BankLineID, [line.id])
    matcher.delete(bank_returns, (each.id for each in shown))
    # A typed row that was taken for one of its payments is no longer in the book.
    undo_answers_about(connection, batch, [each.event_id for each in made], why)

    memory = matcher.memory
    matcher.forget(
        each for rules in memory.rules.values() for each in rules if each.line_id == line.id
    )
    matcher.delete(set_aside_rules, (e.id for e in memory.phrases if e.line_id == line.id))
    lessons = matcher.lessons.all if batch.last(CategoryLesson) else ()
    matcher.delete(category_lessons, (each.id for each in lessons if each.line_id == line.id))
    if any(each.kind == ClearingKind.BY_RULE for each in shown_by_it) and not (
        line.is_payout or line.is_fee
    ):
        teach(matcher, line, [])
    moves = load(connection, SuspenseMove, suspense_moves.c.BankLineID, [line.id])
    days = [line.day, *(each.day for records in (moves[-1:], made, reversed_) for each in records)]
    matcher.reopen(line, "It was undone.", max(days))
    if line.state == LineState.LINKED and batch.actor.may(Role.FINANCE):
        for other, payment in _posted_beside(matcher, linked):
            undo(matcher, other, f"it may be P{payment.id}")
            note = (
                f"It was posted while P{payment.id} was taken for line {line.id}, and may be that."
            )
            matcher.leave_to_a_person(other, note)


def _posted_beside(matcher: Matcher, typed: Sequence[Payment]) -> list[tuple[BankLine, Payment]]:
    """Lines that made a payment just like one of these, which they would else have been tied to."""
    connection, links, paid = matcher.connection, schema.bank_links, schema.payments.c
    doubt, found = timedelta(days=limits.BANK_DOUBT_DAYS), {}
    for each in typed:
        query = (
            sa.select(schema.bank_lines)
            .join_from(schema.bank_lines, links, links.c.BankLineID == schema.bank_lines.c[0])
            .join(schema.payments, paid.PaymentID == links.c.PaymentID)
            .where(schema.LINK_STANDS, schema.bank_lines.c.LineState == LineState.POSTED.value)
            .where(paid.MemberID == each.member_id, paid.PaymentAmount == each.amount)
            .where(paid.PaymentDate.between(each.day - doubt, each.day + doubt))
            .where(paid.EventID > each.event_id, ~is_reversed(paid.EventID))
        )
        for line in map(BankLine._make, connection.execute(query).all()):
            if matcher.now(line).state == LineState.POSTED:
                found[line.id] = line, each
    return list(found.values())


def _own_reversals(connection: sa.Connection, line: BankLine) -> list[Correction]:
    """Those that the line made, and that stand."""
    made, events = schema.corrections, schema.events
    query = (
        sa.select(made)
        .join_from(made, events)
        .where(made.c.ReversesPaymentID.is_not(None))
        .where(events.c.SourceSheet == TAB, events.c.SourceRow == line.id)
    )
    found = list(map(Correction._make, connection.execute(query).all()))
    still = standing(connection, {each.member_id for each in found})
    return [each for each in found if each in still]


def _shown_for(connection: sa.Connection, line: BankLine) -> set[int]:
    query = sa.select(schema.corrections.c.MemberID).join_from(bank_returns, schema.corrections)
    return set(connection.scalars(query.where(bank_returns.c.BankLineID == line.id)))


def _fees(
    connection: sa.Connection, line: BankLine, member_ids: set[int]
) -> dict[tuple[int, date], Decimal]:
    """What the line has booked and not given back, by member and date."""
    fee = schema.provider_fees.c
    sums: defaultdict[tuple[int, date], Decimal] = defaultdict(Decimal)
    own = fee.ReferenceNumber == reference_of(line)
    found = load(connection, ProviderFee, fee.MemberID, member_ids, own)
    for each in found:
        sums[each.member_id, each.day] += each.amount
    return {whose: amount for whose, amount in sums.items() if amount}
