"""What a module gives `verify`, written apart from its rules so that no mistake is made twice."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.journal.accounts import Agent
from duesbook_ledger.core.module import Declaration, DeclarationError, declared
from duesbook_ledger.core.storage.declaring import Tables
from duesbook_ledger.core.verification.chain import Posting, Rows
from duesbook_ledger.core.verification.faults import Faults
from duesbook_ledger.core.verification.stored import Stored


class Move(NamedTuple):
    """An entry of money, as stored. One of less than nothing goes the other way."""

    day: str
    currency: str
    units: int
    source: Agent
    destination: Agent
    funds: tuple[str | None, str | None] = (None, None)


@dataclass(frozen=True)
class EntryFor(Declaration):
    """The entry that each row of a posted table calls for. No other money may move."""

    file = "checks"

    table: sa.Table
    move: Callable[[Stored, str], Move | None]  # given a row and the book's currency


@dataclass(frozen=True)
class Check(Declaration):
    file = "checks"

    covers: tuple[sa.Table, ...] = ()
    # Each page of events, with the book's currency. A reference may lead nowhere.
    of_events: Callable[[sa.Connection, list[Posting], str, Faults], None] | None = None
    # Once, and only if every row can be read and every reference is sound.
    of_book: Callable[[sa.Connection, Faults], None] | None = None


@dataclass(frozen=True)
class OwnKinds(Declaration):
    """The kinds of charge, credit and adjustment that only this module makes."""

    file = "checks"

    adjustments: Collection[str]
    may_adjust: Callable[[Rows, str], bool]  # whether an event accounts for one of any kind
    stray: str  # the fault, with `{kind}`, when it does not account for one of its own
    # By kind of credit, or of a credit's adjustment, its account. None is that of the credit.
    credit_accounts: Mapping[str, str | None]
    # By kind of a charge's adjustment, its account, where that is not the charge's.
    charge_accounts: Mapping[str, str] = field(default_factory=dict)
    raising: Collection[str] = ()  # adjustments that make a charge larger
    named: Collection[str] = ()  # charges that money can name, though under no contract
    only_by_name: Collection[str] = ()  # charges that free credit may leave unpaid
    is_tender: Callable[[Stored], bool] = lambda _credit: False  # good for its own charge alone


@dataclass(frozen=True)
class OtherHoldings(Declaration):
    """Gains and losses that count in `Holdings`, but are in a table other than the journal."""

    file = "checks"

    kind: str
    account: str
    code: sa.ColumnElement[str]
    day: sa.ColumnElement[date]
    event_id: sa.ColumnElement[int]
    quantity: sa.ColumnElement[Decimal]


def require_coverage() -> None:
    covered = {each.table for each in declared(EntryFor)}
    covered.update(*(each.covers for each in declared(Check) if each.of_events or each.of_book))
    for table in (table for each in declared(Tables) for table in each.posted):
        if table not in covered:
            raise DeclarationError(f"{table} is posted, but its module declares no check of it.")
