"""The journal as a beancount file, with an account for each member.

A year's file starts from the balances brought forward, with earlier years' income and expenses in
one surplus. Every file ends by asserting each balance, as the database adds it up, to the penny.
"""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import BinaryIO

import sqlalchemy as sa

from duesbook_ledger.core.journal import accounts
from duesbook_ledger.core.journal.chart import chart, ledger_account
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.ledger_accounts import EARLIER_YEARS, IS_MONEY
from duesbook_ledger.core.reporting.people import people
from duesbook_ledger.core.storage.schema import entries
from duesbook_ledger.core.values.money import plain
from duesbook_workbooks.export.period import exported_entries, narration

_VALID = re.compile(r"[A-Z0-9][A-Za-z0-9]*(-[A-Za-z0-9]+)*")
_WORDS = re.compile(r"[a-z0-9]+( [a-z0-9]+)*")
_SURPLUS = "Equity:Surplus-of-earlier-years"

_PARENTS = {
    accounts.CARD: "Liabilities:Cards",
    accounts.OTHER_CASH: "Assets:Money",
    accounts.ASSET: "Assets:Other",
    accounts.LIABILITY: "Liabilities:Other",
    accounts.INCOME: "Income:Charges",
    accounts.EXPENSE: "Expenses:Spending",
}

_Balances = defaultdict[tuple[str, str], Decimal]  # by account and currency


def write_beancount(first_day: date, view: View, out: BinaryIO) -> None:
    out.writelines(f"{line}\n".encode() for line in _lines(first_day, view))


def _lines(first_day: date, view: View) -> Iterator[str]:
    yield f'option "title" {_string(view.settings.name)}'
    yield f'option "operating_currency" "{view.settings.currency}"\n'
    opening, closing, titles = _balances(first_day, view)
    for account in sorted({account for account, _ in closing}):
        yield f"{first_day} open {account}\n  name: {_string(titles[account])}"

    if brought := sorted(each for each in opening if opening[each]):
        yield f'\n{first_day} * "brought forward"'
        for account, currency in brought:
            yield _posting(account, opening[account, currency], currency)

    names = view.chart()
    for e in exported_entries(first_day, view):
        payee = _string(e.FromMemberNo or e.ToMemberNo or "")
        yield f"\n{e.EntryDate} * {payee} {_string(narration(e))}\n  event: {e.EventID}"
        for account, member_no, fund, amount in (
            (e.ToAccount, e.ToMemberNo, e.ToFund, e.Quantity),
            (e.FromAccount, e.FromMemberNo, e.FromFund, -e.Quantity),
        ):
            yield _posting(account_name(account, member_no), amount, e.ResourceCode)
            if fund:
                yield f"    fund: {_string(names.name_of(fund))}"

    yield ""
    morning_after = view.as_of + timedelta(days=1)
    for (account, currency), amount in sorted(closing.items()):
        # Without `~ 0`, beancount lets a balance be a penny out.
        yield f"{morning_after} balance {account}  {plain(amount, currency)} ~ 0 {currency}"


def _balances(first_day: date, view: View) -> tuple[_Balances, _Balances, dict[str, str]]:
    """The opening and closing balances, and what the book itself calls each account."""
    opening: _Balances = defaultdict(Decimal)
    closing: _Balances = defaultdict(Decimal)
    titles = {_SURPLUS: EARLIER_YEARS.name}
    entry, who, names = entries.c, people(), view.chart()
    earlier = sa.case((entry.EntryDate < first_day, entry.Quantity))
    for side, member_id, sign in (
        (entry.ToAccount, entry.ToMemberID, 1),
        (entry.FromAccount, entry.FromMemberID, -1),
    ):
        same = (side, who.c.MemberNo, entry.ResourceCode)
        query: sa.Executable = (
            sa.select(*same, sa.func.sum(earlier), sa.func.sum(entry.Quantity))
            .outerjoin_from(entries, who, who.c.MemberID == member_id)
            .where(IS_MONEY, entry.EntryDate <= view.as_of, view.shows(entry.EventID))
            .group_by(*same)
        )
        for account, member_no, currency, before, in_all in view.connection.execute(query):
            name = account_name(account, member_no)
            titles[name] = member_no or names.name_of(account)
            closing[name, currency] += sign * (in_all - (before or 0))
            if before:
                carried_in = _SURPLUS if ledger_account(account).is_yearly else name
                opening[carried_in, currency] += sign * before
                closing[carried_in, currency] += sign * before
    return opening, closing, titles


@lru_cache(maxsize=4096)
def account_name(account: str, member_no: str | None = None) -> str:
    """A valid name that depends on nothing else in the book, so it is the same in every export."""
    known = ledger_account(account)
    if member_no is not None:
        whose = member_no if _VALID.fullmatch(member_no) else _tagged(member_no)
        return f"{account_name(account)}:{whose}"
    if account in chart():
        return f"{known.kind}:{known.name.replace(' ', '-')}"
    prefix = next(each for each in _PARENTS if account.startswith(each))
    name = account.removeprefix(prefix)
    part = name.capitalize().replace(" ", "-") if _WORDS.fullmatch(name) else _tagged(name)
    return f"{_PARENTS[prefix]}:{part}"


def _tagged(text: str) -> str:
    """What can be kept of a name, then `--`, which no untagged name has, and a digest of it all."""
    kept = "-".join(re.findall("[A-Z0-9]+", unicodedata.normalize("NFKD", text).upper()))
    return f"{kept or 'X'}--{hashlib.sha256(text.encode()).hexdigest()[:12]}"


def _posting(account: str, amount: Decimal, currency: str) -> str:
    return f"  {account:<40}  {plain(amount, currency):>12} {currency}"


def _string(text: str) -> str:
    one_line = "".join(c if c.isprintable() else " " for c in text)
    return '"' + one_line.replace("\\", "\\\\").replace('"', '\\"') + '"'
