"""Suspense holds just the bank lines that are still to be identified, each for its own amount.

A line's state can be edited and its moves cannot, so this is what ties the lines to the journal.
"""

from collections import defaultdict
from collections.abc import Iterator

import sqlalchemy as sa

from duesbook_ledger.core.storage import schema
from duesbook_ledger.core.storage.chart_tables import CLEARING_STANDS, clearings
from duesbook_ledger.core.values.chart_records import ClearingKind
from duesbook_ledger.core.values.records import LineState
from duesbook_ledger.core.verification import stored
from duesbook_ledger.core.verification.faults import Faults, Layer, amount
from duesbook_ledger.core.verification.stored import Stored
from duesbook_ledger.modules.banking.tables import suspense_moves

_UNDECIDED = (LineState.DOUBTFUL, LineState.DEBIT, LineState.SET_ASIDE)
_SHOWING = (LineState.CATEGORISED, LineState.MATCHED)
_PAID = (LineState.POSTED, LineState.LINKED)


def check(connection: sa.Connection, faults: Faults) -> None:
    for page in stored.pages(connection, schema.bank_lines):
        moves: dict[int, list[Stored]] = {line[0]: [] for line in page}
        for move in _of_lines(connection, suspense_moves, page):
            moves[move.BankLineID].append(move)
        links = _of_lines(connection, schema.bank_links, page, schema.LINK_STANDS)
        linked = {link.BankLineID for link in links}
        shown: defaultdict[int, list[int]] = defaultdict(list)
        for each in _of_lines(connection, clearings, page, CLEARING_STANDS):
            if each.Kind != ClearingKind.PAID_IN:
                shown[each.BankLineID].append(each.Amount)
        for line in page:
            own = moves[line[0]]
            for text in (*_check(line, own, line[0] in linked), *_shows(line, shown[line[0]])):
                faults.add(
                    Layer.RULES, own[-1].EventID if own else None, f"Bank line {line[0]} {text}"
                )


def _of_lines(
    connection: sa.Connection,
    table: sa.Table,
    page: list[Stored],
    *conditions: sa.ColumnElement[bool],
) -> list[Stored]:
    query = stored.select(table).where(
        table.c.BankLineID.between(page[0][0], page[-1][0]), *conditions
    )
    return stored.fetch(connection, table, query)


def _check(line: Stored, moves: list[Stored], has_payment: bool) -> Iterator[str]:
    # A doubtful line from before the cut-over, or dated ahead, is rightly not in suspense.
    is_kept = line.LineState in _UNDECIDED and line.BookAccount
    waiting = (is_kept or line.LineState == LineState.DOUBTFUL) and line.InSuspenseFrom is not None
    net = line.Amount - (line.Fee or 0)
    whole = net if line.BookAccount else line.Amount
    held, expected = sum(move.Amount for move in moves), whole if waiting else 0
    if held != expected:
        should, does = (amount(units, line.CurrencyCode) for units in (expected, held))
        yield f"is marked {line.LineState}, so suspense should hold {should} for it, not {does}."
    sums = {(abs(each), line.CurrencyCode) for each in (line.Amount, net)}
    if any((abs(move.Amount), move.CurrencyCode) not in sums for move in moves):
        yield f"is for {amount(line.Amount, line.CurrencyCode)}, but its suspense was not."
    if has_payment != (line.LineState in _PAID):
        yield f"is marked {line.LineState}, but has {'a' if has_payment else 'no'} payment."


def _shows(line: Stored, amounts: list[int]) -> Iterator[str]:
    is_counted = line.LineState in _SHOWING or line.IsProvisional
    if is_counted and sum(amounts) not in (line.Amount, line.Amount - (line.Fee or 0)):
        shown = amount(sum(amounts), line.CurrencyCode)
        yield f"is marked {line.LineState}, but the entries that it shows come to {shown}."
    if amounts and line.LineState in (*_UNDECIDED, LineState.REPEAT) and not is_counted:
        yield f"is marked {line.LineState}, but shows an entry."
