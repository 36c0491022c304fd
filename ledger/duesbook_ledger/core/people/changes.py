"""The change log of editable records, and how it tells an out-of-date row from a new edit.

Old copies of a workbook get posted. A row that would put back a value which has since been
replaced is held, so that an old copy can't quietly undo someone's work.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from enum import StrEnum

from duesbook_ledger.core.journal.batch import Batch
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.records import RecordChange
from duesbook_ledger.core.values.refusals import Hold
from duesbook_ledger.core.values.rows import Row
from duesbook_ledger.core.values.text import key, shortened, spoken_date

Subject = tuple[str, int]  # the kind of record, and its number
Edits = Mapping[str, tuple[str | None, str | None]]  # by column title: old value, new value


class Cause(StrEnum):
    ADDED = "added"
    EDITED = "edited"
    CONFIRMED = "confirmed"
    CHANGE_OF_TYPE = "change of type"
    MERGE = "merge"


class ChangeLog:
    def __init__(self, batch: Batch, earlier: Iterable[RecordChange]) -> None:
        self._batch = batch
        self._by_subject: defaultdict[Subject, list[RecordChange]] = defaultdict(list)
        self._added_by: dict[tuple[str, str | None], RecordChange] = {}
        self._stated: dict[Subject, tuple[Row, Mapping[str, str | None]]] = {}
        for change in earlier:
            self._know(change)

    def history(self, subject: Subject, field: str) -> list[RecordChange]:
        return [each for each in self._by_subject.get(subject, ()) if each.field == field]

    def added_by(self, kind: str, row_id: str) -> RecordChange | None:
        return self._added_by.get((kind, key(row_id)))

    def state(self, subject: Subject, row: Row, values: Mapping[str, str | None]) -> None:
        """Remember what a row of this post says that a record holds."""
        self._stated.setdefault(subject, (row, values))

    def check(
        self, subject: Subject, name: str, row: Row, edits: Edits, unquoted: Collection[str] = ()
    ) -> None:
        """Hold edits that contradict another row of this post, or that go back in time."""
        other, stated = self._stated.get(subject, (row, {}))
        for field, (current, whole) in edits.items():
            typed = whole and shortened(whole, limits.EMAIL_LENGTH)
            is_quoted = field not in unquoted
            history = self.history(subject, field)
            if field in stated:
                raise Hold.ROWS_DISAGREE.error(
                    other=f"{other.tab} row {other.number}", subject=name, field=field
                )
            # Every field starts empty, so emptying one is out of date only if done before.
            replaced = [
                each
                for index, each in enumerate(history)
                if each.old_value == typed and (typed is not None or index)
            ]
            if replaced and not row.confirm:
                raise Hold.SUPERSEDED.error(
                    field=field,
                    typed=(typed or "nothing") if is_quoted else "what this row says",
                    current=(replaced[-1].new_value or "nothing")
                    if is_quoted
                    else "something else",
                    day=spoken_date(
                        replaced[-1].changed_at.astimezone(self._batch.settings.zone).date()
                    ),
                )
            confirmed = (Cause.CONFIRMED, typed, self._batch.source)
            if self._batch.source and any(
                (each.cause, each.new_value, each.source_file) == confirmed for each in history
            ):
                now = (current or "nothing") if is_quoted else "something else"
                raise Hold.SUPERSEDED_AGAIN.error(field=field, current=now)

    def log(self, subject: Subject, row: Row, edits: Edits, cause: Cause | None = None) -> None:
        batch = self._batch
        cause = cause or (Cause.CONFIRMED if row.confirm else Cause.EDITED)
        for field, (old, new) in edits.items():
            change = RecordChange(
                batch.number(RecordChange),
                *subject,
                field,
                old and shortened(old, limits.EMAIL_LENGTH),
                new and shortened(new, limits.EMAIL_LENGTH),
                batch.now,
                batch.actor.name,
                batch.source,
                row.row_id and key(row.row_id),
                cause.value,
            )
            batch.add(change)
            self._know(change)

    def _know(self, change: RecordChange) -> None:
        self._by_subject[change.record_kind, change.record_id].append(change)
        if change.cause == Cause.ADDED and change.row_id:
            self._added_by[change.record_kind, change.row_id] = change


def edits_between(was: Mapping[str, str | None], now: Mapping[str, str | None]) -> Edits:
    return {
        field: (was[field], value)
        for field, value in now.items()
        if key(was[field] or "") != key(value or "")
    }


def describe(edits: Edits) -> str:
    def change(old: str | None, new: str | None) -> str:
        if not new:
            return "cleared"
        return f"changed from {old} to {new}" if old else f"set to {new}"

    return "; ".join(f"{field} {change(*values)}" for field, values in edits.items())
