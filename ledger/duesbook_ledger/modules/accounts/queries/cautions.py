"""What a reader must be told before trusting the figures. No sentence names a member."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

import sqlalchemy as sa

from duesbook_ledger.core.journal.accounts import OPENING_BALANCES
from duesbook_ledger.core.reporting.contributions import BankProof
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.storage.schema import entries
from duesbook_ledger.core.values.money import spoken
from duesbook_ledger.core.values.text import counted, first_few, spoken_date

_LONG_UNPROVED = timedelta(days=31)


def bank_cautions(view: View, proofs: Sequence[BankProof]) -> Iterator[str]:
    names = view.chart()
    opened = names.main.opening_day
    if not (opened <= view.as_of if opened else proofs):
        yield (
            "The book has no bank balance: no opening balance has been given for this period, so "
            "its bank figure is only the sum of what has been entered."
        )
    elif not proofs:
        yield "No bank statement has been imported, so nothing proves the bank balance."
    if out := [e for e in proofs if e.difference]:
        each = [f"{e.account} (by {spoken(abs(e.difference), e.currency)})" for e in out]
        yield f"The book does not reconcile with the statement of {first_few(each, 3)}."
    if undecided := sum(each.undecided_lines for each in proofs):
        verb = "is" if undecided == 1 else "are"
        yield f"{counted(undecided, 'bank line')} {verb} undecided, so the categories may change."
    if stale := [e for e in proofs if view.as_of - e.statement_day > _LONG_UNPROVED]:
        each = [f"{spoken_date(e.statement_day)} for {e.account}" for e in stale]
        yield f"Bank statements reach only to {first_few(each, 3)}."


def moved_in_on(view: View) -> date | None:
    """The day on which this book took over from earlier records, if it did."""
    sides = entries.c["FromAccount", "ToAccount"]
    query = sa.select(sa.func.min(entries.c.EntryDate))
    query = query.where(sa.or_(*(each == OPENING_BALANCES for each in sides)))
    return view.chart().main.opening_day or view.connection.scalar(query)
