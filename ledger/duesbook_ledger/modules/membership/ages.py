"""Types that members grow out of. A rate's age limit holds until a later rate gives another."""

from collections.abc import Collection
from typing import NamedTuple

from duesbook_ledger.core.people.details import age_on
from duesbook_ledger.core.people.register import Register
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.records import Member, Rate
from duesbook_ledger.core.values.refusals import Reason
from duesbook_ledger.core.values.text import key
from duesbook_ledger.modules.membership.rows import RateRow


class AgeRefusal(Reason):
    HALF_AN_AGE_LIMIT = "Up To Age and Then go together. Fill in {column} too."
    AGE_TOO_HIGH = "Up To Age is {age}. Give an age in years, under {limit}."
    AGES_IN_A_RING = "Then leads from {name} back to {name}. Correct it on the Rates sheet."


class AgeLimit(NamedTuple):
    age: int
    then_type: str


def age_limit(register: Register, type_id: int, year: int) -> AgeLimit | None:
    rates = (e for e in register.rates.values() if e.type_id == type_id and e.year <= year)
    stating = [each for each in rates if each.up_to_age is not None]
    latest = max(stating, key=lambda each: each.year, default=None)
    if latest is None or latest.up_to_age is None or latest.then_type is None:
        return None
    return AgeLimit(latest.up_to_age, latest.then_type)


def typed_limit(
    row: RateRow, known: Rate | None, register: Register, coming: Collection[str]
) -> tuple[int | None, str | None]:
    """A rate's age and next type. `coming` has the keys of the types that this post introduces."""
    if "up_to_age" in row.cleared:
        return limits.MAX_AGE, None  # not a blank, which would follow an earlier year
    was = (known.up_to_age, known.then_type) if known else (None, None)
    if row.up_to_age is None and row.then_type is None:
        return was
    if row.up_to_age is not None and row.up_to_age >= limits.MAX_AGE:
        raise AgeRefusal.AGE_TOO_HIGH.error(age=row.up_to_age, limit=limits.MAX_AGE)
    kind = register.find_type(row.membership_type)
    earlier = age_limit(register, kind.id, row.year) if kind else None
    age = row.up_to_age if row.up_to_age is not None else earlier.age if earlier else None
    then = row.then_type or (earlier.then_type if earlier else None)
    if age is None or then is None:
        raise AgeRefusal.HALF_AN_AGE_LIMIT.error(column="Up To Age" if age is None else "Then")
    if key(then) == key(row.membership_type):
        raise AgeRefusal.AGES_IN_A_RING.error(name=row.membership_type)
    if key(then) not in coming:
        register.membership_type(then)
    return age, was[1] if key(then) == key(was[1] or "") else then


def type_by_age(member: Member, type_id: int, year: int, register: Register) -> int:
    """The type that they have grown into by the year's first day. Nobody is moved back."""
    first_day, passed = register.batch.years.start(year), {type_id}
    while (
        member.born
        and (limit := age_limit(register, type_id, year))
        and age_on(first_day, member.born) > limit.age
    ):
        following = register.membership_type(limit.then_type)
        if (type_id := following.id) in passed:
            raise AgeRefusal.AGES_IN_A_RING.error(name=following.name)
        passed.add(type_id)
    return type_id
