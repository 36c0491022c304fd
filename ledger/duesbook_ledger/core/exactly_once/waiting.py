"""The questions that wait for a person, and the answers that can still be undone."""

from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.exactly_once.contents import Content
from duesbook_ledger.core.exactly_once.holds import LIKENESS_OF_CODE
from duesbook_ledger.core.exactly_once.look_alikes import Likeness
from duesbook_ledger.core.exactly_once.questions import (
    ABOUT_LISTS,
    about_lost_rows,
    lost_rows,
    place_of,
)
from duesbook_ledger.core.sheets.catalogue import is_private
from duesbook_ledger.core.storage.answer_tables import questions
from duesbook_ledger.core.storage.loading import load
from duesbook_ledger.core.storage.reversals import reversals_of
from duesbook_ledger.core.values.records import Question, QuestionKind, QuestionState
from duesbook_ledger.core.values.rows import CorrectionRow


class OpenQuestion(NamedTuple):
    number: int
    kind: QuestionKind
    since: datetime
    file: str | None
    where: str
    content: str  # the row's cells, in words
    message: str
    records: tuple[str, ...]  # that the row looks like, or that the list has lost
    is_look_alike: bool  # and so one answer for its whole file covers it
    has_slipped: bool  # it is in the book already, and is mended in its workbook
    amount: Decimal | None
    currency: str | None


def unsettled_questions(connection: sa.Connection) -> list[Question]:
    states = QuestionState.OPEN.value, QuestionState.DISMISSED.value
    return load(connection, Question, questions.c.QuestionState, states)


def open_questions(connection: sa.Connection, *, sees_debits: bool = True) -> list[OpenQuestion]:
    """A list is not asked about for rows that a held row's question shows, or that are reversed."""
    stored = load(connection, Question, questions.c.QuestionState, [QuestionState.OPEN.value])
    stored = [each for each in stored if sees_debits or not is_private_question(each)]
    edits = [each for each in stored if LIKENESS_OF_CODE.get(each.code) in _OF_A_LOST_ROW]
    shown = {each.like_event_id for each in edits}
    being_asked = {each.source_key for each in edits}
    lists = (each for each in stored if each.kind in ABOUT_LISTS)
    reversed_ = reversals_of(connection, (row.event_id for e in lists for row in lost_rows(e)))
    found = []
    for each in stored:
        if each.kind not in ABOUT_LISTS:
            found.append(_about_row(each))
        elif not (each.kind == QuestionKind.CLEARED and each.source_key in being_asked):
            lost = [
                row
                for row in lost_rows(each)
                if row.event_id not in shown and row.event_id not in reversed_
            ]
            if lost:
                records = tuple(row.label for row in lost)
                found.append(_open(each, "", about_lost_rows(each.kind, lost), records))
    return found


_OF_A_LOST_ROW = (Likeness.EDIT, Likeness.SLIPPED)


def _about_row(question: Question) -> OpenQuestion:
    row = Content.decode(question.content) if question.content else None
    content = row.in_words() if row else ""
    message = question.message or "Post its file again to see why."
    if row and row.has_personal_fault:
        message = (
            "A personal detail, such as Date of Birth, can't be read. Check its file to see why."
        )
    return _open(question, content, message, tuple((question.like_labels or "").split()))


def _open(question: Question, content: str, message: str, records: tuple[str, ...]) -> OpenQuestion:
    is_look_alike = question.kind == QuestionKind.HELD and LIKENESS_OF_CODE.get(
        question.code
    ) not in (None, Likeness.SLIPPED)
    return OpenQuestion(
        question.id,
        QuestionKind(question.kind),
        question.since,
        question.source_file,
        place_of(question),
        content,
        message,
        records,
        is_look_alike,
        LIKENESS_OF_CODE.get(question.code) is Likeness.SLIPPED,
        question.amount,
        question.currency,
    )


def is_private_question(question: Question) -> bool:
    if question.sheet == CorrectionRow.sheet and question.row and question.content:
        is_like_an_entry = (question.like_labels or "").startswith("E")  # a refund, as an expense
        return is_like_an_entry or "member_no" not in Content.decode(question.content).cells
    return is_private(question.sheet)
