"""Members' claims that a debit may repay. The claim is the expense, so the debit is none."""

from collections import defaultdict
from collections.abc import Callable, Collection
from decimal import Decimal

import sqlalchemy as sa

from duesbook_ledger.core.journal.accounts import CLAIMS
from duesbook_ledger.core.storage.schema import entries
from duesbook_ledger.core.values import names
from duesbook_ledger.core.values.records import BankLine, Member
from duesbook_ledger.modules.banking import wording
from duesbook_ledger.modules.banking.clues import Directory

_Whose = tuple[Member, str]  # and in which currency


class Claimed:
    def __init__(self, connection: sa.Connection, directory: Callable[[], Directory]) -> None:
        self._owed: defaultdict[_Whose, Decimal] = defaultdict(Decimal)
        self._claims: defaultdict[_Whose, list[tuple[str, Decimal]]] = defaultdict(list)
        sides = entries.c["FromAccount", "ToAccount"]
        query = entries.select().where(sa.or_(*(side == CLAIMS for side in sides)))
        for each in connection.execute(query).all():
            whose = directory().person(each.FromMemberID or each.ToMemberID), each.ResourceCode
            is_claim = each.FromAccount == CLAIMS
            self._owed[whose] += each.Quantity if is_claim else -each.Quantity
            self._claims[whose] += [(each.ToAccount, each.Quantity)] * is_claim

    def by(self, line: BankLine, categories: Collection[str]) -> tuple[Member, Decimal] | None:
        """Someone who is owed as much, and whom it names or whose claim it is just like."""
        said, paid = set(names.words(wording.all_of(line))), -line.amount
        for (member, currency), owed in self._owed.items():
            if currency == line.currency and 0 < paid <= owed:
                claims = self._claims[member, currency]
                is_like = any(name in categories and paid in (own, owed) for name, own in claims)
                if is_like or names.surname(member.name) in said:
                    return member, owed
        return None
