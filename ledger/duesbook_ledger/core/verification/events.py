"""The rows of one event tell one story.

A payment and its credit agree, and so do a subscription, its charge and its instalments. The
journal's entries of money are exactly those that the charges, credits, adjustments, allocations
between members and modules' rows call for. So on any date a member's journal balance is what they
owe less their credit, and the bank's is the money received less what went back.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.journal import accounts
from duesbook_ledger.core.journal.accounts import Agent
from duesbook_ledger.core.journal.resources import money_kinds, resource_kinds
from duesbook_ledger.core.module import declared
from duesbook_ledger.core.storage import schema
from duesbook_ledger.core.values.records import AdjustmentKind, ChargeKind, CreditKind
from duesbook_ledger.core.verification import stored
from duesbook_ledger.core.verification.chain import Posting, Rows
from duesbook_ledger.core.verification.declaring import EntryFor, OwnKinds
from duesbook_ledger.core.verification.faults import Faults, Layer, agent, amount
from duesbook_ledger.core.verification.stored import Stored

_Funds = tuple[str | None, str | None]
_Entry = tuple[str, str, int, Agent, Agent, _Funds]  # a `Move` of more than nothing

_CREDIT_ACCOUNTS: dict[str, str | None] = {
    CreditKind.PAYMENT: accounts.BANK,
    CreditKind.MOVED: accounts.TRANSFERS,
    CreditKind.OPENING: accounts.OPENING_BALANCES,
    AdjustmentKind.DONATION: accounts.DONATIONS,
    AdjustmentKind.REFUND: accounts.BANK,
    AdjustmentKind.REVERSAL: accounts.BANK,
    AdjustmentKind.CHARGE_BACK: accounts.TRANSFERS,
}
# Any other adjustment of a charge goes to the charge's own account.
_OTHER_ACCOUNTS: dict[str, str] = {
    AdjustmentKind.WAIVER: accounts.WAIVERS,
    AdjustmentKind.WRITE_OFF: accounts.BAD_DEBTS,
    AdjustmentKind.RECOVERY: accounts.BAD_DEBTS,
}
# Adjustments that come of a payment or of a corrected rate, and so have no row in Corrections.
_UNASKED_KINDS = (
    AdjustmentKind.RECOVERY,
    AdjustmentKind.DONATION,
    AdjustmentKind.REPRICING,
    AdjustmentKind.UNUSED,
)


class _Known:
    """The core's accounts, with all that the modules declare."""

    def __init__(self) -> None:
        self.own = declared(OwnKinds)
        self.moves = [(str(each.table.name), each.move) for each in declared(EntryFor)]
        self.stored_money = {k.holders: k.name for k in resource_kinds().values() if k.is_money}
        self.credit_accounts, self.charge_accounts = dict(_CREDIT_ACCOUNTS), dict(_OTHER_ACCOUNTS)
        for each in self.own:
            self.credit_accounts.update(each.credit_accounts)
            self.charge_accounts.update(each.charge_accounts)


_known = cache(_Known)


class _Earlier(NamedTuple):
    """The rows, by number, that a page's adjustments and reversals point at."""

    charges: dict[int, Stored]
    credits: dict[int, Stored]
    payments: dict[int, Stored]
    corrections: dict[int, Stored]
    shared: dict[int, Stored]  # see `_shared`
    currency: str  # the book's


def check(connection: sa.Connection, page: list[Posting], currency: str, faults: Faults) -> None:
    def pointed_at(target: sa.Table, table: str, column: str) -> dict[int, Stored]:
        numbers = {getattr(row, column) for _, rows in page for row in rows.get(table, ())}
        return stored.numbered(connection, target, numbers - {None})

    earlier = _Earlier(
        pointed_at(schema.charges, "ChargeAdjustments", "ChargeID"),
        pointed_at(schema.credits, "CreditAdjustments", "CreditID"),
        pointed_at(schema.payments, "Corrections", "ReversesPaymentID"),
        pointed_at(schema.corrections, "Corrections", "ReversesCorrectionID"),
        _shared(connection, page),
        currency,
    )
    for event, rows in page:
        found = [*_payments(rows), *_journal(rows, earlier)]
        if "Charges" in rows or "MemberSubscriptions" in rows or "Instalments" in rows:
            found += _subscriptions(rows)
        if "OpeningBalances" in rows or any(
            each.Kind == CreditKind.OPENING
            for each in (*rows.get("Charges", ()), *rows.get("Credits", ()))
        ):
            found += _openings(rows)
        if "Corrections" in rows or "ChargeAdjustments" in rows or "CreditAdjustments" in rows:
            found += _corrections(rows, earlier)
        for text in found:
            faults.add(Layer.RULES, event.EventID, text)


