"""Which rows of a bank's table are lines, and what the titles and totals among them say."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from duesbook_ledger.core.values import money
from duesbook_workbooks.bank import looks, vocabulary
from duesbook_workbooks.bank.columns import SUMS, WORDING
from duesbook_workbooks.bank.entries import StatementError
from duesbook_workbooks.bank.questions import Choice, UnprovedError
from duesbook_workbooks.bank.table import Table
from duesbook_workbooks.bank.vocabulary import Field, word_key

_LABELLED = re.compile(r"([^:\N{FULLWIDTH COLON}]*)[:\N{FULLWIDTH COLON}](.*)")
_ACCOUNT = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]){11,30}\b|[\d*Xx][\d*Xx .-]{2,}\d")


@dataclass(slots=True, eq=False)
class Section:
    """The lines under one set of titles."""

    account: str | None = None
    currency: str | None = None
    numbers: list[int] = field(default_factory=list)
    # Each with how many of the lines are above it.
    balances: dict[str, list[tuple[int, Decimal]]] = field(
        default_factory=lambda: defaultdict(list)
    )

    def stated(self, label: str) -> Decimal | None:
        """The opening or closing balance. One between two lines is only a page's or a day's."""
        outer = {each for above, each in self.balances[label] if above in (0, len(self.numbers))}
        return outer.pop() if len(outer) == 1 else None


@dataclass(slots=True)
class Row:
    """A line, as more and more becomes known of it."""

    number: int
    section: Section
    continued: list[int] = field(default_factory=list)  # the rows that have more of its words
    status: str | None = None
    day: date = date.min
    currency: str = ""
    account: tuple[str, str] = ("", "")  # and the part of it
    column: Field = Field.AMOUNT  # that has its figure
    figure: Decimal = money.ZERO  # as written
    mark: str = ""
    balance: Decimal | None = None
    way: str | None = None
    amount: Decimal = money.ZERO
    fee: Decimal = money.ZERO


class SortedRows:
    def __init__(self, table: Table) -> None:
        self._table, self._section = table, Section()
        self.rows: list[Row] = []
        self.remarks: list[int] = []
        self.unbooked = 0  # rows that say so, and have no amount
        self.titles: list[str] = []
        columns = table.columns
        above = [table.cells(n) for n in range(1, columns.first_row + (not columns.header))]
        if sum(map(looks.is_line, above)) > 1:
            raise StatementError("it has lines above its headers; save each table by itself")
        for texts in above:
            self.titles += texts
            self._read_labels(texts)
        header = [looks.text_of(cell) for cell in columns.header]
        for number in range(columns.first_row + 1, len(table.tab.rows) + 1):
            texts = table.cells(number)
            if any(texts) and texts != header:
                self._sort(number, texts)
        self._refuse_merges()

    def _sort(self, number: int, texts: list[str]) -> None:
        table, columns = self._table, self._table.columns
        has_sum = table.has_figure(number, *SUMS)
        days = table.texts(number, Field.DATE)
        dated = any(looks.starts_with_day(day) or looks.is_figure(day) for day in days)
        named = [*table.texts(number, *WORDING, Field.TYPE)] if dated else texts
        labels = {_label(text) for text in named if text}
        states = (*days, *table.texts(number, Field.STATUS))
        if labels & {"opening", "closing"} and (len(labels) == 1 or not (dated and has_sum)):
            self._read_balance(number, texts, "opening" if "opening" in labels else "closing")
        elif not (dated and has_sum) and ("total" in labels or self._is_footer(number, named)):
            self.remarks.append(number)
        elif has_sum:
            self._check_width(number, texts)
            self.rows.append(Row(number, self._section))
            self._section.numbers.append(number)
        elif Choice.NOT_BOOKED in map(vocabulary.words("statuses").get, map(word_key, states)):
            self.unbooked += 1
        elif figures := [
            at for at in columns.unknown() if dated and looks.is_figure(table.cell(number, at))
        ]:
            raise UnprovedError([columns.ask(at, f"Row {number} has no amount.") for at in figures])
        elif dated and self._repeats_balance(number):
            self.remarks.append(number)
        elif not days and self._continues(number) and not labels & {"account"}:
            self.rows[-1].continued.append(number)
        elif dated or any(map(looks.starts_with_day, texts[:1])) or looks.is_line(texts):
            raise StatementError(f"row {number} has no amount; download it again")
        else:
            self._read_labels(texts)
            self.remarks.append(number)

    def _is_footer(self, number: int, texts: list[str]) -> bool:
        """It is set apart from the lines, and starts with a word such as Total."""
        apart = bool(self.rows) and self.rows[-1].number < number - 1
        undated = apart and not any(map(looks.is_day, self._table.cells(number)))
        return undated and any(_label(text.split()[0]) == "total" for text in texts if text)

    def _repeats_balance(self, number: int) -> bool:
        """Then the row moved no money."""
        table = self._table
        balance = table.text(number, Field.BALANCE)
        beside = (n for n in (number - 1, number + 1) if 0 < n <= len(table.tab.rows))
        return bool(balance) and any(table.text(n, Field.BALANCE) == balance for n in beside)

    def _continues(self, number: int) -> bool:
        if not self.rows or not self._table.texts(number, *WORDING):
            return False
        return number - 1 == (self.rows[-1].continued or [self.rows[-1].number])[-1]

    def _check_width(self, number: int, texts: list[str]) -> None:
        header = self._table.columns.header
        if header and any(texts[len(header) :]):
            raise StatementError(
                f"row {number} has more cells than the headers, so they may be in the wrong "
                "columns; put quotes round any value with a comma in it"
            )

    def _read_balance(self, number: int, texts: list[str], label: str) -> None:
        """One under Money In or Money Out, or beside a direction, is not sure of its sign."""
        table = self._table
        self.remarks.append(number)
        unsigned = table.columns.of(Field.DIRECTION, Field.MONEY_OUT)
        found = table.texts(number, Field.BALANCE)
        self._note_balance(label, found or ([] if unsigned else texts))

    def _note_balance(self, label: str, texts: list[str]) -> None:
        figures = [text for text in texts if looks.is_figure(text)]
        if len(figures) == 1 and (amount := self._table.loose_figure(figures[0])) is not None:
            self._section.balances[label].append((len(self._section.numbers), amount))

    def _read_labels(self, texts: list[str]) -> None:
        cells = [text for text in texts if text]
        if cells and (pair := _LABELLED.fullmatch(cells[0])):
            cells = [pair[1], *filter(None, [pair[2].strip()]), *cells[1:]]
        if len(cells) < 2:
            return
        label, value = _label(cells[0]), cells[1]
        if label == "account" and (found := _ACCOUNT.search(value)):
            account = found[0]
            if self._section.numbers and account != self._section.account:
                self._section = Section()
            if not looks.is_iban(self._section.account or ""):
                self._section.account = account
        elif label == "currency" and money.is_currency(value):
            if self._section.numbers and value != self._section.currency:
                self._section = Section(self._section.account)
            self._section.currency = value
        elif label in ("opening", "closing"):
            self._note_balance(label, cells[1:])

    def _refuse_merges(self) -> None:
        body, places = {row.number for row in self.rows}, set(self._table.columns.of(*Field))
        for top, left, bottom, _ in self._table.tab.merged:
            if top < bottom and left in places and {top + 1, top + 2} <= body:
                raise StatementError(f"row {top + 1} is merged with the next; unmerge its cells")


def _label(text: str) -> str | None:
    labels = vocabulary.words("labels")
    pair = _LABELLED.fullmatch(text)
    return labels.get(word_key(text)) or (labels.get(word_key(pair[1])) if pair else None)
