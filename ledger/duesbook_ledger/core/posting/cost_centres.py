"""Cost centres: one module's records, by which another's spending and income are labelled."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import sqlalchemy as sa

from duesbook_ledger.core.journal.batch import Batch
from duesbook_ledger.core.module import Declaration, declared
from duesbook_ledger.core.values.refusals import Refusal
from duesbook_ledger.core.values.text import first_few, key

_MOST_NAMED = 10


@dataclass(frozen=True)
class CostCentres(Declaration):
    file = "rules"

    noun: str
    sheet: str  # on which a new one is typed
    names: Callable[[sa.Connection, Batch | None], Iterable[str]]  # with any that the batch adds


def cost_centres(connection: sa.Connection, batch: Batch | None = None) -> list[str]:
    found = (name for each in declared(CostCentres) for name in each.names(connection, batch))
    return list({key(name): name for name in sorted(found)}.values())


def find_cost_centre(typed: str | None, connection: sa.Connection, batch: Batch) -> str | None:
    """As the book spells it."""
    if typed is None:
        return None
    known = cost_centres(connection, batch)
    if name := next((each for each in known if key(each) == key(typed)), None):
        return name
    [kind] = declared(CostCentres)
    raise Refusal.UNKNOWN_COST_CENTRE.error(
        noun=kind.noun,
        typed=typed,
        known=first_few(known, _MOST_NAMED) if known else "none",
        sheet=kind.sheet,
    )
