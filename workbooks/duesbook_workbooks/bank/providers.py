"""What a provider's table says besides: what each row is, and which payout carried it.

A table that lists what was paid out, and not the payouts themselves, is given a line for each.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from enum import StrEnum

from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.core.values.statements import StatementLine
from duesbook_workbooks.bank import entries
from duesbook_workbooks.bank.days import day_reader
from duesbook_workbooks.bank.sorting import Row
from duesbook_workbooks.bank.table import Table
from duesbook_workbooks.bank.vocabulary import OWN_ACCOUNTS, Field, word_key
from duesbook_workbooks.reading.values import has_lost_digits


class Kind(StrEnum):
    PAYMENT = "Payment"
    TAKEN_BACK = (
        "Taken Back"  # a refund, a chargeback or a failure; or with a plus, the undoing of one
    )
    FEE = "Fee"
    PAYOUT = "Payout"


def kind_of(table: Table, row: Row) -> Kind | None:
    """None for anything else, such as a hold or a purchase, and for any row of a bank's."""
    words = map(word_key, table.texts(row.number, Field.TYPE))
    named = next(filter(None, map(table.layout.kinds.get, words)), None)
    if table.layout.provider and not row.figure:
        return Kind.FEE
    if named == Kind.PAYMENT and row.amount < 0:
        return Kind.TAKEN_BACK if table.layout.only_collects else None
    if named == Kind.PAYOUT and row.amount > 0:
        return None
    return Kind(named) if named else None


def is_cash(table: Table, row: Row) -> bool:
    """A till records it, but the provider never has it."""
    return table.word(row.number, table.columns.place(table.layout.paid_by)) == "cash"


class Payouts:
    def __init__(self, table: Table, rows: Sequence[Row]) -> None:
        self._table = table
        # A row that only repeats a sale may be what says when it was paid out.
        repeats = (row.number for row in rows if row.status == OWN_ACCOUNTS)
        self._repeats = {table.text(number, Field.ID): number for number in repeats}
        self._repeats.pop("", None)
        self._arrivals = table.columns.each_of(table.layout.arrival)
        self._read_day = day_reader(table, rows, self._arrivals)

    def complete(self, rows: Sequence[Row], lines: Sequence[StatementLine]) -> list[StatementLine]:
        """`lines` are those of `rows`, of one account and currency."""
        found = [self._described(*each) for each in zip(rows, lines, strict=True)]
        if not self._table.layout.sums_payouts or any(each.is_payout for each in found):
            return found
        carried: defaultdict[str, list[tuple[Row, StatementLine]]] = defaultdict(list)
        for row, line in zip(rows, found, strict=True):
            if line.payout_id:
                carried[line.payout_id].append((row, line))
        sums = [self._sum_of(payout_id, own) for payout_id, own in carried.items()]
        return sorted([*found, *sums], key=lambda each: each.day)

    def _described(self, row: Row, line: StatementLine) -> StatementLine:
        table, layout = self._table, self._table.layout
        kind, numbers = kind_of(table, row), self._texts(row.number, layout.numbers)
        payout_id = next(iter(self._texts(self._telling(row), layout.payout)), None)
        if kind is Kind.PAYOUT:
            own = next(iter(numbers), None) or payout_id or line.bank_id
            day = self._arrival(row) or line.day
            return replace(line, day=day, bank_id=own, payout_id=own, is_payout=True)
        if kind is Kind.TAKEN_BACK:
            numbers = [*self._texts(row.number, layout.undoes), *numbers]
        if numbers and not table.columns.of(Field.ID):
            # A payment is listed again when it fails, and again when it is collected afresh.
            way = "+" if line.amount > 0 else "-"
            line = replace(line, bank_id=f"{payout_id or ''}{way}{' '.join(numbers)}")
        return replace(
            line,
            returned=line.returned or kind is Kind.TAKEN_BACK,
            is_fee=kind is Kind.FEE,
            numbers=tuple(dict.fromkeys(numbers)),
            payout_id=payout_id,
        )

    def _sum_of(self, payout_id: str, own: Sequence[tuple[Row, StatementLine]]) -> StatementLine:
        lines = [line for _, line in own]
        payout = StatementLine(
            max(self._arrival(row) or line.day for row, line in own),
            -sum((each.amount - each.fee for each in lines), ZERO),
            lines[0].currency,
            f"Payout {payout_id}",
            is_payout=True,
            payout_id=payout_id,
        )
        return entries.checked_line(payout)

    def _telling(self, row: Row) -> int:
        """The number of the row that tells of its payout."""
        if row.amount < 0:
            return row.number
        return self._repeats.get(self._table.text(row.number, Field.ID), row.number)

    def _arrival(self, row: Row) -> date | None:
        values = (self._table.value(self._telling(row), at) for at in self._arrivals)
        value = next((each for each in values if each != ""), None)
        if value is None:
            return None
        return self._table.read(self._telling(row), Field.DATE, self._read_day, value)

    def _texts(self, number: int, headers: str | None) -> list[str]:
        table = self._table
        whole = (
            at
            for at in table.columns.each_of(headers)
            if not has_lost_digits(table.value(number, at))
        )
        return [text for at in whole if (text := table.cell(number, at))]
