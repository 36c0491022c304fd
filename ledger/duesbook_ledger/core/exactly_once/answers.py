"""Rule 3. A question is asked once: an answer is kept, with what it taught, and can be undone."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from duesbook_ledger.core.exactly_once.holds import AnswerRefusal, labels
from duesbook_ledger.core.exactly_once.lists import source_key
from duesbook_ledger.core.exactly_once.look_alikes import Likeness, LookAlike
from duesbook_ledger.core.exactly_once.tellings import Posting, Telling
from duesbook_ledger.core.journal.batch import Batch
from duesbook_ledger.core.receivables.targets import Kind, Name, Reissues, read_name, word_target
from duesbook_ledger.core.values.money import ZERO
from duesbook_ledger.core.values.records import Answer, AnswerKind
from duesbook_ledger.core.values.rows import Row
from duesbook_ledger.core.values.text import key, spoken_date

COLUMNS = {
    AnswerKind.CONFIRM: "Confirm",
    AnswerKind.SAME_AS: "Same As",
    AnswerKind.REPLACES: "Replaces",
}


class Given(NamedTuple):
    kind: AnswerKind
    record: str | None = None  # as typed


def given_in(row: Row) -> Given | None:
    """Replaces may have another answer beside it, about some other record."""
    if row.confirm and row.same_as:
        raise AnswerRefusal.TWO_ANSWERS.error()
    if row.same_as:
        return Given(AnswerKind.SAME_AS, row.same_as)
    if row.replaces:
        return Given(AnswerKind.REPLACES, row.replaces)
    return Given(AnswerKind.CONFIRM) if row.confirm else None


def is_called(posting: Posting, typed: str) -> bool:
    """`P12`, `p 12` and `12` are one record. So is `P9 (40.00 on 2026-03-05)`, if it fits."""
    if (name := _name(posting, typed)) and name.amount is not None:
        days = posting.own.day.isoformat(), key(spoken_date(posting.own.day))
        return name.amount == posting.own.amount and name.day in days
    wanted, label = key(typed).replace(" ", "").removeprefix("#"), posting.label.lower()
    return bool(label) and wanted in (label, label[1:])


def _name(posting: Posting, typed: str) -> Name | None:
    kind = {"P": Kind.PAYMENT, "C": Kind.CORRECTION}.get(posting.label[:1])
    return read_name(typed, kind) if kind else None


def record_named(
    given: Given,
    new: Telling,
    found: Sequence[LookAlike],
    shown: Sequence[Posting],
    household: Iterable[Posting],
    reissues: Reissues,
) -> Posting:
    """A slip in the number must not reverse, or hide behind, something that is nothing like it.

    `shown` are the records that the row's question named.
    """
    typed, column = given.record or "", COLUMNS[given.kind]
    alike = [*(each.other.posting for each in found), *shown]
    is_edit = given.kind is AnswerKind.REPLACES and any(e.likeness is Likeness.EDIT for e in found)
    possible = (each for each in household if not is_edit or each.replaced_by)
    candidates = [
        e for e in dict.fromkeys((*alike, *possible)) if e.event_id and e is not new.posting
    ]
    named = [each for each in candidates if is_called(each, typed)] or [
        each for each in candidates if key(each.own.values.get("Reference", "")) == key(typed)
    ]
    if len(named) > 1:
        named = [each for each in named if key(typed).startswith(f"{each.label.lower()} ")]
    if len(named) != 1:
        advice = "Clear it, or look the record up in the payments, corrections or entries report."
        if likely := labels(found):
            advice = f"Did you mean {likely[0]}?"
        raise AnswerRefusal.UNKNOWN_RECORD.error(column=column, typed=typed, advice=advice)
    [posting], name = named, _name(named[0], typed)
    if posting not in alike and name and name.amount is None and reissues(name, None):
        own = posting.own
        target = word_target(
            name.kind, name.number, own.amount or ZERO, own.values["Currency"], own.day
        )
        raise AnswerRefusal.NUMBER_REISSUED.error(typed=typed, column=column, target=target)
    return posting


class AnswerLog:
    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._shared_number: int | None = None

    def add(
        self, kind: AnswerKind, sheet: str | None, *, shared: bool = False, **more: Any
    ) -> Answer:
        """`shared` is for the rows that one answer covers. `more` are fields of the `Answer`."""
        batch = self._batch
        number = own = batch.number(Answer)
        if shared:
            number = self._shared_number = self._shared_number or own
        number = more.pop("number", number)
        file = more.pop("source_file", batch.source)
        answer = Answer(
            own,
            number,
            kind.value,
            sheet,
            source_key(file),
            file,
            more.pop("tab", None),
            more.pop("row", None),
            batch.now,
            batch.actor.name,
            **more,
        )
        batch.add(answer)
        return answer

    def undo(self, answer: Answer, reason: str | None = None, *, shared: bool = False) -> Answer:
        return self.add(
            AnswerKind.UNDO,
            answer.sheet,
            shared=shared,
            source_file=answer.source_file,
            tab=answer.tab,
            row=answer.row,
            target_label=answer.target_label,
            posted_label=answer.posted_label,
            reason=reason,
            undoes_id=answer.id,
        )
