"""Who shares a meter, as typed, and how its bill is divided."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from duesbook_ledger.core.values.money import minor_unit
from duesbook_ledger.core.values.text import key
from duesbook_ledger.modules.leasing.refusals import LeaseRefusal

LANDLORD = "landlord"  # bears a share that is billed to nobody, as for an empty room

_BETWEEN = re.compile(r"[;,\n]")
_SHARE = re.compile(r"[0-9]{1,6}(?:\.[0-9]{1,4})?")


def lease_numbers(typed: str | None) -> list[str]:
    return [each.partition("=")[0].strip() for each in _BETWEEN.split(typed or "") if each.strip()]


def parse(typed: str) -> dict[str, Decimal]:
    """`L1, L2, L3` are equal, and `L1=2; L2=1` two thirds and a third. Percentages make 100."""
    parts = [each.partition("=") for each in _BETWEEN.split(typed) if each.strip()]
    figures = [share.strip() if equals else "1" for _, equals, share in parts]
    bare = [each.removesuffix("%").strip() for each in figures]
    names = lease_numbers(typed)
    if all(names) and len(set(map(key, names))) == len(names) and all(map(_SHARE.fullmatch, bare)):
        shares = dict(zip(names, map(Decimal, bare), strict=True))
        if shares and all(shares.values()) and (bare == figures or sum(shares.values()) == 100):
            return shares
    raise LeaseRefusal.BAD_SHARES.error(typed=typed)


def divide(amount: Decimal, shares: Sequence[Decimal], currency: str) -> list[Decimal]:
    """The parts add up. Odd pennies go to those who lost most by rounding, then to the first."""
    unit = minor_unit(currency)
    exact = [Fraction(amount / unit) * Fraction(each) / Fraction(sum(shares)) for each in shares]
    units = list(map(int, exact))
    by_loss = sorted(range(len(units)), key=lambda at: units[at] - exact[at])
    for at in by_loss[: int(amount / unit) - sum(units)]:
        units[at] += 1
    return [each * unit for each in units]
