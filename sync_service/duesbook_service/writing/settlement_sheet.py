"""A move-out's settlement as a sheet that prints on one page, with live totals."""

from decimal import Decimal

from xlsxwriter.utility import xl_range

from duesbook_ledger.core.values.results import Status
from duesbook_ledger.core.values.text import spoken_date
from duesbook_ledger.modules.leasing.queries.settlement_papers import SettlementPaper
from duesbook_workbooks.writing import style
from duesbook_workbooks.writing.canvas import Formula, Out, new_workbook, rounded
from duesbook_workbooks.writing.listing import width_of
from duesbook_workbooks.writing.style import Style

_WORDS_WIDTH = 72


def write_settlement_sheet(book_name: str, paper: SettlementPaper, out: Out) -> None:
    title = f"Settlement for lease {paper.lease_no}"
    subtitle = f"from the book of {book_name}, as of {spoken_date(paper.as_of)}"
    money = style.amount(paper.currency)
    with new_workbook(out, title) as canvas:
        tab = canvas.add_output_tab("Settlement", title, subtitle, landscape=False)
        tab.set_column(0, 0, _WORDS_WIDTH)
        tab.set_column(1, 1, max(18, *(width_of(part.total) for part in paper.parts)))

        def say(row: int, words: str, look: Style) -> None:
            if (width := width_of(words)) > _WORDS_WIDTH:
                tab.set_row(row, style.wrapped_height(width / _WORDS_WIDTH))
            canvas.write(tab, row, 0, words, look)

        fact = style.TEXT._replace(bottom=None, bottom_color=None)
        heading = [(f"{paper.name} ({paper.member_no})", fact._replace(bold=True))]
        heading += [(f"{label}: {words}", fact) for label, words in paper.facts.items()]
        if paper.warning:
            heading.append((paper.warning, style.status(Status.REFUSED)._replace(bold=True)))
        for row, (words, look) in enumerate(heading, 3):
            say(row, words, look)

        for part in paper.parts:
            row = top = row + 2
            canvas.write_header(tab, top, [part.title], [f"Amount, {paper.currency}"])
            for row, (words, amount) in enumerate(part.lines, top + 1):
                say(row, words, style.TEXT)
                canvas.write(tab, row, 1, amount, money)
            total: Decimal | Formula = part.total
            if part.lines:
                total = rounded(f"SUM({xl_range(top + 1, 1, row, 1)})", part.total, paper.currency)
            row += 1
            say(row, part.total_label, style.total(style.TEXT))
            canvas.write(tab, row, 1, total, style.total(money))
