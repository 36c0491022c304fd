"""A letter to a payer, apart from how it travels: the same words make the email and the page."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from duesbook_ledger.core.jobs.letters import Letter
from duesbook_ledger.core.values.records import Member
from duesbook_ledger.core.values.text import spoken_date


class Line(NamedTuple):
    day: date | None
    words: str
    amount: str
    is_total: bool = False


class Section(NamedTuple):
    heading: str | None
    lines: Sequence[Line] = ()
    words: Sequence[str] = ()  # each on a line of its own, after the figures


class Paper(NamedTuple):
    to: Member
    title: str
    day: date
    sections: Sequence[Section]
    paying: Section  # where, and with what reference

    @property
    def greeting(self) -> str:
        return f"Dear {' '.join(self.to.name.split())},"


def as_email(paper: Paper, club: str) -> Letter:
    blocks = ("\n".join(_text(section)) for section in (*paper.sections, paper.paying))
    text = "\n\n".join([paper.greeting, *blocks, club])
    return Letter(f"{club}: {paper.title}", text, "")


def _text(section: Section) -> Iterator[str]:
    """Nothing is set in columns, since mail is seldom read in a typeface that keeps them."""
    if section.heading:
        yield section.heading
    for day, words, amount, _ in section.lines:
        when = f"{spoken_date(day)}, " if day else ""
        yield f"  {when}{' '.join(words.split())}: {amount}"
    yield from (f"  {each}" if section.heading else each for each in section.words)
