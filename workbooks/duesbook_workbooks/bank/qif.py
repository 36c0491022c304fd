"""Quicken's QIF: a field to a line, known by its first letter, and `^` after each entry.

It names no currency and fixes no way of writing dates or amounts, so those are read as a CSV file's
columns are. An entry counts at its total: its splits are somebody's categories, not the bank's.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.settings import Settings
from duesbook_ledger.core.values.statements import StatementLine
from duesbook_workbooks.bank import entries
from duesbook_workbooks.bank.entries import ReadStatement, StatementError, stated_balance
from duesbook_workbooks.cells import quoted
from duesbook_workbooks.reading.amounts import AmountColumn
from duesbook_workbooks.reading.dates import DateColumn
from duesbook_workbooks.reading.values import CellError, Value
from duesbook_workbooks.signs import currency_named

_T = TypeVar("_T")
_ACCOUNT, _CARD, _INVESTMENTS = "account", "ccard", "invst"
_MONEY = ("bank", "cash", _CARD, "otha", "othl", "oths")
_LISTS = ("cat", "class", "tag", "memorized", "security", "prices", "budget", "template")
_HEADER = re.compile(r"!(?:type:)?(.*)")
_SWITCHES = ("!option:", "!clear:")
_AFTER_2000 = re.compile(r"' ?([0-9]{1,2})$")  # Quicken writes 5 January 2026 as `1/ 5'26`
_BALANCE = re.compile(r"(opening|closing) balance", re.IGNORECASE)


@dataclass(slots=True)
class _Entry:
    number: int  # of its first line in the file
    fields: dict[str, str] = field(default_factory=dict)

    @property
    def day(self) -> str:
        written = _AFTER_2000.sub(lambda year: f"/20{year[1]:0>2}", self.fields.get("D", ""))
        return written.replace("'", "/")

    @property
    def total(self) -> str:
        return self.fields.get("T") or self.fields.get("U", "")


def read(text: str, settings: Settings) -> list[ReadStatement]:
    accounts: dict[tuple[str, str], list[_Entry]] = {}
    name, investments = "", 0
    for kind, entry in _entries(text):
        if kind == _ACCOUNT:
            name = entry.fields.get("N", "")
        elif kind == _INVESTMENTS:
            investments += 1
        elif kind in _MONEY:
            accounts.setdefault((name, kind), []).append(entry)
    if not accounts:
        raise StatementError("it has no entries of a bank or card account; download it again")

    reader = _Reader([entry for each in accounts.values() for entry in each], settings)
    # A name such as `Checking` would only set these lines apart from the same ones in another file.
    found = [
        reader.statement(name, kind, each, named=len(accounts) > 1 or any(map(str.isdigit, name)))
        for (name, kind), each in accounts.items()
    ]
    notes = reader.notes
    if investments:
        notes.append(f"Entries left out because they are of investments: {investments:,}.")
    return [*found, ReadStatement("qif", None, [], notes=notes)] if notes else found


def _entries(text: str) -> Iterator[tuple[str, _Entry]]:
    """Each with the kind of its section."""
    if text.count("^") > limits.MAX_TAB_ROWS:
        raise StatementError(
            f"it has over {limits.MAX_TAB_ROWS:,} entries; download a shorter period"
        )
    kind, entry = "", None
    for number, written in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = written.strip(" \t\x1a")
        if line.startswith(("^", "!")):
            if entry:
                yield kind, entry
            entry = None
            if line.startswith("!") and not line.lower().startswith(_SWITCHES):
                kind = _kind(line, number)
        elif line:
            entry = entry or _Entry(number)
            if kind in _MONEY and line[0] in "DT" and line[0] in entry.fields:
                raise StatementError(
                    f"the entry at line {entry.number} runs into the next; download it again"
                )
            entry.fields[line[0]] = line[1:].strip()
    if entry and not text.endswith(("\r", "\n")):  # some banks leave out only the last `^`
        raise StatementError("it is cut short; download it again")
    if entry:
        yield kind, entry


def _kind(header: str, number: int) -> str:
    kind = _HEADER.sub(r"\1", "".join(header.lower().split()))
    if kind not in (_ACCOUNT, _INVESTMENTS, *_MONEY, *_LISTS):
        raise StatementError(
            f"line {number} starts {quoted(header)}, which is no bank or card account; "
            "download it as CSV or OFX"
        )
    return kind


class _Reader:
    def __init__(self, found: Sequence[_Entry], settings: Settings) -> None:
        self._currency = settings.currency
        self._dates = DateColumn([each.day for each in found], "Date", settings, False)
        self._amounts = AmountColumn([each.total for each in found], settings)
        self.notes = [f"Date {self._dates.note}."] if self._dates.note else []

    def statement(
        self, name: str, kind: str, found: Sequence[_Entry], *, named: bool
    ) -> ReadStatement:
        lines, balances = [], {}
        for entry in found:
            line = self._line(entry)
            said = _BALANCE.fullmatch(entry.fields.get("P", ""))
            # In any language, Quicken opens an account with a transfer from itself.
            if said or entry.fields.get("L") == f"[{name}]":
                end = said[1].lower() if said else "opening"
                balances[end] = stated_balance(line.day, line.amount, line.currency)
                self.notes.append(f"Left out the entry at line {entry.number}, the {end} balance.")
            else:
                lines.append(line)
        credits = sum(line.amount > 0 for line in lines)
        if kind == _CARD and credits > max(1, len(lines) - credits):
            raise StatementError(
                "most of this card's entries are above zero, so its spending may be written as "
                "money in; download it as CSV or OFX"
            )
        if lines and lines[0].day > lines[-1].day:
            lines.reverse()
        opening, closing = balances.get("opening"), balances.get("closing")
        disagreement = None
        if opening and closing:
            disagreement = entries.discrepancy(
                opening.amount, closing.amount, closing.currency, lines, closing.day
            )
        account = name if named and name else None
        return ReadStatement("qif", account, lines, disagreement, opening, closing)

    def _line(self, entry: _Entry) -> StatementLine:
        day = _read(entry, "date", self._dates.read, entry.day)
        amount, sign = _read(entry, "amount", self._amounts.read, entry.total)
        currency = currency_named(sign, self._currency) if sign else self._currency
        if currency is None:
            raise StatementError(
                f"the entry at line {entry.number} is marked {sign}, which doesn't say its "
                "currency; download it as CSV or OFX"
            )
        # The payee is often the bank's whole description, so it is not taken for the payer.
        words = entries.joined(*map(entry.fields.get, "PMN"))
        return entries.checked_line(StatementLine(day, amount, currency, words))


def _read(entry: _Entry, what: str, read: Callable[[Value], _T], text: str) -> _T:
    if not text:
        raise StatementError(f"the entry at line {entry.number} has no {what}; download it again")
    try:
        return read(text)
    except CellError as error:
        why = error.fault.error(column=f"the {what}", value=quoted(text), **error.fields).message
        raise StatementError(
            f"in the entry at line {entry.number}, {why.removesuffix('.')}"
        ) from None
