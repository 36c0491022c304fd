"""Telling a new account or fund from an old one whose name has been typed over."""

from duesbook_ledger.core.journal.book_chart import FUNDS, Chart
from duesbook_ledger.core.posting.context import PostingContext, Scope
from duesbook_ledger.core.values.chart_records import AccountVersion
from duesbook_ledger.core.values.rows import Row, UnreadableRow
from duesbook_ledger.modules.accounts.refusals import AccountsHold
from duesbook_ledger.modules.accounts.rows import AccountRow, FundRow

_NAMED_IN: dict[type[Row], str] = {AccountRow: "account", FundRow: "fund"}


class TypedOver(Scope):
    """It knows which of the book's accounts and funds the post no longer lists."""

    def __init__(self, context: PostingContext) -> None:
        super().__init__(context)
        self._listed: dict[type[Row], set[str]] = {}
        for row in context.rows:
            kind = row.kind if isinstance(row, UnreadableRow) else type(row)
            if field := _NAMED_IN.get(kind):
                name = (
                    row.cells.get(field) if isinstance(row, UnreadableRow) else getattr(row, field)
                )
                named = context.batch.chart.named(str(name))
                self._listed.setdefault(kind, set()).update(e.stored_as for e in named if e.id)
        known = context.batch.chart.latest.values() if self._listed else ()
        listed = set().union(*self._listed.values())
        self._gone = [e for e in known if e.id and not e.retired and e.stored_as not in listed]
        # Nobody has to list those that a book starts with.
        self._usual = Chart().latest if self._gone else {}

    def hold_if_so(self, new: AccountVersion, row: AccountRow | FundRow) -> None:
        """The old one has this opening balance, or is the only one of its type that has gone."""
        if new.id or row.confirm:
            return
        is_fund = isinstance(row, FundRow)
        gone = [e for e in self._gone if (e.type in FUNDS if is_fund else e.type == new.type)]
        same = [e for e in gone if new.opening_balance and e.opening_balance == new.opening_balance]
        same = [each for each in same if each.opening_day == new.opening_day]
        own = [e for e in gone if self._listed[type(row)] and e.stored_as not in self._usual]
        if same or len(own) == 1:
            raise AccountsHold.TYPED_OVER.error(
                old=(same or own)[0].name,
                new=new.name,
                same=", with this very opening balance" * bool(same),
                column="Fund" if is_fund else "Account",
            )
