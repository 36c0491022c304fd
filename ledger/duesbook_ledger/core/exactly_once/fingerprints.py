"""A row's fingerprint: what it says, whichever file, order or spelling it came in.

Version 1 is a JSON object from column titles to text, with blanks left out. Two fingerprints are
the same if their values are the same under `text.key`. Stored fingerprints must keep matching the
rows that they came from, so a new column is simply left out while blank, and any other change
needs a new version.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache
from typing import TypeVar

import msgspec

from duesbook_ledger.core.module import Declaration, declared
from duesbook_ledger.core.receivables.methods import Methods
from duesbook_ledger.core.receivables.targets import Kind, read_name
from duesbook_ledger.core.values.money import plain
from duesbook_ledger.core.values.names import words
from duesbook_ledger.core.values.records import Member
from duesbook_ledger.core.values.rows import NAMING_COLUMNS, DonationRow, PaymentRow, Row
from duesbook_ledger.core.values.text import figure, key

FINGERPRINT_VERSION = 1
BANK_LINE = "Bank Line"

NOBODY = Member(0, "", "", "", None, None, None, None, None)

Fingerprint = dict[str, str]
R = TypeVar("R", bound=Row)


@dataclass(frozen=True)
class KeyColumns(Declaration):
    """What some of the columns in a module's fingerprints mean."""

    file = "rules"

    serials: tuple[str, ...] = ()  # the number of the record that a row is about
    parts: tuple[str, ...] = ()  # which part of that record a step is about
    goods: tuple[str, ...] = ()  # what a Quantity is of. It stands in for a missing member
    parties: tuple[str, ...] = ()  # whom a row with no member is about
    distinctive: tuple[str, ...] = ()  # any others whose differing shows two rows to be two


_OWN_DISTINCTIVE = ("Currency", "Action", "Charge", "Year", "To Year", "To Member", *NAMING_COLUMNS)

_LATER_COLUMNS = ("Paid Into", "Paid From", "Fund", "Unit Cost", "Batch")

_encode = msgspec.json.Encoder().encode
decode = msgspec.json.Decoder(Fingerprint).decode


def encode(values: Fingerprint) -> str:
    return _encode(values).decode()


@dataclass(slots=True, eq=False)
class Candidate:
    """A row that would become an event, with what is needed to know it again."""

    index: int  # its place in the post
    row: Row
    member: Member  # or `NOBODY`
    day: date
    amount: Decimal | None
    row_id: str | None
    describe: Callable[[Row, str], Fingerprint]

    @property
    def fingerprint(self) -> str:
        """Worked out each time, since a long post would otherwise hold one for every row."""
        return encode(self.describe(self.row, self.member.member_no))

    @property
    def party(self) -> int | str:
        """Whom it is about or, failing that, what."""
        return self.member.id or party_of(self.describe(self.row, ""))


def describer(
    cells: Callable[[R, str], Mapping[str, object]], currency: str
) -> Callable[[R, str], Fingerprint]:
    """From a row and its Member No to its fingerprint."""

    def describe(row: R, member_no: str) -> Fingerprint:
        values = {"Member No": member_no} if member_no else {}
        for column, cell in cells(row, currency).items():
            if type(cell) is Decimal:
                values[column] = figure(cell)
            elif cell:
                values[column] = str(cell)
        return values

    return describe


def payment_cells(row: PaymentRow, currency: str) -> Mapping[str, object]:
    currency = row.currency or currency
    cells: dict[str, object] = {
        "Date": row.day.isoformat(),
        "Amount": plain(row.amount, currency),
        "Currency": currency,
        "Method": Methods.name_for(row.method),
        "Reference": row.reference,
        "For Year": row.for_year,
    }
    if row.names_a_record:
        cells |= row.naming_cells()
    if row.bank_line:
        cells[BANK_LINE] = row.bank_line
    if type(row) is DonationRow:
        cells |= {"Donation": "yes", "Fund": row.fund}
    if row.paid_into and not row.bank_line:
        cells["Paid Into"] = row.paid_into
    return cells


def of_payment(row: PaymentRow, member_no: str, currency: str) -> Fingerprint:
    return describer(payment_cells, currency)(row, member_no)


@cache
def _columns() -> KeyColumns:
    found = declared(KeyColumns)
    serials = tuple(column for each in found for column in each.serials)
    parts = tuple(column for each in found for column in each.parts)
    goods = tuple(column for each in found for column in each.goods)
    others = (column for each in found for column in each.distinctive)
    parties = tuple(column for each in found for column in each.parties)
    return KeyColumns(
        serials, parts, goods, parties, (*_OWN_DISTINCTIVE, *serials, *parts, *goods, *others)
    )


def _first(values: Fingerprint, columns: tuple[str, ...]) -> str:
    for column in columns:
        if column in values:
            return values[column]
    return ""


def serial_of(values: Fingerprint) -> str:
    """The number of the module's record that a row is about, if any."""
    return _first(values, _columns().serials)


def goods_of(values: Fingerprint) -> str:
    return _first(values, _columns().goods)


def payee_of(values: Fingerprint) -> str:
    return _first(values, _columns().parties)


def party_of(values: Fingerprint) -> str:
    """What stands in for the member, on a row that has none."""
    return key(goods_of(values) or payee_of(values))


def subjects(values: Fingerprint) -> list[tuple[str, ...]]:
    """What a row is about, besides its member. One about something else is no edit of it."""
    if not (number := key(serial_of(values))):
        return [()]
    if "Action" not in values and (goods := key(goods_of(values))):  # the number may be the edit
        return [(number,), (goods, values["Quantity"])]
    return [(number, key(values.get("Action", "")), key(_first(values, _columns().parts)))]


def content(fingerprint: str) -> str:
    """The same for two fingerprints that differ only in their spelling."""
    return "\n".join(sorted(f"{c}={key(value)}" for c, value in decode(fingerprint).items()))


def as_first_read(fingerprint: str) -> str:
    """Without the columns that the first format passed over."""
    return encode({c: cell for c, cell in decode(fingerprint).items() if c not in _LATER_COLUMNS})


def told_apart(one: Fingerprint, other: Fingerprint) -> bool:
    """Whether both rows say which one they are, and say different things."""
    # Two typists may spell a payee differently, or choose different categories, but hardly both.
    payees = [set(words(payee_of(each))) for each in (one, other)]
    categories = {key(each.get("Category", "")) for each in (one, other)}
    if all(payees) and payees[0].isdisjoint(payees[1]) and len(categories) > 1:
        return True
    pairs = [(one.get(column), other.get(column)) for column in _columns().distinctive]
    pairs.append((one.get("Cost Centre"), other.get("Cost Centre")))
    if goods_of(one):  # a delivery note's number
        pairs.append((one.get("Reference"), other.get("Reference")))
    pairs.append((_target(one), _target(other)))
    return any(mine and theirs and key(mine) != key(theirs) for mine, theirs in pairs)


def _target(values: Fingerprint) -> str | None:
    """What a correction names. `P12` and `12` are one payment; `C12` and `12` one correction."""
    for column, kind in (("Correction", Kind.CORRECTION), ("Payment", Kind.PAYMENT)):
        if column in values:
            name = read_name(values[column], kind)
            return f"{kind.letter}{name.number}" if name else key(values[column])
    return None
