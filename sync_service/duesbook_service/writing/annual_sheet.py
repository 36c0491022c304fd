"""The annual accounts as a workbook: a tab for each statement, after the notes and signatures."""

from typing import BinaryIO

from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.values.results import Status
from duesbook_ledger.modules.accounts.annual.paper import SIGNERS, AnnualAccounts, annual_accounts
from duesbook_workbooks.writing import style
from duesbook_workbooks.writing.canvas import Canvas, new_workbook
from duesbook_workbooks.writing.listing import HEADER_ROW, width_of
from duesbook_workbooks.writing.section_sheet import add_section_tab

_MOST_FUND_COLUMNS = 6
_LABEL_WIDTH, _WORDS_WIDTH = 24, 84
_BLANKS = f"Signature {'_' * 24}    Name {'_' * 20}    Date {'_' * 10}"


def write_annual_workbook(book: Book, year: int, out: BinaryIO) -> None:
    paper = annual_accounts(book, year, most_fund_columns=_MOST_FUND_COLUMNS)
    title = f"{paper.title} for {paper.year}"
    with new_workbook(out, title) as canvas:
        _add_front(canvas, paper, title)
        for table, about in paper.statements:
            subtitle = f"for {paper.book_name}: {title.lower()}."
            add_section_tab(canvas, table, subtitle, about)


def _add_front(canvas: Canvas, paper: AnnualAccounts, title: str) -> None:
    subtitle = f"from the book of {paper.book_name}"
    tab = canvas.add_output_tab("Annual accounts", title, subtitle, landscape=False)
    tab.set_column(0, 0, _LABEL_WIDTH)
    tab.set_column(1, 1, _WORDS_WIDTH)
    lines = [
        ("Organisation", paper.book_name, style.LEAD),
        ("Period", paper.period, style.TEXT),
        *(("Take care", each, style.status(Status.REFUSED)) for each in paper.cautions),
        *((name, words, style.TEXT) for name, words in paper.notes),
        *((signer, f"{words}\n\n\n{_BLANKS}", style.TEXT) for signer, words in SIGNERS.items()),
    ]
    for row, (label, words, look) in enumerate(lines, HEADER_ROW):
        height = sum(-(-width_of(each) // _WORDS_WIDTH) for each in words.split("\n"))
        tab.set_row(row, style.wrapped_height(height) + 6)
        canvas.write(tab, row, 0, label, style.LEAD)
        canvas.write(tab, row, 1, words, look)
