"""A person's word that a line is spending, other income or a transfer, whole or in parts."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

import sqlalchemy as sa

from duesbook_ledger.core.exactly_once.serials import Way, way_banked
from duesbook_ledger.core.journal import accounts
from duesbook_ledger.core.journal.book_chart import (
    CATEGORIES,
    MONEY,
    Chart,
    require_currency_of,
)
from duesbook_ledger.core.journal.chart import chart as built_in
from duesbook_ledger.core.journal.chart import ledger_account
from duesbook_ledger.core.reporting.balances import balance_of
from duesbook_ledger.core.storage.schema import entries
from duesbook_ledger.core.values.amounts import check_amount
from duesbook_ledger.core.values.chart_records import AccountType, AccountVersion
from duesbook_ledger.core.values.money import ZERO, spoken
from duesbook_ledger.core.values.records import BankLine
from duesbook_ledger.core.values.text import spoken_date
from duesbook_ledger.modules.banking import wording
from duesbook_ledger.modules.banking.lessons import wording_key
from duesbook_ledger.modules.banking.matcher import Matcher, Part
from duesbook_ledger.modules.banking.memory import payer_key
from duesbook_ledger.modules.banking.placing import account_of, is_kept
from duesbook_ledger.modules.banking.records import CategoryLesson
from duesbook_ledger.modules.banking.refusals import BankHold, BankRefusal

# A comma only parts thousands, so `12,50` is no amount and never 1,250.
_AMOUNT = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,3}|[0-9]{1,12})(?:\.[0-9]{1,4})?"
_PART = re.compile(rf"(.+?)\s*(?:=\s*(-?)\s*[£$€]?\s*({_AMOUNT}))?")
_BETWEEN_PARTS = re.compile(r";|(?<=[0-9]),(?=\s*[^\s0-9][^=]*=)")


def parts_of(
    matcher: Matcher, line: BankLine, typed: str, fund: str | None, whole: Decimal
) -> list[Part]:
    """`Rent=100; Water=20`. One part may leave out its amount, and has the rest of `whole`."""
    chart, sign = matcher.batch.chart, 1 if line.amount > 0 else -1
    pieces = [typed] if chart.named(typed) else _BETWEEN_PARTS.split(typed)
    found = [_PART.fullmatch(each.strip()) for each in pieces if each.strip()]
    amounts = [sign * Decimal(e[2] + e[3].replace(",", "")) if e and e[3] else None for e in found]
    rest = whole - sum(filter(None, amounts), ZERO)
    is_left_out = amounts.count(None) == 1
    if (
        ZERO in amounts
        or amounts.count(None) > 1
        or (sign * rest <= 0 if is_left_out else rest)
        or not found
    ):
        raise BankRefusal.BAD_CATEGORY_SPLIT.error(amount=spoken(abs(whole), line.currency))
    parts, label = [], chart.fund(fund)
    for name, amount in zip(filter(None, found), amounts, strict=True):
        check_amount("A part", abs(amount or rest), line.currency)
        account = _named(matcher, line, name[1], amount or rest)
        parts.append(
            Part(account.stored_as, amount or rest, None if account.type in MONEY else label)
        )
    return parts


def _named(matcher: Matcher, line: BankLine, typed: str, amount: Decimal) -> AccountVersion:
    chart, usual = matcher.batch.chart, AccountType.INCOME if amount > 0 else AccountType.EXPENSE
    account = chart.find(typed, "Category", (*CATEGORIES, *MONEY), prefer=usual)
    # Electricity is what tenants are billed for, unless the book has been given such an expense.
    is_a_modules = account.stored_as in built_in() and not account.id and "(" not in typed
    if amount < 0 and account.type == AccountType.INCOME and is_a_modules:
        raise BankRefusal.NOT_AN_EXPENSE.error(name=account.name)
    if account.stored_as == account_of(line):
        raise BankRefusal.OWN_ACCOUNT.error(
            name=account.name, amount=spoken(abs(amount), line.currency)
        )
    if account.type not in (AccountType.INCOME, AccountType.EXPENSE):
        require_currency_of(account, line.currency, matcher.batch.settings.currency)
    return account


def require_open_to_categories(matcher: Matcher, line: BankLine) -> None:
    batch = matcher.batch
    batch.require_finance("Giving a line a category")
    batch.require_not_future(line.day)
    if batch.chart.is_set_up and not is_kept(line, batch.chart):
        if line.book_account is None:
            raise BankRefusal.NO_ACCOUNT.error(number=line.account or line.currency)
        day = spoken_date(batch.chart.opened_on(line.book_account))
        raise BankRefusal.BEFORE_OPENING.error(day=day)


def paid_in_from(connection: sa.Connection, chart: Chart, line: BankLine) -> AccountVersion | None:
    """The cash box or provider that holds money which this line may be, and which is counted."""
    said = wording.all_of(line)
    by_hand = way_banked(line.text) in (Way.CHEQUE, Way.PAYING_IN)
    for each in chart.of_type(AccountType.CASH, AccountType.PROVIDER) if line.amount > 0 else ():
        may_be = by_hand if each.type == AccountType.CASH else wording.says(said, each.name)
        if (
            may_be
            and each.id
            and each.stored_as != account_of(line)
            and _held_in(connection, each.stored_as, line) > 0
        ):
            return each
    return None


def hold_if_paid_in(matcher: Matcher, line: BankLine, parts: Sequence[Part]) -> None:
    """Unless the person has said that some of it is."""
    is_income = any(ledger_account(each.account).kind == "Income" for each in parts)
    is_moved = any(accounts.is_cash(each.account) for each in parts)
    if (
        is_income
        and not is_moved
        and (source := paid_in_from(matcher.connection, matcher.batch.chart, line))
    ):
        held = spoken(_held_in(matcher.connection, source.stored_as, line), line.currency)
        raise BankHold.MAY_BE_PAID_IN.error(name=source.name, held=held)


def may_take(matcher: Matcher, line: BankLine, part: Part) -> bool:
    """Whether a rule may still give what a person once did."""
    chart = matcher.batch.chart
    named = [chart.latest.get(each) for each in (part.account, part.fund) if each]
    is_income = ledger_account(part.account).kind == "Income"
    return (
        all(each and each.type and not each.retired for each in named)
        and part.account != account_of(line)
        and not (is_income and paid_in_from(matcher.connection, matcher.batch.chart, line))
    )


def owed_for_claims(connection: sa.Connection, ids: Iterable[int], line: BankLine) -> Decimal:
    """`ids` are those of one person's records."""
    ids = list(ids)
    whose = sa.or_(entries.c.FromMemberID.in_(ids), entries.c.ToMemberID.in_(ids))
    return -balance_of(connection, accounts.CLAIMS, line.currency, whose)


def teach(
    matcher: Matcher,
    line: BankLine,
    parts: Sequence[Part],
    *,
    insisted: bool = False,
    phrase: str | None = None,
) -> CategoryLesson:
    """With no parts, or several, it teaches that this wording is not always one thing."""
    account, fund = (parts[0].account, parts[0].fund) if len(parts) == 1 else (None, None)
    about = line.id, wording_key(line), payer_key(line), line.amount
    lesson = CategoryLesson(
        matcher.batch.number(CategoryLesson), *about, account, fund, insisted, phrase
    )
    matcher.lessons.learn(lesson)
    matcher.batch.add(lesson)
    return lesson


def _held_in(connection: sa.Connection, account: str, line: BankLine) -> Decimal:
    return balance_of(connection, account, line.currency, entries.c.EntryDate <= line.day)
