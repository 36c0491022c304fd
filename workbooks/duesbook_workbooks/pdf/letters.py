"""Letters to post. Folded in three, each shows its address in the window of a DL envelope."""

from collections.abc import Sequence
from typing import BinaryIO

from duesbook_ledger.core.jobs.papers import Paper, Section
from duesbook_ledger.core.values.records import Member
from duesbook_ledger.core.values.text import spoken_date
from duesbook_workbooks.pdf.pages import NOTE, PLAIN, STRONG, WARNING, WIDTH, Column, Pages

_TEXT, _HEADING = PLAIN._replace(size=10), STRONG._replace(size=11)
_DATE_WIDTH, _AMOUNT_WIDTH = 70, 90
_LINE_HEIGHT = 18


def write_letters(
    club: str, papers: Sequence[Paper], out: BinaryIO, *, preview: bool = False
) -> list[str]:
    """Gives the characters that the font lacked."""
    pages = Pages(out, club, "Letters")
    for paper in papers:
        pages.begin(paper.title, paper.to.member_no)
        pages.address(_address(paper.to))
        is_beside = pages.beside_address(paper.paying.heading or "", paper.paying.words)
        if preview:
            pages.say("Preview: not recorded as sent", WARNING)
        pages.say(f"{spoken_date(paper.day)}, Member No {paper.to.member_no}", NOTE)
        pages.say(paper.greeting, _TEXT, space_above=8)
        for section in paper.sections if is_beside else (*paper.sections, paper.paying):
            _section(pages, section)
    return pages.finish()


def _address(member: Member) -> list[str]:
    lines = (member.address or "").split(",")
    has_title = member.title and not member.name.startswith(f"{member.title} ")
    name = f"{member.title} {member.name}" if has_title else member.name
    return [each.strip() for each in (name, *lines, member.postcode or "") if each.strip()]


def _section(pages: Pages, section: Section) -> None:
    pages.keep_together((min(len(section.lines), 3) + len(section.words) + 2) * _LINE_HEIGHT)
    if section.heading:
        pages.say(section.heading, _HEADING, space_above=10)
    if section.lines:
        dated = [Column("", _DATE_WIDTH)] * any(line.day for line in section.lines)
        words = Column("", WIDTH - _AMOUNT_WIDTH - _DATE_WIDTH * len(dated))
        columns = [*dated, words, Column("", _AMOUNT_WIDTH, is_money=True)]
        pages.table(columns, padding=2, space_above=5)
        for line in section.lines:
            day = [spoken_date(line.day) if line.day else ""] * len(dated)
            pages.row([*day, line.words, line.amount], STRONG if line.is_total else PLAIN)
    for each in section.words:
        pages.say(each, _TEXT, space_above=2 if section.heading else 8)
