"""A payment may quote the number of a bill or of a lease."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cached_property

import sqlalchemy as sa

from duesbook_ledger.core.journal.accounts import BANK
from duesbook_ledger.core.posting.cash_items import CashItem, CashItems
from duesbook_ledger.core.posting.references import (
    Citation,
    Reference,
    ReferenceKind,
    Words,
    is_mixed,
    spelled_out,
    spelling_of,
)
from duesbook_ledger.core.storage.schema import charges
from duesbook_ledger.core.values.bill_numbers import bill_no, parse_bill_no
from duesbook_ledger.core.values.text import key
from duesbook_ledger.modules.leasing.accounts import DEPOSIT_SCHEME
from duesbook_ledger.modules.leasing.events import LeaseEvent
from duesbook_ledger.modules.leasing.tables import bills, leases, rooms, scheme_moves, signings

_BILL = re.compile(r"([^ ]*?)b ?([1-9][0-9]{6,8}|[0-9o](?: ?[0-9o]){5})(?![0-9])([^ ]*)")
_RUN_INTO_A_BILL = {"", "bill", "billno", "ref", "inv", "invoice", "no", "rent", "deposit", "water"}


class _Bills:
    kind = "bill"

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self._known: dict[int, Reference | None] = {}

    def typed(self, number: str) -> Reference | None:
        bill_id = parse_bill_no(number)
        return None if bill_id is None else self._numbered(bill_id)

    def cited(self, words: Words) -> Iterator[Citation]:
        text, at = " ".join(words), 0
        while found := _BILL.search(text, at):
            before, digits, after = found[1], found[2].replace("o", "0"), found[3]
            at = found.end(2)
            if bill := self._numbered(int(digits.replace(" ", ""))):
                # `B00012 1 MAY` may be bill 12 with a nought missing, and `CLUB 000012` no bill.
                first, *rest = digits.split()
                two_ways = bool(rest) and len(first) > 3 and int(first) > 0
                apart = before in _RUN_INTO_A_BILL and not re.search("(?<!b)[0-9]", after[:2])
                place = range(text.count(" ", 0, found.start()), text.count(" ", 0, at) + 1)
                yield Citation(bill, place, apart and not two_ways)

    def _numbered(self, bill_id: int) -> Reference | None:
        if bill_id not in self._known:
            about = charges.c["MemberID", "CurrencyCode", "FirstLeaseID", "ChargeID"]
            query = sa.select(*about).join_from(bills, charges).where(bills.c.BillID == bill_id)
            row = self._connection.execute(query).first()
            self._known[bill_id] = Reference(self.kind, bill_no(bill_id), *row) if row else None
        return self._known[bill_id]


class _Leases:
    kind = "lease"

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        about = signings.c["MemberID", "CurrencyCode", "FirstLeaseID"]
        self._signed = sa.select(leases.c.LeaseNo, *about).join_from(
            signings, leases, signings.c.LeaseID == leases.c.LeaseID
        )

    def typed(self, number: str) -> Reference | None:
        query = self._signed.where(leases.c.LeaseKey == key(number))
        row = self._connection.execute(query).first()
        return Reference(self.kind, *row) if row else None

    def cited(self, words: Words) -> Iterator[Citation]:
        for each in spelled_out(words, self._by_spelling):
            # A room's name is quoted by whoever lives there now.
            is_room = spelling_of(each.reference.number) in self._rooms
            yield each._replace(distinctive=False) if is_room else each

    @cached_property
    def _by_spelling(self) -> dict[str, list[Reference]]:
        found = defaultdict(list)
        for row in self._connection.execute(self._signed).all():
            if is_mixed(spelling := spelling_of(row.LeaseNo)):
                found[spelling].append(Reference(self.kind, *row))
        return dict(found)

    @cached_property
    def _rooms(self) -> set[str]:
        named = self._connection.scalars(sa.select(rooms.c.RoomName)).all()
        return set(map(spelling_of, named))


_WORDS = """
rent rental flat room apt apartment unit house lease tenancy bill invoice inv deposit water
electricity electric utilities miete nebenkosten kaution wohnung huur loyer alquiler 房租 租金 押金
水费 电费
"""


def _scheme_moves(connection: sa.Connection, first: date, last: date) -> Iterator[CashItem]:
    move = scheme_moves.c
    query = scheme_moves.select().where(move.MoveDate.between(first, last), move.Account == BANK)
    for each in connection.execute(query).all():
        money = BANK, -each.Amount, each.CurrencyCode, DEPOSIT_SCHEME
        yield CashItem(each.EventID, each.MoveDate, *money)


_SCHEME_EVENTS = (
    LeaseEvent.LEASE_LODGE_DEPOSIT,
    LeaseEvent.LEASE_RELEASE_DEPOSIT,
    LeaseEvent.LEASE_PAY_REFUND,
)
_KINDS = tuple(
    ReferenceKind(
        numbers.kind,
        numbers,
        cell=f"for_{numbers.kind}",
        covers=lambda charge: bool(charge.LeaseID),
        words=_WORDS,
        billed_ahead=True,
        currency=signings.c.CurrencyCode,
    )
    for numbers in (_Bills, _Leases)
)
DECLARED = (*_KINDS, CashItems(_SCHEME_EVENTS, _scheme_moves))
