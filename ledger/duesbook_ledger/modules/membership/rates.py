"""Rates: the annual fee of one membership type for one year.

A rate can be edited until someone is billed from it. After that only a logged correction changes
it. The amounts already due stay as they were billed, unless it asks for `repricing` too.
"""

import re
from collections.abc import Collection

from duesbook_ledger.core.people.changes import Cause, describe, edits_between
from duesbook_ledger.core.people.register import RATE, Register
from duesbook_ledger.core.values.amounts import check_amount, require_currency
from duesbook_ledger.core.values.money import spoken
from duesbook_ledger.core.values.records import MembershipType, Rate, RateCorrection
from duesbook_ledger.core.values.refusals import Refusal
from duesbook_ledger.core.values.results import Outcome, Status
from duesbook_ledger.core.values.text import key
from duesbook_ledger.modules.membership.ages import typed_limit
from duesbook_ledger.modules.membership.rows import RateCorrectionRow, RateRow

_FEE = "Annual Fee"
_HOUSEHOLD_NAME = re.compile(r"\b(family|household|joint|couple)\b")


def post_rate(row: RateRow, register: Register, coming: Collection[str]) -> Outcome:
    """`coming` has the keys of the types on this post's Rates rows."""
    kind = register.find_type(row.membership_type)
    known = register.rates.get((kind.id, row.year)) if kind else None
    currency = row.currency or (known.currency if known else register.batch.settings.currency)
    check_amount(_FEE, row.annual_fee, currency)
    age, then = typed_limit(row, known, register, coming)
    if known:
        household = known.household if row.household is None else row.household
        rate = known._replace(annual_fee=row.annual_fee, currency=currency, household=household)
        rate = rate._replace(up_to_age=age, then_type=then)
        outcome = _edit(row, known, rate, register)
    else:
        rate = _add(row, kind, currency, (age, then), register)
        whom = ", for a whole household" if rate.household else ""
        whom += f", up to age {age}, then {then}" if then else ""
        outcome = Outcome(Status.POSTED, f"New rate of {_fee(rate)}{whom}.")
    register.changes.state((RATE, rate.id), row, {_FEE: _fee(rate)})
    return outcome


def correct_rate(row: RateCorrectionRow, register: Register) -> Outcome:
    batch = register.batch
    known = register.rate(register.membership_type(row.membership_type).id, row.year)
    require_currency(row.currency, known.currency, "the rate")
    check_amount(_FEE, row.annual_fee, known.currency)
    rate = known._replace(annual_fee=row.annual_fee)
    made_before = any(
        (each.rate_id, each.new_fee, key(each.reason)) == (rate.id, row.annual_fee, key(row.reason))
        and each.adjusted_subscriptions >= row.adjust_subscriptions
        for each in register.rate_corrections
    )
    if made_before:
        return Outcome(Status.ALREADY_POSTED, f"The rate is now {_fee(known)}.")

    _authorise(row, register)
    correction = RateCorrection(
        batch.number(RateCorrection),
        rate.id,
        known.annual_fee,
        rate.annual_fee,
        row.reason,
        batch.now,
        batch.actor.name,
        row.adjust_subscriptions,
    )
    batch.add(correction)
    register.rate_corrections.append(correction)
    if rate == known:  # logged all the same, or the row would undo the next correction
        return Outcome(Status.POSTED, f"The rate was {_fee(rate)} already; the reason is logged.")
    _replace(rate, register)
    message = f"Rate corrected from {_fee(known)} to {_fee(rate)}."
    if rate.id in register.used_rate_ids and not row.adjust_subscriptions:
        message += (
            " Amounts already due are unchanged; to change them, put yes in Adjust Subscriptions."
        )
    return Outcome(Status.POSTED, message)


def _add(
    row: RateRow,
    kind: MembershipType | None,
    currency: str,
    limit: tuple[int | None, str | None],
    register: Register,
) -> Rate:
    batch = register.batch
    _authorise(row, register)
    if kind is None:
        name = row.membership_type
        kind = MembershipType(batch.number(MembershipType), name, key(name))
        register.types[kind.id] = kind
        batch.add(kind)
    household = _is_household(kind, register) if row.household is None else row.household
    rate = Rate(batch.number(Rate), kind.id, row.year, row.annual_fee, currency, household, *limit)
    register.rates[kind.id, row.year] = rate
    batch.add(rate)
    register.changes.log((RATE, rate.id), row, {_FEE: (None, _fee(rate))}, Cause.ADDED)
    return rate


def _is_household(kind: MembershipType, register: Register) -> bool:
    """Where the row doesn't say: as the type's latest rate, or else as its name suggests."""
    if rates := [each for each in register.rates.values() if each.type_id == kind.id]:
        return max(rates, key=lambda each: each.year).household
    return bool(_HOUSEHOLD_NAME.search(kind.name_key))


def _edit(row: RateRow, known: Rate, rate: Rate, register: Register) -> Outcome:
    note = "No change."
    if rate.currency == known.currency and any(
        (each.rate_id, each.old_fee) == (rate.id, rate.annual_fee) and _fee(rate) != _fee(known)
        for each in register.rate_corrections
    ):
        rate = rate._replace(annual_fee=known.annual_fee)
        note = f"This rate was since corrected to {_fee(known)}."
    if rate == known:
        return Outcome(Status.ALREADY_POSTED, note)
    name = register.rate_name(rate.type_id, rate.year)
    if rate.id in register.used_rate_ids and _fee(rate) != _fee(known):
        raise Refusal.RATE_IN_USE.error(rate=name, current=_fee(known), typed=_fee(rate))

    edits = edits_between(_stated(known), _stated(rate))
    register.changes.check((RATE, rate.id), name, row, edits)
    _authorise(row, register)
    _replace(rate, register)
    register.changes.log((RATE, rate.id), row, edits)
    return Outcome(Status.POSTED, f"{describe(edits) or 'It has no age limit'}.")


def _stated(rate: Rate) -> dict[str, str | None]:
    return {
        _FEE: _fee(rate),
        "Household": "yes" if rate.household else "no",
        "Up To Age": str(rate.up_to_age) if rate.then_type else None,
        "Then": rate.then_type,
    }


def _authorise(row: RateRow | RateCorrectionRow, register: Register) -> None:
    batch = register.batch
    batch.authorise(row)
    remedy = "To change what someone owes for it, post a correction dated {open} or later."
    batch.require_open(batch.years.end(row.year), remedy)


def _replace(rate: Rate, register: Register) -> None:
    register.rates[rate.type_id, rate.year] = rate
    register.batch.change(rate)


def _fee(rate: Rate) -> str:
    return spoken(rate.annual_fee, rate.currency)
