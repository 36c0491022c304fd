"""The statements of the annual accounts, each as a report in sections.

Receipts and payments follows the order of the Charity Commission's form CC16a: receipts, payments,
their net, transfers between funds, and the cash at each end of the year.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from operator import attrgetter

from duesbook_ledger.core.reporting.table import (
    CURRENCY,
    ReportColumn,
    ReportRow,
    ReportTable,
    Sums,
    money_columns,
)
from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.core.values.text import spoken_date
from duesbook_ledger.modules.accounts.annual.year import Year
from duesbook_ledger.modules.accounts.queries import accruals
from duesbook_ledger.modules.accounts.queries.accruals import ASSETS, FUNDS, LIABILITIES
from duesbook_ledger.modules.accounts.queries.funds import FundYear, Whose
from duesbook_ledger.modules.accounts.queries.receipts import (
    BROUGHT_IN,
    DEPOSITS,
    NET_RECEIPTS,
    PAYMENTS,
    RECEIPTS,
    SECTIONS,
)
from duesbook_ledger.modules.accounts.queries.statements import (
    Figures,
    Heading,
    in_order,
    side_by_side,
)

_CASH, _OTHER_ASSETS = "Cash funds", "Other assets"
_UNRESTRICTED, _RESTRICTED = "Unrestricted funds", "Restricted funds"
_BROUGHT_FORWARD = "Cash funds brought forward"
_THIS_YEAR, _LAST_YEAR, _TOTAL = "This year", "Last year", "Total funds"


def restricted_in_use(year: Year) -> list[str]:
    used = {fund for (_, fund), own in year.cash.items() if own != FundYear()}
    return sorted((e for e in used if e and year.is_restricted(e)), key=year.fund_name)


def receipts_and_payments(year: Year, *, by_fund: bool) -> ReportTable:
    """Unless `by_fund`, the restricted funds share one column."""
    restricted = restricted_in_use(year)
    groups: dict[str, Sequence[str]] = {_RESTRICTED: restricted}
    if by_fund:
        groups = {f"{year.fund_name(each)} (restricted)": [each] for each in restricted}
    now, then = _with_cash(year), _with_cash(year.before) if year.before else None
    rows: list[ReportRow] = []
    for heading in in_order({*now, *(then or ())}):
        own = now[heading]
        parts = [sum((own[each] for each in group), ZERO) for group in groups.values()]
        total = sum(own.values(), ZERO)
        last = None if then is None else sum(then[heading].values(), ZERO)
        amounts = [total - sum(parts), *parts] * bool(groups) + [total, last]
        if any(amounts) or heading.name == _BROUGHT_FORWARD:
            rows.append((heading.section, heading.name, *amounts, heading.currency))
    titles = [_UNRESTRICTED, *groups, _TOTAL] if groups else [_THIS_YEAR]
    closing = {"Cash funds carried forward": {RECEIPTS: 1, PAYMENTS: -1, DEPOSITS: 1, _CASH: 1}}
    across = {_TOTAL: dict.fromkeys(titles[:-1], 1)} if groups else {}
    sums = Sums(NET_RECEIPTS | closing, across, (DEPOSITS, _CASH))
    return _table(year, "Receipts and payments", [*titles, _LAST_YEAR], rows, sums)


def _with_cash(year: Year) -> Figures:
    figures = Figures()
    figures.update({e: own.copy() for e, own in year.moved.items() if e.section != BROUGHT_IN})
    for (currency, fund), own in _from_the_start(year, year.cash).items():
        lines = {
            "Transfers between funds": own.transfers,
            _BROUGHT_FORWARD: own.brought_forward,
            "Opening balances brought in": own.opening_balances,
        }
        for order, (name, amount) in enumerate(lines.items()):
            figures[Heading(currency, len(SECTIONS), _CASH, str(order), name)][fund] += amount
    return figures


def _from_the_start(year: Year, funds: Mapping[Whose, FundYear]) -> Mapping[Whose, FundYear]:
    """In a book's first year, its opening balances are what is brought forward."""
    if year.before:
        return funds
    return {
        whose: FundYear(e.opening_balances, ZERO, e.money_in, e.money_out, e.deposits, e.transfers)
        for whose, e in funds.items()
    }


def restricted_cash(year: Year) -> ReportTable:
    """For when there are too many restricted funds to give each a column."""
    own = {whose: each for whose, each in year.cash.items() if year.is_restricted(whose[1])}
    return _fund_table(year, "Cash of the restricted funds", own, RECEIPTS, PAYMENTS)


def funds(year: Year) -> ReportTable:
    return _fund_table(year, "Movement in funds", year.funds, accruals.INCOME, accruals.EXPENDITURE)