def _shared(connection: sa.Connection, page: list[Posting]) -> dict[int, Stored]:
    """The page's allocations of one member's money to another's charge, by number."""
    numbers = [row[0] for _, rows in page for row in rows.get("PaymentAllocations", ())]
    if not numbers:
        return {}
    made, payer, debtor = schema.allocations, schema.credits.c, schema.charges.c
    query = (
        sa.select(made.c[0], payer.MemberID.label("Payer"), debtor.MemberID, debtor.CurrencyCode)
        .join_from(made, schema.credits)
        .join_from(made, schema.charges)
        .where(made.c[0].between(min(numbers), max(numbers)), payer.MemberID != debtor.MemberID)
    )
    return {row[0]: row for row in connection.execute(query)}


def _openings(rows: Rows) -> Iterator[str]:
    """A change of type or an early end may credit the unused part of a fee that was brought in."""
    sides = ("Owing", "Charges"), ("Credit", "Credits")
    for column, table in (
        sides[:1] if rows.keys() & {"MemberSubscriptions", "SubscriptionEnds"} else sides
    ):
        stated = sum(getattr(each, column) for each in rows.get("OpeningBalances", ()))
        if stated != sum(e.Amount for e in rows.get(table, ()) if e.Kind == CreditKind.OPENING):
            yield f"what it brought in to {table} is not the {column} in OpeningBalances."


def _payments(rows: Rows) -> Iterator[str]:
    paid = [
        (p.PaymentID, p.MemberID, p.PaymentDate, p.PaymentAmount, p.CurrencyCode)
        for p in rows.get("Payments", ())
    ]
    credited = [
        (c.PaymentID, c.MemberID, c.CreditDate, c.Amount, c.CurrencyCode)
        for c in rows.get("Credits", ())
        if c.Kind == CreditKind.PAYMENT
    ]
    if paid != credited:
        in_payments, in_credits = (
            " and ".join(
                f"payment {number} of {amount(units, currency)} by MemberID {member} on {day}"
                for number, member, day, units, currency in each
            )
            or "no payment"
            for each in (paid, credited)
        )
        yield f"Payments has {in_payments}, but Credits has {in_credits}."


def _subscriptions(rows: Rows) -> Iterator[str]:
    subscriptions = rows.get("MemberSubscriptions", [])
    charges = {charge.ChargeID: charge for charge in rows.get("Charges", ())}
    billed = [
        (s.ChargeID, s.MemberID, s.MembershipYear, s.AmountDue, s.EffectiveFrom, s.DueDate)
        for s in subscriptions
    ]
    charged = [
        (c.ChargeID, c.MemberID, c.MembershipYear, c.Amount, c.StartDate, c.DueDate)
        for c in charges.values()
        if c.Kind == ChargeKind.SUBSCRIPTION
    ]
    currency = next((charge.CurrencyCode for charge in charges.values()), "")
    if billed != charged:
        in_subscriptions, in_charges = (
            " and ".join(
                f"charge {number} of {amount(units, currency)} to MemberID {member} for {year}, "
                f"from {start} and due {due}"
                for number, member, year, units, start, due in each
            )
            or "no subscription"
            for each in (billed, charged)
        )
        yield f"MemberSubscriptions has {in_subscriptions}, but Charges has {in_charges}."

    plans: dict[int, list[int]] = {}
    for instalment in rows.get("Instalments", ()):
        plans.setdefault(instalment.ChargeID, []).append(instalment.Amount)
    for number, parts in plans.items():
        if number not in charges:
            yield f"it has instalments for charge {number}, which it did not raise."
        elif sum(parts) != charges[number].Amount:
            yield (
                f"the instalments of charge {number} should add up to "
                f"{amount(charges[number].Amount, currency)}, not {amount(sum(parts), currency)}."
            )
    for each in subscriptions:
        name = f"subscription {each.MemberSubscriptionID}"
        if (count := len(plans.get(each.ChargeID, ())) or 1) != each.InstalmentCount:
            yield f"{name} should have {each.InstalmentCount} instalments, not {count}."
        if not 0 <= each.AmountDue <= each.AnnualFee:
            yield (
                f"{name} is for {amount(each.AmountDue, currency)}, which is no part of its "
                f"annual fee of {amount(each.AnnualFee, currency)}."
            )


def _corrections(rows: Rows, earlier: _Earlier) -> Iterator[str]:
    modules = _known().own
    asked = "Corrections" in rows or "MemberSubscriptions" in rows
    for each in (*rows.get("ChargeAdjustments", ()), *rows.get("CreditAdjustments", ())):
        kind = each.Kind
        if own := next((own for own in modules if kind in own.adjustments), None):
            if not own.may_adjust(rows, kind):
                yield own.stray.format(kind=kind)
                break
        elif not (
            asked or kind in _UNASKED_KINDS or any(o.may_adjust(rows, kind) for o in modules)
        ):
            yield f"it makes a {kind}, but is neither a correction nor a change of type."
            break
    for correction in rows.get("Corrections", ()):
        if target := earlier.payments.get(correction.ReversesPaymentID):
            name, day = f"payment {target.PaymentID}", target.PaymentDate
        elif target := earlier.corrections.get(correction.ReversesCorrectionID):
            name, day = f"C{target.CorrectionID}", target.CorrectionDate
        else:
            continue
        reverses = f"C{correction.CorrectionID} reverses {name}"
        if target.EventID >= correction.EventID:
            yield f"{reverses}, which had not been posted."
        if day > correction.CorrectionDate:
            yield f"{reverses} on {correction.CorrectionDate}, before its date of {day}."


