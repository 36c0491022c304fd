"""A move-out's settlement, as a page to hand to the tenant."""

from typing import BinaryIO

from duesbook_ledger.core.values.money import spoken
from duesbook_ledger.core.values.text import spoken_date
from duesbook_ledger.modules.leasing.queries.settlement_papers import SettlementPaper
from duesbook_workbooks.pdf.pages import HEADLINE, NOTE, STRONG, WARNING, Column, Pages
from duesbook_workbooks.writing import style


def write_settlement_pdf(book_name: str, paper: SettlementPaper, out: BinaryIO) -> list[str]:
    """Gives the characters that the font lacked."""
    pages = Pages(out, book_name, f"Settlement for lease {paper.lease_no}")
    pages.begin("Settlement", f"lease {paper.lease_no}")
    pages.say(paper.name, HEADLINE, space_above=14)
    pages.say(f"Member No {paper.member_no}", NOTE, space_above=2)
    if paper.warning:
        pages.say(paper.warning, WARNING, space_above=12)
    for at, (label, fact) in enumerate(paper.facts.items()):
        pages.say(f"{label}: {fact}", space_above=2 if at else 12)
    pages.say(f"As the book stood on {spoken_date(paper.as_of)}.", NOTE, space_above=2)
    for part in paper.parts:
        pages.table([Column(part.title, 395), Column("Amount", 100, is_money=True)])
        for words, amount in part.lines:
            pages.row([words, spoken(amount, paper.currency)])
        pages.row([part.total_label, spoken(part.total, paper.currency)], STRONG, style.TINT)
    return pages.finish()
