"""Journals. The rows of one number are one event, and the number is how the book knows it again.

A number is used once in a year. The same rows under another number, or moved to another year, are
held.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from duesbook_ledger.core.journal.book_chart import CATEGORIES, FUNDS, MONEY, require_currency_of
from duesbook_ledger.core.posting.context import PostingContext, Scope
from duesbook_ledger.core.posting.entry_names import EntryRefusal
from duesbook_ledger.core.values.amounts import check_amount
from duesbook_ledger.core.values.chart_records import AccountType, AccountVersion
from duesbook_ledger.core.values.money import ZERO, spoken
from duesbook_ledger.core.values.refusals import RowError
from duesbook_ledger.core.values.results import Outcome, Status
from duesbook_ledger.core.values.rows import UnreadableRow
from duesbook_ledger.core.values.text import key, spoken_date
from duesbook_ledger.modules.accounts import reversing
from duesbook_ledger.modules.accounts.events import AccountsEvent
from duesbook_ledger.modules.accounts.refusals import AccountsHold, AccountsRefusal
from duesbook_ledger.modules.accounts.rows import JournalRow
from duesbook_ledger.modules.accounts.scope import Books, Entry, Side

_ANY_ACCOUNT = (*MONEY, *CATEGORIES, AccountType.EQUITY)


class _Line(NamedTuple):
    account: AccountVersion
    fund: str | None
    debit: Decimal  # a credit is below zero

    @property
    def side(self) -> Side:
        return Side(self.account.stored_as, self.fund)


class Journals(Scope):
    def __init__(self, context: PostingContext) -> None:
        super().__init__(context)
        self._rows: defaultdict[object, list[JournalRow]] = defaultdict(list)
        self._unreadable: dict[object, int] = {}  # the first such row, by journal number
        self._verdicts: dict[int, Outcome | RowError] = {}  # by each row's identity
        for row in context.rows:
            if isinstance(row, JournalRow):
                self._rows[self._journal_of(row)].append(row)
            elif isinstance(row, UnreadableRow) and row.kind is JournalRow:
                number = key(str(row.cells.get("journal_no", "")))
                self._unreadable.setdefault((row.tab, number), row.number)

    def post(self, row: JournalRow) -> Outcome:
        if id(row) not in self._verdicts:
            rows = self._rows[self._journal_of(row)]
            self._verdicts |= zip(map(id, rows), self._verdicts_on(rows), strict=True)
        if isinstance(verdict := self._verdicts[id(row)], RowError):
            raise verdict
        return verdict

    def _journal_of(self, row: JournalRow) -> object:
        return row.tab, key(row.journal_no), self.context.batch.years.containing(row.day)

    def _verdicts_on(self, rows: Sequence[JournalRow]) -> list[Outcome | RowError]:
        first, lines, faults = rows[0], [], {}
        for row in rows:
            try:
                lines.append(self._line(row))
            except RowError as error:
                faults[row.number] = error
        at_fault = self._unreadable.get((first.tab, key(first.journal_no))) or min(
            faults, default=0
        )
        if at_fault:
            falls = AccountsRefusal.JOURNAL_FALLS.error(number=first.journal_no, row=at_fault)
            return [faults.get(row.number, falls) for row in rows]
        try:
            return [self._post(rows, lines)] * len(rows)
        except RowError as error:
            return [error] * len(rows)

    def _line(self, row: JournalRow) -> _Line:
        books, batch = self.context.scope(Books), self.context.batch
        if bool(row.debit) == bool(row.credit):
            raise AccountsRefusal.DEBIT_OR_CREDIT.error()
        # A journal that is posted already is still known, though an account has been retired since.
        retired = [each for each in batch.chart.named(row.account, _ANY_ACCOUNT) if each.retired]
        account = (
            retired[0] if retired else books.account_named(row.account, "Account", _ANY_ACCOUNT)
        )
        row.currency = row.currency or account.currency
        currency = row.currency or batch.settings.currency
        check_amount("Debit" if row.debit else "Credit", row.debit or row.credit or ZERO, currency)
        funds = batch.chart.named(row.fund, FUNDS) if row.fund else []
        fund = funds[0].stored_as if funds else batch.chart.fund(row.fund)
        return _Line(account, fund, (row.debit or ZERO) - (row.credit or ZERO))

    def _post(self, rows: Sequence[JournalRow], lines: Sequence[_Line]) -> Outcome:
        books, batch, first = self.context.scope(Books), self.context.batch, rows[0]
        number, own = first.journal_no, batch.settings.currency
        for column, cells in (
            ("Date", {e.day for e in rows}),
            ("Currency", {e.currency for e in rows} - {None}),
        ):
            if len(cells) > 1:
                raise AccountsRefusal.JOURNAL_DIFFERS.error(number=number, column=column)
        currency = next((row.currency for row in rows if row.currency), own)
        same_number = self._with_number(first, books)
        this_year = [
            e
            for e in same_number
            if batch.years.containing(e.event.day) == batch.years.containing(first.day)
        ]
        for each in reversed(this_year):
            if each.event.day == first.day and _says(each, lines):
                since = " It has since been reversed." * bool(books.reversal_of(each))
                return Outcome(
                    Status.ALREADY_POSTED, f"Entry {each.label}: journal {number}.{since}"
                )
        debits = sum((each.debit for each in lines if each.debit > 0), ZERO)
        if difference := sum((each.debit for each in lines), ZERO):
            figures = {
                "debits": debits,
                "credits": debits - difference,
                "difference": abs(difference),
            }
            shown = {name: spoken(amount, currency) for name, amount in figures.items()}
            raise AccountsRefusal.JOURNAL_UNBALANCED.error(number=number, **shown)

        if typed := next((row.same_as for row in rows if row.same_as), None):
            other = reversing.named(typed, first, books, is_sure=True)
            if other.amount != debits:
                raise _differs(other, EntryRefusal.ENTRY_DIFFERS)
            return Outcome(Status.ALREADY_POSTED, f"The same as {other.label}.")
        batch.authorise(first)
        for row, line in zip(rows, lines, strict=True):
            books.account_named(row.account, "Account", _ANY_ACCOUNT)
            batch.chart.fund(row.fund)
            if line.account.type in (*MONEY, AccountType.ASSET, AccountType.LIABILITY):
                require_currency_of(line.account, currency, own)
        batch.require_not_future(first.day)
        batch.require_open(first.day)
        typed = next((row.replaces for row in rows if row.replaces), None)
        replaced = reversing.named(typed, first, books, is_sure=False) if typed else None
        for each in this_year:
            if each != replaced and not books.reversal_of(each):
                raise _differs(each, AccountsRefusal.JOURNAL_NO_USED)
        if not (replaced or any(row.confirm for row in rows)):
            self._hold_if_posted(first, lines, same_number, books)

        said = ""
        if replaced:
            day = max(replaced.event.day, batch.first_open_day)
            reversing.reverse(replaced, day, first, f"Replaced by journal {number}", books)
            said = f" It replaces {replaced.label}, which is reversed."
        described = next((row.description for row in rows if row.description), None)
        batch.begin_event(
            AccountsEvent.JOURNAL, first.day, first, ", ".join(filter(None, (number, described)))
        )
        for line in lines:
            batch.use(line.account)
        for amount, source, to in _paired(lines):
            books.write(first.day, amount, currency, source, to, reference=number)
        whole = spoken(debits, currency)
        return Outcome(
            Status.POSTED, f"Entry E{batch.event_id}: journal {number}, for {whole}.{said}"
        )

    def _with_number(self, row: JournalRow, books: Books) -> list[Entry]:
        found = books.entries_quoting(row.journal_no)
        return [each for each in found if each.event.kind == AccountsEvent.JOURNAL]

    def _hold_if_posted(
        self, row: JournalRow, lines: Sequence[_Line], same_number: list[Entry], books: Books
    ) -> None:
        zone, years = books.batch.settings.zone, books.batch.years
        moved = [
            each
            for each in same_number
            if row.day <= each.event.recorded_at.astimezone(zone).date()
            and (row.tab, key(row.journal_no), years.containing(each.event.day)) not in self._rows
        ]
        for each in (*books.entries_on(row.day), *moved):
            is_journal = each.event.kind == AccountsEvent.JOURNAL
            if is_journal and _says(each, lines) and not books.reversal_of(each):
                raise _differs(each, AccountsHold.JOURNAL_AGAIN)


def _differs(entry: Entry, reason: EntryRefusal | AccountsRefusal | AccountsHold) -> RowError:
    first = entry.vouchers[0]
    amount, day = spoken(entry.amount, first.currency), spoken_date(first.day)
    return reason.error(entry=entry.label, number=first.reference, amount=amount, day=day)


def _says(entry: Entry, lines: Sequence[_Line]) -> bool:
    """Whether it has the same debits and credits, in whatever order."""
    sums: defaultdict[tuple[Side, bool], Decimal] = defaultdict(Decimal)
    for each in entry.vouchers:
        sums[Side(each.to_account, each.to_fund), True] += each.amount
        sums[Side(each.from_account, each.from_fund), False] += each.amount
    for line in lines:
        sums[line.side, line.debit > 0] -= abs(line.debit)
    return not any(sums.values())


def _paired(lines: Sequence[_Line]) -> Iterator[tuple[Decimal, Side, Side]]:
    """An entry has two sides, so each debit is met by the credits in the order of their rows."""
    credits = deque((-each.debit, each.side) for each in lines if each.debit < 0)
    for line in (each for each in lines if each.debit > 0):
        left = line.debit
        while left:
            available, side = credits.popleft()
            amount = min(left, available)
            left -= amount
            credits.extendleft([(available - amount, side)] * (available > amount))
            yield amount, side, line.side
