"""A canvas that makes no file, and keeps each cell as a reader would find it in one."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from io import BytesIO

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from duesbook_workbooks.cells import Cell, Tab
from duesbook_workbooks.files.gathering import place
from duesbook_workbooks.writing.canvas import Canvas, Content
from duesbook_workbooks.writing.style import Style

_LONGEST_TEXT = 32_767  # in a cell


class Transcript(Canvas):
    def __init__(self) -> None:
        super().__init__(Workbook(BytesIO(), {"in_memory": True}))
        self._rows: dict[str, list[Sequence[Cell]]] = defaultdict(list)
        self._as_read = cache(_as_read)  # so that equal cells share their memory too

    def write(self, tab: Worksheet, row: int, column: int, value: Content, look: Style) -> None:
        if value is not None and value != "":
            cell = self._as_read(value.value if isinstance(value, tuple) else value)
            place(self._rows[tab.name], row, column, cell)

    def tabs(self) -> dict[str, Tab]:
        names = [tab.name for tab in self.workbook.worksheets()]
        return {name: Tab(name, self._rows[name]) for name in names}


def _as_read(value: str | date | Decimal | int) -> Cell:
    if isinstance(value, str):
        return value.encode(errors="replace").decode()[:_LONGEST_TEXT]
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    return Decimal(f"{float(value):.15g}")  # all that Excel keeps
