"""The annual accounts as pages to sign."""

import io
from dataclasses import replace
from typing import BinaryIO

from duesbook_ledger.core.reporting.sections import folded
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.modules.accounts.annual.paper import SIGNERS, AnnualAccounts, annual_accounts
from duesbook_workbooks.pdf.pages import HEADLINE, NOTE, STRONG, WARNING, Pages
from duesbook_workbooks.pdf.sections import draw_sections, height_of

MOST_PAGES = 8
_MOST_FUND_COLUMNS = 4
# The size of type and the most lines in a section, tried in turn until the accounts fit.
_FITS = ((9, None), (8, None), (8, 70), (8, 50), (8, 35), (8, 20), (8, 10), (8, 5))
_HEADING_HEIGHT = 50
_SIGNATURES_HEIGHT = 262


def write_annual_pdf(book: Book, year: int, out: BinaryIO) -> list[str]:
    """Gives the characters that the font lacked."""
    paper = annual_accounts(book, year, most_fund_columns=_MOST_FUND_COLUMNS)
    for size, most_lines in _FITS:
        draft = io.BytesIO()
        pages = _drawn(paper, draft, size, most_lines)
        if pages.count <= MOST_PAGES:
            break
    lacking = pages.finish()
    out.write(draft.getvalue())
    return lacking


def _drawn(paper: AnnualAccounts, out: BinaryIO, size: int, most_lines: int | None) -> Pages:
    pages = Pages(out, paper.book_name, f"{paper.title} for {paper.year}")
    pages.begin(paper.title, paper.year)
    pages.say(paper.period, NOTE._replace(size=11), space_above=2)
    for at, caution in enumerate(paper.cautions):
        pages.say(caution, WARNING._replace(size=9.5), space_above=3 if at else 10)
    for number, (whole, about) in enumerate(paper.statements, 1):
        table = replace(whole, rows=list(folded(whole.rows, lambda _: most_lines)))
        is_kept_whole = number > 1 and most_lines is None
        pages.keep_together(_HEADING_HEIGHT + (height_of(table, size) if is_kept_whole else 80))
        pages.say(f"{number}. {table.title}", HEADLINE, space_above=18)
        is_folded = len(table.rows) < len(whole.rows)
        more = " The smallest lines are added together here; the workbook has each." * is_folded
        pages.say(about + more, NOTE, space_above=2)
        draw_sections(pages, table, size, space_above=6)

    pages.keep_together(_HEADING_HEIGHT + 50 * len(paper.notes))
    pages.say(f"{len(paper.statements) + 1}. Notes", HEADLINE, space_above=18)
    for title, words in paper.notes:
        pages.keep_together(40)
        pages.say(title, STRONG, space_above=7)
        pages.say(words, space_above=1)
    pages.keep_together(_SIGNATURES_HEIGHT)
    pages.say(f"{len(paper.statements) + 2}. Signatures", HEADLINE, space_above=18)
    for signer, words in SIGNERS.items():
        pages.say(signer, STRONG, space_above=14)
        pages.say(words)
        pages.blanks({"Signature": 205, "Name": 180, "Date": 110})
    return pages
