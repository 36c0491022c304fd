"""The page docs/sheets.md, written from the declarations so that it can't disagree with them.

`python -m duesbook_workbooks.sheet_reference docs/sheets.md` writes it again.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from duesbook_ledger.core.sheets.catalogue import SHEETS
from duesbook_ledger.core.sheets.columns import ANSWERS, SHARED
from duesbook_ledger.core.sheets.declaring import CLEAR, Column, Words
from duesbook_ledger.core.values.text import listed

_OPENING = """\
# Sheets

<!-- Written by `python -m duesbook_workbooks.sheet_reference docs/sheets.md`. -->

Required columns are bold. Their order, letter case and spacing don't matter, and other columns are
left alone. A name in italics is used only when no other header fits. [Files](files.md) says how
tabs are recognised and how cells are read.
"""


def reference_page() -> str:
    lines = [_OPENING]
    for sheet in SHEETS:
        about = f"{sheet.help} Posting it needs the {sheet.role} role or a higher one."
        if sheet.aliases:
            about += f" The tab may also be called {listed(sheet.aliases, 'or')}."
        if sheet.module:
            about += f" It is in a workbook made with `template --{sheet.module}`."
        columns = (*sheet.columns, *(ANSWERS if sheet.moves_money else ()))
        lines += [f"## {sheet.name}\n", f"{about}\n", *_table(columns), ""]
    lines += ["## On every sheet\n", *_table([c for c in SHARED if c not in ANSWERS]), ""]
    return "\n".join(lines)


def _table(columns: Sequence[Column]) -> Iterator[str]:
    yield "| Column | Holds | Also called |"
    yield "|---|---|---|"
    for column in columns:
        title = f"**{column.title}**" if column.must_be_filled else column.title
        holds = column.help
        if column.max_length:
            holds += f" Up to {column.max_length} characters."
        if column.clearable:
            holds += f" `{CLEAR}` erases it."
        if column.words and (spellings := _spellings(column.words)):
            holds += f" Also understood: {spellings}."
        if column.module:
            holds += f" Only a workbook with {column.module} shows it."
        others = ", ".join((*column.aliases, *(f"*{name}*" for name in column.fallbacks)))
        yield f"| {title} | {holds} | {others} |"


def _spellings(words: Words) -> str:
    others: defaultdict[object, list[str]] = defaultdict(list)
    for word, meaning in words.meanings.items():
        if word not in words.offered:
            others[meaning].append(word)
    return "; ".join(f"{listed(each, 'or')} for {meaning}" for meaning, each in others.items())


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(reference_page(), encoding="utf-8", newline="\n")
