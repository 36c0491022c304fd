"""A club's own headers and tabs, which it has told the book the meaning of once."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from duesbook_ledger.core.sheets.catalogue import SHEETS
from duesbook_ledger.core.sheets.columns import SHARED
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.errors import DuesbookError
from duesbook_ledger.core.values.text import key, stored_length
from duesbook_workbooks.cells import Cell, Tab, is_blank, quoted
from duesbook_workbooks.headers import header_key, parse_header
from duesbook_workbooks.layout import is_default_name, sheet_asked_for
from duesbook_workbooks.reading.tab_names import plainly_named

IGNORE = "(ignore)"

# From a header as typed to a column's title, or from `tab: NAME` to a sheet's name; or to IGNORE.
Mappings = Mapping[str, str]

_TAB = re.compile(r"\s*tab\s*:\s*(\S.*?)\s*", re.IGNORECASE)
# A club's list of payments may well have these headers too, and mean something else by them.
_SHARED_WORDS = frozenset(map(header_key, ("Title", "Address", "Notes", "Then")))
_TITLES = {
    header_key(title): title
    for columns in (SHARED, *(sheet.columns for sheet in SHEETS))
    for column in columns
    for title in (column.title, *column.second_part[:1])
}


def checked(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Mappings as people give them, with each column spelt as its title."""
    mappings = {}
    for header, column in pairs:
        if not parse_header(header).key or stored_length(header) > limits.CODE_LENGTH:
            raise DuesbookError(f"{quoted(header)} can't be a header. Give it as the file has it.")
        if tab := _TAB.fullmatch(header):
            mappings[f"tab: {tab[1]}"] = _checked_tab(tab[1], column)
            continue
        title = (
            IGNORE if header_key(column) == header_key(IGNORE) else _TITLES.get(header_key(column))
        )
        if title is None:
            raise DuesbookError(
                f"There is no column called {quoted(column)}. "
                f"Use a title such as Amount, or {IGNORE}."
            )
        # Every workbook goes by the mappings, and this one would misread those that are right.
        typed = parse_header(header).key
        if typed not in _SHARED_WORDS and (own := _TITLES.get(typed)):
            raise DuesbookError(f"{own} is one of duesbook's own headers. Rename it in the file.")
        mappings[header.strip()] = title
    return mappings


def _checked_tab(name: str, meaning: str) -> str:
    if any(key(name) == key(sheet.name) for sheet in SHEETS):
        raise DuesbookError(
            f"{quoted(name)} is one of duesbook's own sheets, in every workbook. "
            "Hide or rename the tab."
        )
    return IGNORE if header_key(meaning) == header_key(IGNORE) else sheet_asked_for(meaning).name


def mapped(tabs: Sequence[Tab], mappings: Mappings) -> Sequence[Tab]:
    """The tabs with those meanings. Doing this twice changes nothing more."""
    meanings, titles = {}, {}
    for own, meaning in mappings.items():
        if tab := _TAB.fullmatch(own):
            meanings[key(tab[1])] = meaning
        else:
            titles[parse_header(own).key] = meaning
    # Any workbook may have a Sheet1, so its answer holds only where the question could come up.
    if meanings and not any(plainly_named(tab) for tab in tabs if not tab.hidden):
        meanings = {name: each for name, each in meanings.items() if not is_default_name(name)}
    told = [_told(tab, meanings.get(key(tab.name or ""))) for tab in tabs]
    return [_mapped(tab, titles) for tab in told] if titles else told


def _told(tab: Tab, meaning: str | None) -> Tab:
    if meaning is None or tab.sheet:
        return tab
    return replace(tab, ignored=True) if meaning == IGNORE else replace(tab, sheet=meaning)


def _mapped(tab: Tab, titles: Mapping[str, str]) -> Tab:
    sheet = plainly_named(tab)
    its_own = {header_key(column.title) for column in sheet.columns} if sheet else set()

    def renamed(cell: Cell) -> Cell:
        header = parse_header(cell)
        if (title := titles.get(header.key)) is None or (header.key in its_own and title != IGNORE):
            return cell
        if title == IGNORE:
            return f"Ignored: {cell}"
        return f"{title} ({header.unit})" if header.unit else title

    # Only the first row that could be the headers, and its repeats: a member may be called "Who".
    for row in islice((row for row in tab.rows if row), limits.MAX_HEADER_ROW):
        if sum(not is_blank(cell) for cell in row) > 1:
            if (headers := list(map(renamed, row))) != list(row):
                return replace(tab, rows=[headers if each == row else each for each in tab.rows])
            if sum(parse_header(cell).key in _TITLES for cell in row) > 1:
                break
    return tab
