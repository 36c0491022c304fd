"""The words of the annual accounts: what is amiss, and the notes."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

import sqlalchemy as sa

from duesbook_ledger.core.journal.accounts import OPENING_BALANCES
from duesbook_ledger.core.reporting import movements
from duesbook_ledger.core.reporting.ledger_accounts import MEMBERS_CREDIT, MEMBERS_OWING
from duesbook_ledger.core.storage.loading import locked_to
from duesbook_ledger.core.storage.schema import charges
from duesbook_ledger.core.values.money import spoken
from duesbook_ledger.core.values.text import first_few, listed, spoken_date
from duesbook_ledger.modules.accounts.annual.year import Year
from duesbook_ledger.modules.accounts.queries.accruals import DEFERRED, FUNDS
from duesbook_ledger.modules.accounts.queries.cautions import bank_cautions
from duesbook_ledger.modules.accounts.queries.impossible import impossible_balances
from duesbook_ledger.modules.accounts.queries.receipts import DEPOSITS


def is_draft(year: Year) -> bool:
    view = year.view
    locked = locked_to(view.connection)
    return not locked or locked < view.settings.years.end(
        view.settings.years.containing(view.as_of)
    )


def cautions(year: Year) -> Iterator[str]:
    if is_draft(year):
        yield "Draft: the year is still open, so these figures may change. Close it before signing."
    yield from bank_cautions(year.view, year.proofs)
    yield from (each.what for each in impossible_balances(year.view))
    if overdrawn := sorted(
        f"{year.fund_name(fund)} ({spoken(-own.carried_forward, currency)})"
        for (currency, fund), own in year.funds.items()
        if year.is_restricted(fund) and own.carried_forward < 0
    ):
        yield f"More has been spent than was given for {first_few(overdrawn, 3)}."


def notes(year: Year) -> Iterator[tuple[str, str]]:
    yield (
        "Basis",
        "Receipts and payments counts money on the day that it moved. Income and expenditure, and "
        "the assets, liabilities and funds, count it when it was earned or incurred. Transfers "
        "between the organisation's own accounts are in neither. A refund or a reversed entry of "
        "the same year is taken off its own category.",
    )
    if words := " ".join(_part_years(year)):
        yield "Part year", words
    ahead, later = _held(year, MEMBERS_CREDIT.name), _held(year, DEFERRED)
    yield (
        "Dues paid ahead",
        f"Members had paid {ahead or 'nothing'} ahead of what they had been billed."
        + " It is among the receipts when it comes in, and is a liability until it is earned."
        * bool(ahead)
        + f" {later} had been billed for days still to come, and is deferred." * bool(later),
    )
    owed = _held(year, MEMBERS_OWING.name)
    yield (
        "Members owing",
        f"Members owed {owed or 'nothing'} on {spoken_date(year.view.as_of)}."
        + " It is shown as an asset in full, less whatever has been waived or written off."
        * bool(owed),
    )
    if any(fund for _, fund in year.funds):
        yield (
            "Funds",
            "A restricted fund may be spent only on what its givers named. Unrestricted funds are "
            "the general fund and any that the committee has set aside. A fund's cash differs from "
            "its balance by what it owes, is owed or has bought to keep.",
        )
    if any(heading.section == DEPOSITS for heading in year.moved):
        yield "Deposits", "Deposits are held for others, so they stand below net receipts."
    yield (
        "Evidence",
        "The year-end workbook lists every entry behind these figures, with its checks.",
    )


def _part_years(year: Year) -> Iterator[str]:
    if day := year.moved_in:
        yield (
            f"This book took over from earlier records on {spoken_date(day)}, and has the whole "
            "accounts only from then. Its opening balances are neither receipts nor income. Any "
            "budget is for the whole year."
        )
        if owed := _owed_at_the_start(year):
            yield (
                f"Members then owed {owed} that had been billed earlier. That is in the opening "
                "funds and not in income, and is a receipt when it is paid."
            )
    if year.before and (day := year.before.moved_in):
        yield f"Last year's figures are whole only from {spoken_date(day)}."


def _owed_at_the_start(year: Year) -> str:
    view, owed = year.view, movements.earned(year.view)
    query = (
        sa.select(sa.func.sum(owed.c.Amount), owed.c.CurrencyCode)
        .join_from(owed, charges, charges.c.ChargeID == owed.c.Number)
        .where(charges.c.Account == OPENING_BALANCES, owed.c.Day >= view.year_start)
        .group_by(owed.c.CurrencyCode)
        .order_by(owed.c.CurrencyCode)
    )
    return _spoken((amount, currency) for amount, currency in view.connection.execute(query))


def _held(year: Year, name: str) -> str:
    found = sorted(year.sheets[0].items())
    return _spoken((x, e.currency) for e, x in found if e.name == name and e.section != FUNDS)


def _spoken(amounts: Iterable[tuple[Decimal, str]]) -> str:
    words = [spoken(amount, currency) for amount, currency in amounts if amount]
    return listed(words) if words else ""
