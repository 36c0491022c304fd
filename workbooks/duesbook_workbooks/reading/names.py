"""People's names and addresses, which come in one column or several."""

from collections.abc import Sequence
from functools import reduce

from duesbook_ledger.core.sheets.declaring import CLEAR
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.text import key, shortened
from duesbook_workbooks.cells import Broken, Cell, as_text, is_blank
from duesbook_workbooks.reading.values import UNPRINTABLE, bare_value


def joined(first: Cell, rest: Cell) -> Cell:
    """A name from its two columns. The first may hold the whole name already."""
    if is_blank(first) or is_blank(rest):
        return rest if is_blank(first) else first
    if not isinstance(first, str) or not isinstance(rest, str):
        return rest if isinstance(first, str) else first  # so that an error cell is refused
    whole = f" {key(rest)} " in f" {key(first.replace(',', ' '))} " and key(first) != key(rest)
    return first if whole else f"{first.strip()} {rest.strip()}"


def on_one_line(parts: Sequence[Cell]) -> Cell:
    """An address from its columns, and from the lines within each."""
    filled = [part for part in parts if not is_blank(part)]
    if broken := [part for part in filled if isinstance(bare_value(part), Broken)]:
        return broken[0]
    if filled and key(as_text(filled[0])) == CLEAR:
        return CLEAR
    texts = (part if isinstance(part, str) else as_text(part) for part in filled)
    lines = (line.strip(" ,") for text in texts for line in text.splitlines())
    return ", ".join(line for line in lines if line.strip("-")) or None


def name_in(cells: Sequence[Cell]) -> str | None:
    """The name beside a Member No. It is only a cross-check, so what is no name is left out."""
    texts = (UNPRINTABLE.sub("", v) for v in map(bare_value, cells) if isinstance(v, str))
    parts: list[Cell] = [text for text in texts if any(map(str.isalpha, text))]
    return shortened(str(reduce(joined, parts)), limits.NAME_LENGTH) if parts else None