def _fund_table(
    year: Year, title: str, found: Mapping[Whose, FundYear], money_in: str, money_out: str
) -> ReportTable:
    found = {whose: e for whose, e in _from_the_start(year, found).items() if e != FundYear()}
    parts: dict[str, Callable[[FundYear], Decimal]] = {
        "Brought forward": attrgetter("brought_forward"),
        "Opening balances": attrgetter("opening_balances"),
        money_in: attrgetter("money_in"),
        money_out: attrgetter("money_out"),
        "Transfers": attrgetter("transfers"),
    }
    if not any(each.opening_balances for each in found.values()):
        del parts["Opening balances"]
    rows: list[ReportRow] = []
    for currency, fund in sorted(
        found, key=lambda e: (e[0], year.is_restricted(e[1]), bool(e[1]), year.fund_name(e[1]))
    ):
        own, section = found[currency, fund], _section_of(year, fund)
        amounts = *(part(own) for part in parts.values()), own.carried_forward
        rows.append((section, year.fund_name(fund), *amounts, currency))
    has_both = len({row[0] for row in rows}) > 1
    sums = Sums(
        {_TOTAL: {_UNRESTRICTED: 1, _RESTRICTED: 1}} if has_both else {},
        {"Carried forward": {each: -1 if each == money_out else 1 for each in parts}},
    )
    return _table(year, title, [*parts, "Carried forward"], rows, sums, "Fund")


def _section_of(year: Year, fund: str | None) -> str:
    return _RESTRICTED if year.is_restricted(fund) else _UNRESTRICTED


def income_and_expenditure(year: Year) -> ReportTable:
    budget = accruals.budget(year.view)
    last = year.before.earned.in_all() if year.before else None
    rows: list[ReportRow] = []
    for heading, (now, then, planned) in side_by_side(year.earned.in_all(), last, budget):
        against = [planned, (now or ZERO) - (planned or ZERO)] if budget else []
        rows.append((heading.section, heading.name, now, *against, then, heading.currency))
    across = {"Actual less budget": {_THIS_YEAR: 1, "Budget": -1}} if budget else {}
    titles = [_THIS_YEAR, *(["Budget", *across] if budget else []), _LAST_YEAR]
    return _table(year, "Income and expenditure", titles, rows, Sums(accruals.SURPLUS, across))


def balance_sheet(year: Year) -> ReportTable:
    money = {each.account.name for each in year.money_accounts}

    def regrouped(sheet: Mapping[Heading, Decimal]) -> dict[Heading, Decimal]:
        found: defaultdict[Heading, Decimal] = defaultdict(Decimal)
        for heading, amount in sheet.items():
            if heading.section == FUNDS:
                restricted = heading.order == accruals.RESTRICTED_ORDER
                name = _RESTRICTED if restricted else _UNRESTRICTED
                found[heading._replace(order=str(restricted), name=name)] += amount
            elif heading.section == ASSETS and heading.name in money:
                found[heading._replace(rank=-1, section=_CASH)] += amount
            elif heading.section == ASSETS:
                found[heading._replace(section=_OTHER_ASSETS)] += amount
            else:
                found[heading] += amount
        return found

    now, then = map(regrouped, year.sheets)
    rows = (
        (heading.section, heading.name, *amounts, heading.currency)
        for heading, amounts in side_by_side(now, then if year.before else None)
    )
    sums = Sums({"Net assets": {_CASH: 1, _OTHER_ASSETS: 1, LIABILITIES: -1}})
    return _table(year, "Assets and liabilities", [_THIS_YEAR, _LAST_YEAR], rows, sums, "Account")


def reconciliation(year: Year) -> ReportTable:
    proved, unproved = "Accounts with a statement", "Accounts with no statement"
    rows: list[ReportRow] = [
        (
            *(proved, f"{e.account}, to {spoken_date(e.statement_day)}", e.statement_balance),
            *(e.uncleared_in, e.uncleared_out, e.book_balance, e.difference, e.currency),
        )
        for e in year.proofs
    ]
    rest: defaultdict[tuple[str, str], Decimal] = defaultdict(Decimal)
    for each in year.money_accounts:
        rest[each.account.name, each.currency] += each.in_all
    seen = {(each.account, each.currency) for each in year.proofs}
    rows += [
        (unproved, name, None, None, None, amount, None, currency)
        for (name, currency), amount in sorted(rest.items())
        if amount and (name, currency) not in seen
    ]
    parts = {
        "Statement balance": -1,
        "Add uncleared receipts": -1,
        "Less uncleared payments": 1,
        "Balance in the book": 1,
    }
    sums = Sums(across={"Difference": parts}, without_total=(proved, unproved))
    return _table(year, "Bank reconciliation", [*parts, "Difference"], rows, sums, "Account")


def uncleared(year: Year) -> ReportTable:
    rows = (
        (section, f"{spoken_date(day)}, {e.account}, {what}", sign * amount, e.currency)
        for section, sign in (("Uncleared receipts", 1), ("Uncleared payments", -1))
        for e in year.proofs
        for day, what, amount in e.uncleared
        if sign * amount > 0
    )
    return _table(year, "Uncleared items", ["Amount"], rows, Sums(), "Item")


def _table(
    year: Year,
    title: str,
    figures: Sequence[str],
    rows: Iterable[ReportRow],
    sums: Sums,
    label: str = "Category",
) -> ReportTable:
    columns = ReportColumn("Section"), ReportColumn(label), *money_columns(*figures), CURRENCY
    settings = year.view.settings
    heading = "accounts", title, settings.name, year.view.as_of, settings.currency
    return ReportTable(*heading, columns, list(rows), in_sections=True, sums=sums)