def _journal(rows: Rows, earlier: _Earlier) -> Iterator[str]:
    expected = list(_entries_called_for(rows, earlier))
    written = [
        (
            e.EntryDate,
            e.ResourceCode,
            e.Quantity,
            (e.FromAccount, e.FromMemberID),
            (e.ToAccount, e.ToMemberID),
            (e.FromFund, e.ToFund),
        )
        for e in rows.get("Entries", ())
        if e.ResourceKind in money_kinds()
    ]
    for account, kind in _known().stored_money.items():
        for e in rows.get("Entries", ()):
            if (account in (e.FromAccount, e.ToAccount)) != (e.ResourceKind == kind):
                should = f"entry {e[0]} should be of a {kind}"
                yield f"{should} if, and only if, it moves a stored {kind}."
    if expected != written:
        lacking, extra = Counter(expected) - Counter(written), Counter(written) - Counter(expected)
        if lacking or extra:
            yield f"the journal should move {_in_words(lacking)}, but moves {_in_words(extra)}."

    in_transit: dict[tuple[str, str], int] = {}
    for day, currency, units, (source, _), (destination, _), _ in written:
        if sign := (destination == accounts.TRANSFERS) - (source == accounts.TRANSFERS):
            in_transit[day, currency] = in_transit.get((day, currency), 0) + sign * units
    for (day, currency), units in in_transit.items():
        if units:
            yield f"its transfers on {day} should cancel out, but leave {amount(units, currency)}."


def _entries_called_for(rows: Rows, earlier: _Earlier) -> Iterator[_Entry]:
    for charge in rows.get("Charges", ()):
        if charge.Amount:
            yield _entry(charge, charge.StartDate, charge.Amount, charge.Account)
    for table, move_of in _known().moves:
        for row in rows.get(table, ()):
            if move := move_of(row, earlier.currency):
                yield _forwards(*move)
    for fee in rows.get("ProviderFees", ()):
        sides = (fee.PaidFrom or accounts.BANK, None), (accounts.PROVIDER_FEES, None)
        yield _forwards(fee.FeeDate, fee.CurrencyCode, fee.Amount, *sides)
    landed = {each.PaymentID: each.PaidInto for each in rows.get("Payments", ())}
    for credit in rows.get("Credits", ()):
        account = landed.get(credit.PaymentID) if credit.Kind == CreditKind.PAYMENT else None
        account = _in_cash(_credit_account(credit.Kind), account)
        yield _entry(credit, credit.CreditDate, -credit.Amount, account)
    # A reference that leads nowhere is reported with the other references.
    for each in rows.get("ChargeAdjustments", ()):
        if charge := earlier.charges.get(each.ChargeID):
            account = _known().charge_accounts.get(each.Kind, charge.Account)
            yield _entry(charge, each.AdjustmentDate, each.Amount, account)
    for each in rows.get("CreditAdjustments", ()):
        if credit := earlier.credits.get(each.CreditID):
            goes_back = _known().credit_accounts.get(each.Kind, "") is None
            account = _credit_account(credit.Kind if goes_back else each.Kind)
            account = _in_cash(account, each.PaidFrom)
            yield _entry(credit, each.AdjustmentDate, -each.Amount, account, fund=each.Fund)
    for each in rows.get("PaymentAllocations", ()) if earlier.shared else ():
        if debtor := earlier.shared.get(each[0]):
            yield _entry(
                debtor, each.AllocationDate, -each.AllocatedAmount, accounts.MEMBER, debtor.Payer
            )


def _in_cash(usual: str, named: str | None) -> str:
    """Only money that moves through the bank may name another account, and only one like it."""
    if named and not (usual == accounts.BANK and accounts.is_cash(named)):
        return f"an account other than {named!r}"
    return named or usual


def _credit_account(kind: str) -> str:
    return _known().credit_accounts.get(kind) or f"an account for the unknown kind {kind!r}"


def _entry(
    subject: Stored,
    day: str,
    more_owed: int,
    account: str,
    holder: int | None = None,
    fund: str | None = None,
) -> _Entry:
    if account in _known().stored_money:
        holder = subject.MemberID
    member, other = (accounts.MEMBER, subject.MemberID), (account, holder)
    return _forwards(day, subject.CurrencyCode, more_owed, other, member, (fund, None))


def _forwards(
    day: str,
    currency: str,
    units: int,
    source: Agent,
    destination: Agent,
    funds: _Funds = (None, None),
) -> _Entry:
    if units > 0:
        return day, currency, units, source, destination, funds
    return day, currency, -units, destination, source, (funds[1], funds[0])


def _in_words(entries: Counter[_Entry]) -> str:
    return (
        " and ".join(
            f"{amount(units, currency)} from {agent(*source)} to {agent(*destination)} on {day}"
            + "".join(f" for {fund}" for fund in funds if fund)
            for day, currency, units, source, destination, funds in entries.elements()
        )
        or "nothing more"
    )
