"""A claim and its repayment are one expense, so the two must not both be typed as spending."""

from collections import defaultdict
from datetime import timedelta

import sqlalchemy as sa

from duesbook_ledger.core.journal.accounts import is_cash
from duesbook_ledger.core.posting.context import PostingContext, Scope
from duesbook_ledger.core.storage.loading import load
from duesbook_ledger.core.storage.reversals import is_reversed
from duesbook_ledger.core.storage.schema import members
from duesbook_ledger.core.values import names
from duesbook_ledger.core.values.money import spoken
from duesbook_ledger.core.values.records import Member
from duesbook_ledger.core.values.text import spoken_date
from duesbook_ledger.modules.accounts.records import Voucher
from duesbook_ledger.modules.accounts.refusals import AccountsHold
from duesbook_ledger.modules.accounts.rows import ExpenseRow
from duesbook_ledger.modules.accounts.scope import Books
from duesbook_ledger.modules.accounts.tables import vouchers

_REPAID_WITHIN = timedelta(days=60)


class Claims(Scope):
    def __init__(self, context: PostingContext) -> None:
        super().__init__(context)
        self._by_surname: defaultdict[str, set[Member]] = defaultdict(set)
        if any(isinstance(row, ExpenseRow) for row in context.rows):
            whose = sa.select(vouchers.c.MemberID).where(vouchers.c.MemberID.is_not(None))
            ids = context.connection.scalars(whose.distinct()).all()
            for member in load(context.connection, Member, members.c.MemberID, ids):
                self.know(member)

    def members(self) -> set[int]:
        return {each.id for alike in self._by_surname.values() for each in alike}

    def know(self, claimant: Member) -> None:
        self._by_surname[names.surname(claimant.name)].add(claimant)

    def hold_if_repayment(self, row: ExpenseRow, currency: str) -> None:
        said = names.words(row.payee or "") if self._by_surname else ()
        for member in (each for word in said for each in self._by_surname.get(word, ())):
            owed = self.context.scope(Books).owed_for_claims(member, currency)
            if 0 < row.amount <= owed:
                about = {"name": member.name, "member": member.member_no}
                raise AccountsHold.MAY_REPAY.error(owed=spoken(owed, currency), **about)

    def hold_if_repaid(self, row: ExpenseRow, member: Member, category: str, currency: str) -> None:
        """By an expense that names them or, as a bank line's does, nobody."""
        column, surname = vouchers.c, names.surname(member.name)
        query = vouchers.select().where(
            column.VoucherDate.between(row.day, row.day + _REPAID_WITHIN),
            column.Amount == row.amount,
            column.CurrencyCode == currency,
            column.ToAccount == category,
            ~is_reversed(column.EventID),
        )
        for each in map(Voucher._make, self.context.connection.execute(query).all()):
            is_theirs = not each.party or surname in names.words(each.party)
            if is_cash(each.from_account) and is_theirs:
                paid = (
                    f"E{each.event_id} ({spoken(each.amount, currency)} on {spoken_date(each.day)})"
                )
                raise AccountsHold.MAY_BE_REPAID.error(paid=paid, member=member.member_no)
