"""A batch may come twice: itemised in one file, and as its bare sum in another. It counts once.

The items are the better record, so the sum is set aside, whichever came first. If the sum has been
paid out to members already, the items are set aside instead. Where a line only may be the sum, a
person decides.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from duesbook_ledger.core.storage.appending import append_numbered
from duesbook_ledger.core.storage.loading import rows_where
from duesbook_ledger.core.values.records import BankLine, LineState
from duesbook_ledger.modules.banking.matcher import Matcher
from duesbook_ledger.modules.banking.repeats import could_be, same_account
from duesbook_ledger.modules.banking.tables import bank_batches

_MAY_BE_BATCHED = (
    "Another file has this money, perhaps, as a batch's items or its sum. If so, set this aside."
)


@dataclass(slots=True)
class BankBatch:
    whole: BankLine  # as it would be with no items; never stored as a line
    items: list[BankLine] = field(default_factory=list)  # those that are new to the book
    number: int | None = None  # once the book knows it
    sum_line_id: int | None = None
    in_this_file: bool = True


def count_once(
    matcher: Matcher,
    batches: Sequence[BankBatch],
    new: Sequence[BankLine],
    absent: Iterable[BankLine],
) -> None:
    """`new` are the file's new lines but for items, and `absent` the earlier ones that it lacks."""
    by_sum: defaultdict[object, list[BankLine]] = defaultdict(list)
    for line in (*new, *absent):
        by_sum[line.day, line.amount, line.currency].append(line)
    batches, new_ids = _with_known(matcher, batches, new), {line.id for line in new}
    taken = {batch.sum_line_id for batch in batches}

    unrecorded = []
    for batch in (each for each in batches if each.sum_line_id is None):
        whole = batch.whole
        alike = [
            line
            for line in by_sum[whole.day, whole.amount, whole.currency]
            if line.id not in taken and same_account(line, whole)
        ]
        sums = [line for line in alike if line.bank_id and line.bank_id == whole.bank_id]
        # Otherwise two entries of one file are two, and what was passed over before stays so.
        others = [
            line
            for line in alike
            if (batch.items if line.id not in new_ids else not batch.in_this_file)
            and (could_be(line, whole) or not line.payer)
        ]
        if not sums and len(others) == 1 and _is_nobodys(matcher, others[0], whole):
            sums = others
        if sums:
            batch.sum_line_id = sums[0].id
            taken.add(sums[0].id)
            _set_aside(matcher, batch, sums[0])
        else:
            for line in others:
                for each in batch.items if _is_paid(line) else [line]:
                    if each.amount > 0 and each.state == LineState.DOUBTFUL:
                        matcher.leave_to_a_person(each, _MAY_BE_BATCHED)
        if batch.number is None:
            about = whole.layout, whole.account, whole.bank_id, whole.day, whole.amount
            unrecorded.append((*about, whole.currency, batch.sum_line_id))
        elif sums and not matcher.unit.check:
            known = bank_batches.update().where(bank_batches.c.BankBatchID == batch.number)
            matcher.connection.execute(known.values(SumLineID=batch.sum_line_id))
    if unrecorded and not matcher.unit.check:
        append_numbered(matcher.connection, bank_batches, unrecorded)


def _with_known(
    matcher: Matcher, batches: Sequence[BankBatch], new: Sequence[BankLine]
) -> list[BankBatch]:
    """The file's batches, and those of earlier files that a new line could be the sum of."""
    here: defaultdict[object, list[BankBatch]] = defaultdict(list)
    for batch in batches:
        here[batch.whole.day, batch.whole.amount, batch.whole.currency].append(batch)
    like = {(e.day, e.amount, e.currency): e for e in (*new, *(batch.whole for batch in batches))}
    found, days = list(batches), (day for day, *_ in like)
    for row in rows_where(
        matcher.connection, bank_batches.select(), bank_batches.c.BatchDate, days
    ):
        if line := like.get(money := (row.BatchDate, row.Amount, row.CurrencyCode)):
            whole = line._replace(layout=row.Layout, account=row.Account, bank_id=row.BankID)
            again = (b for b in here[money] if b.number is None and could_be(b.whole, whole))
            if (same := next(again, None)) is None:
                found.append(same := BankBatch(whole, in_this_file=False))
            same.number, same.sum_line_id = row.BankBatchID, row.SumLineID
    return found


def _is_nobodys(matcher: Matcher, line: BankLine, whole: BankLine) -> bool:
    """A batch's sum names no payer."""
    return could_be(line, whole) and not (line.payer_account or matcher.may_be_a_members(line))


def _is_paid(line: BankLine) -> bool:
    return line.state in (LineState.POSTED, LineState.LINKED, LineState.RETURNED)


def _set_aside(matcher: Matcher, batch: BankBatch, line: BankLine) -> None:
    if _is_paid(line):
        for item in batch.items:
            matcher.count_elsewhere(item, f"It is part of line {line.id}, a batch's sum.")
    else:
        matcher.count_elsewhere(line, "It is the sum of a batch whose items are imported.")
