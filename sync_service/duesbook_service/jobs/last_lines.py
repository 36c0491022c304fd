"""A last line with no ending. Many programs write every file so, but so does a copy that stalls.

Half a workbook can't be read at all, but half a line can: 120 would be read as 12.
"""

import re
from collections.abc import Sequence

from babel.numbers import get_currency_precision, get_decimal_symbol

from duesbook_ledger.errors import DuesbookError
from duesbook_ledger.settings import Settings
from duesbook_workbooks.bank import is_statement
from duesbook_workbooks.cells import Tab
from duesbook_workbooks.files import is_workbook
from duesbook_workbooks.files.delimited import read_delimited
from duesbook_workbooks.layout import Layout, examine
from duesbook_workbooks.mappings import Mappings, mapped
from duesbook_workbooks.sheets import Kind

_WIDE = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_TAIL_BYTES = 2**14
_STATEMENT_END = re.compile(
    r"(?:</(?:OFX|(?:\w+:)?Document)>(?:\s|<!--.*?-->|<\?.*?\?>)*+|\n-|\}"
    # An MT940 balance. Were it cut, the statement would disagree with it.
    r"|[\r\n]:6(?:2[FM]|[45]):[CD]\d{6}[A-Z]{3}\d+,\d*)[ \x03]*\Z",
    re.IGNORECASE | re.DOTALL,
)
_FULL_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[-/. ]\w+[-/. ]\d{4}")
_FIGURE = re.compile(r"\W*\d[\d\W]*")
_PLACES = re.compile(r"(?<=\d)[.,]\d*[^.,\d]*\Z")
_REMARKS = ("method", "reference", "row_id", "reason", "description", "name", "email")


def whole_lines(content: bytes) -> bytes:
    """Without a last line that has no ending, unless it is how a statement ends."""
    encoding = _encoding(content)
    width = len("\n".encode(encoding))
    if is_workbook(content) or _STATEMENT_END.search(_tail(content)):
        return content
    end = 0
    for ending in ("\n".encode(encoding), "\r".encode(encoding)):
        at = content.rfind(ending)
        while at > 0 and at % width:  # the halves of two other characters
            at = content.rfind(ending, 0, at + width - 1)
        end = max(end, at + width if at >= 0 else 0)
    return content[:end] if content[end:].strip(b" \t\x1a\0") else content


def looks_whole(content: bytes, name: str, settings: Settings, mappings: Mappings) -> bool:
    """Whether the last line has every cell, and no sign of a cut that changes money or member."""
    try:
        *above, last = read_delimited(content, name) or [()]
        if not above or above != read_delimited(whole_lines(content), name):
            return False  # cut inside a character or a quoted cell
    except DuesbookError:
        return False
    layout = None
    if not is_statement(content, name, mappings):
        found = examine(mapped([Tab(None, [*above, last])], mappings)[0], name)
        layout = found if isinstance(found, Layout) else None
    top = layout.header_index if layout else max(range(len(above)), key=lambda n: len(above[n]))
    if top >= len(above) or not last or len(last) < len(above[top]):
        return False
    if _tail(content).endswith('"'):
        return True
    at = len(last) - 1
    cell = str(last[at] or "")
    others = [str(row[at] or "") if at < len(row) else "" for row in above[top + 1 :] if row]
    if layout and _is_remark(layout, at, cell, others):
        return True
    return _is_complete(cell, others, settings)


def _is_remark(layout: Layout, at: int, cell: str, others: Sequence[str]) -> bool:
    """Whether the column says neither how much nor whose."""
    column = next((each for each, place in layout.columns.items() if place == at), None)
    if column is None:  # a grid's amounts are under headers that name no column
        return bool(cell or any(others)) and not any(map(_FIGURE.fullmatch, [cell, *others]))
    if column.kind in (Kind.WORD, Kind.YES_NO) and cell:
        return True  # half a word is refused
    return column.field in _REMARKS


def _is_complete(cell: str, others: Sequence[str], settings: Settings) -> bool:
    """Whether it plainly ends, or goes as far as each of the cells above it."""
    filled = set(filter(None, others))
    if not cell:
        return bool(others) and not filled
    if _FULL_DATE.fullmatch(cell):
        return True
    if places := _PLACES.search(cell):
        theirs = {_shape(found[0]) for each in filled if (found := _PLACES.search(each))}
        coins = "9" * get_currency_precision(settings.currency)
        usual = get_decimal_symbol(settings.locale) + coins
        ours = _shape(places[0])
        if coins and ours == usual:
            return not any(each.startswith(f"{ours}9") for each in theirs)
        return theirs == {ours}
    if cell in filled and not any(map(str.isdigit, cell)):
        return not any(each.startswith(cell) for each in filled - {cell})
    return bool(filled) and all(_shape(cell).startswith(_shape(each)) for each in filled)


def _shape(text: str) -> str:
    return re.sub(r"\d", "9", re.sub(r"[^\W\d]", "a", text))


def _encoding(content: bytes) -> str:
    """Enough of it to find a line's end."""
    return next((e for e in _WIDE if content.startswith("\ufeff".encode(e))), "latin-1")


def _tail(content: bytes) -> str:
    start = max(0, len(content) - _TAIL_BYTES) // 4 * 4
    return content[start:].decode(_encoding(content), errors="replace")
