"""Which of a provider's lines the book has, from a report of another kind or for other dates.

A report may have only some of what a payout carried. Each file then adds a line for the part of the
payout that is new, so that the parts come to the bank's one line.
"""

from collections import defaultdict
from collections.abc import Sequence

from duesbook_ledger.core.storage.loading import load
from duesbook_ledger.core.storage.schema import bank_lines
from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.core.values.records import BankLine, LineState
from duesbook_ledger.modules.banking.matcher import Matcher


def comparable(lines: Sequence[BankLine], earlier: Sequence[BankLine]) -> list[BankLine]:
    """A provider's line repeats none of a bank's, unless an older book took it for one."""
    providers = {each.provider for each in lines}
    marks = {(each.amount, each.wording_key) for each in lines}
    return [
        each
        for each in earlier
        if each.provider in providers
        or (not each.provider and (each.amount, each.wording_key) in marks)
    ]


def known_again(
    matcher: Matcher, lines: Sequence[BankLine]
) -> tuple[list[BankLine], dict[int, BankLine]]:
    """The lines, with each payout cut to its new part; and by position, the book's for repeats."""
    providers = {each.provider for each in lines} - {None}
    stored = load(matcher.connection, BankLine, bank_lines.c.Provider, providers)
    accounts = {None, *(each.book_account for each in lines)}
    earlier = [e for e in stored if e.book_account in accounts and e.state != LineState.REPEAT]
    by_mark: defaultdict[object, list[BankLine]] = defaultdict(list)
    payouts: defaultdict[object, list[BankLine]] = defaultdict(list)
    for each in earlier:
        if each.is_payout:
            payouts[each.provider, each.payout_id].append(each)
        for mark in () if each.is_payout else _marks(each):
            by_mark[mark].append(each)

    same: dict[int, BankLine] = {}
    taken: set[int] = set()
    new: defaultdict[object, list[BankLine]] = defaultdict(list)
    for at, line in enumerate(lines):
        if line.is_payout or not line.provider:
            continue
        alike = (each for mark in _marks(line) for each in by_mark[mark] if each.id not in taken)
        if other := next((each for each in alike if _one_payout(each, line)), None):
            same[at] = other
            taken.add(other.id)
        if not (other and other.payout_id):
            new[line.provider, line.payout_id].append(line)

    found = list(lines)
    for at, line in enumerate(lines):
        if not (line.is_payout and line.payout_id):
            continue
        parts = payouts[line.provider, line.payout_id]
        if line.bank_id:  # the file lists the payout itself
            rest = line.amount - sum((each.amount for each in parts), ZERO)
        elif any(each.bank_id == line.payout_id for each in parts):
            rest = ZERO
        elif parts:
            rest = -sum((each.net for each in new[line.provider, line.payout_id]), ZERO)
        else:
            rest = line.amount
        if rest:
            own = line.bank_id or f"{line.payout_id} part {len(parts) + 1}"
            found[at] = line._replace(amount=rest, bank_id=own, day=(parts or [line])[0].day)
        else:
            same[at] = parts[0]
    return found, same


def _marks(line: BankLine) -> list[object]:
    """A refund has its payment's numbers, so those tell only which payment a credit is."""
    whose = line.provider, line.amount, line.currency
    marks: list[object] = [(*whose, line.bank_id or (line.day, line.wording_key))]
    if line.amount > 0 and not (line.returned or line.is_fee):
        marks += [(*whose, "number", each) for each in line.numbers]
    return marks


def _one_payout(line: BankLine, other: BankLine) -> bool:
    """A payment that failed keeps its number when it is collected again."""
    return not (line.payout_id and other.payout_id) or line.payout_id == other.payout_id
