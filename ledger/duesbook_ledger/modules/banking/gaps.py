"""A missing statement shows as a gap between one closing balance and the next opening one."""

from collections import defaultdict
from collections.abc import Iterator

import sqlalchemy as sa

from duesbook_ledger.core.journal.book_chart import Chart
from duesbook_ledger.core.storage.loading import load_all
from duesbook_ledger.modules.banking.records import BankStatement
from duesbook_ledger.modules.banking.repeats import account_key


def gaps(connection: sa.Connection, chart: Chart) -> Iterator[tuple[BankStatement, BankStatement]]:
    """Statements that name no account are compared too, since most clubs have only one."""
    by_currency: defaultdict[object, list[BankStatement]] = defaultdict(list)
    for each in load_all(connection, BankStatement):
        is_needed = not each.book_account or each.last_day >= chart.opened_on(each.book_account)
        if is_needed and each.opening is not None and each.closing is not None:
            by_currency[each.currency, each.book_account or each.provider].append(each)
    for statements in by_currency.values():
        statements.sort(key=lambda each: (each.last_day, each.id))
        loose = [one for one in statements if not any(_leads_to(one, two) for two in statements)]
        for after in statements:
            earlier = [e for e in loose if e.last_day <= after.first_day and _may_share(e, after)]
            if earlier and not any(_leads_to(each, after) for each in statements):
                yield earlier[-1], after


def _leads_to(one: BankStatement, two: BankStatement) -> bool:
    """Whether the second takes up from the first, or starts within it and goes on."""
    is_earlier = (one.first_day, one.last_day, one.id) < (two.first_day, two.last_day, two.id)
    if not (is_earlier and _may_share(one, two)):
        return False
    return one.closing == two.opening or two.first_day <= one.last_day


def _may_share(one: BankStatement, two: BankStatement) -> bool:
    accounts = {account_key(one.account), account_key(two.account)} - {""}
    return one is not two and len(accounts) < 2
