"""`verify` runs every check on one snapshot of a book; `rebuild` puts its projections right."""

from dataclasses import dataclass

import sqlalchemy as sa

from duesbook_ledger.core.module import declared
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.values.errors import DuesbookError
from duesbook_ledger.core.values.roles import Actor, Role
from duesbook_ledger.core.verification import (
    balances,
    chain,
    closes,
    events,
    holdings,
    merges,
    projections,
    references,
    stored,
)
from duesbook_ledger.core.verification.declaring import Check, require_coverage
from duesbook_ledger.core.verification.faults import Faults, Layer


@dataclass(frozen=True, slots=True)
class Verdict:
    faults: list[str]  # the first bad record first; empty for a sound book
    events: int
    tip: str  # the hash of the last event


def verify(book: Book) -> Verdict:
    with book.reading() as connection:
        return examine(connection)


def examine(connection: sa.Connection) -> Verdict:
    """Verify the book as one transaction sees it."""
    faults = Faults()
    count, tip = _check_history(connection, faults)
    if not faults:
        projections.check(connection, faults)
        holdings.check_kept(connection, faults)
    return Verdict(faults.in_words(connection), count, tip)


def rebuild(book: Book, actor: Actor) -> int:
    """Rewrite the projections from the posted rows, and say how many rows were wrong."""
    actor.require(Role.ADMIN, "rebuilding the balances")

    def work(connection: sa.Connection) -> int:
        faults = Faults()
        _check_history(connection, faults)
        if faults:
            raise DuesbookError(
                "The balances were not rebuilt, since the records they come from are at fault. "
                f"{faults.in_words(connection)[0]} Restore the book from a backup."
            )
        return projections.rewrite(connection) + holdings.rewrite(connection)

    return book.write(work)


def _check_history(connection: sa.Connection, faults: Faults) -> tuple[int, str]:
    require_coverage()
    checks = declared(Check)
    walk = chain.Walk(connection, faults)
    currency = stored.setting(connection, "currency")
    for page in walk.pages():
        for of_events in (events.check, *(each.of_events for each in checks if each.of_events)):
            of_events(connection, page, currency, faults)
    references.check(connection, faults)
    # The remaining checks follow references and add up columns, so they need those to be sound.
    if not faults.found_in(Layer.STORAGE):
        own = balances.check, holdings.check_history, merges.check, closes.check
        for of_book in (*own, *(each.of_book for each in checks if each.of_book)):
            of_book(connection, faults)
    return walk.events, walk.tip
