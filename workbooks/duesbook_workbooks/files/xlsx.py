"""Excel workbooks: values from calamine, completed by a survey of each sheet's XML.

Every tab is surveyed, and the limits checked, before calamine is asked for any of them. Macros are
never run, and formulas give the value that was saved with them.
"""

import io
import math
import zlib
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from typing import NamedTuple
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook

from duesbook_ledger import limits
from duesbook_ledger.errors import DuesbookError, TooLargeError
from duesbook_ledger.text import key
from duesbook_workbooks import number_formats
from duesbook_workbooks.cells import (
    SERIAL_ONE,
    Broken,
    Cell,
    Formatted,
    Tab,
    clock_text,
    column_letters,
    quoted,
)
from duesbook_workbooks.files.survey import Survey, survey

_WORKBOOK = "xl/workbook.xml"
_LARGEST_PART_BYTES = 64 * 2**20  # of those parsed whole: the list of tabs, and the styles
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}  # the built-in currency formats name no currency
_TRUE = ("1", "true")
_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(ElementTree.ParseError, LookupError, ValueError, OverflowError, CalamineError),
)


class _Worksheet(NamedTuple):
    name: str
    part: str
    hidden: bool


def read_workbook(content: bytes, name: str, *, unhide: str | None = None) -> list[Tab]:
    """Every worksheet as a tab. Hidden ones come without their cells, except for `unhide`."""
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            _check_archive(archive, name)
            workbook = _parse(archive, _WORKBOOK)
            from_1904 = _flag(workbook, "workbookPr", "date1904")
            calculated = not _flag(workbook, "calcPr", "fullCalcOnLoad")
            formats = _formats_that_matter(archive)
            worksheets = _worksheets(archive, workbook)
            surveys: dict[str, Survey] = {}
            for worksheet in worksheets:
                if not worksheet.hidden or key(worksheet.name) == key(unhide or ""):
                    with archive.open(worksheet.part) as xml:
                        surveys[worksheet.name] = survey(xml, formats, calculated=calculated)
        _check_extents(surveys, name)

        tabs = []
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as values:
            for title, _, _ in worksheets:
                if found := surveys.get(title):
                    rows = _rows(values, title, found, formats)
                    tabs.append(Tab(title, rows, dates_from_1904=from_1904, merged=found.merged))
                else:
                    tabs.append(Tab(title, [], hidden=True))
        return tabs
    except BaseException as error:
        # A panic in calamine is not an `Exception`, and its class can't be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise DuesbookError(f"{name} is damaged; open it in Excel and save it again.") from error


def _check_archive(archive: ZipFile, name: str) -> None:
    if _WORKBOOK not in archive.namelist():
        raise DuesbookError(f"{name} is not an .xlsx workbook; save it as one, or as a CSV file.")
    if sum(part.file_size for part in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
        limit = limits.MAX_UNPACKED_BYTES >> 20
        raise TooLargeError(f"{name} unpacks to over {limit} MiB; post it in parts.")
    # zipfile stops at the size that a part declares, and calamine doesn't. It reads this one whole.
    for part in archive.namelist():
        if part.lower() == "xl/sharedstrings.xml":
            with archive.open(part) as strings:
                while strings.read(2**20):
                    pass


def _check_extents(surveys: dict[str, Survey], name: str) -> None:
    for title, found in surveys.items():
        if found.height * found.width - found.filled > limits.MAX_EMPTY_CELLS:
            raise TooLargeError(
                f"The tab {quoted(title)} of {name} has stray cells as far as column "
                f"{column_letters(found.width - 1)} and row {found.height}; delete what lies "
                "outside its table."
            )
    if sum(found.filled for found in surveys.values()) > limits.MAX_CELLS:
        raise TooLargeError(f"{name} has over {limits.MAX_CELLS:,} cells; post it in parts.")


def _parse(archive: ZipFile, part: str) -> ElementTree.Element:
    with archive.open(part) as xml:
        return ElementTree.fromstring(xml.read(_LARGEST_PART_BYTES))


def _flag(workbook: ElementTree.Element, element: str, attribute: str) -> bool:
    return any(found.get(attribute) in _TRUE for found in workbook.iterfind(f"{{*}}{element}"))


def _worksheets(archive: ZipFile, workbook: ElementTree.Element) -> list[_Worksheet]:
    links = {link.get("Id"): link for link in _parse(archive, "xl/_rels/workbook.xml.rels")}
    parts = {part.lower(): part for part in archive.namelist()}
    worksheets = []
    for sheet in workbook.iterfind("{*}sheets/{*}sheet"):
        link = links.get(next((v for a, v in sheet.items() if a.endswith("}id")), ""))
        if link is not None and link.attrib["Type"].endswith("/worksheet"):  # and not a chart
            target = link.attrib["Target"].lower()
            part = parts[target[1:] if target.startswith("/") else f"xl/{target}"]
            hidden = sheet.get("state", "visible") != "visible"
            worksheets.append(_Worksheet(sheet.attrib["name"], part, hidden))
    if len(worksheets) > limits.MAX_TABS:
        raise TooLargeError(f"The workbook has over {limits.MAX_TABS} tabs; post it in parts.")
    return worksheets


def _formats_that_matter(archive: ZipFile) -> dict[int, str]:
    """By style number, the number formats that change what a number means."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = _parse(archive, "xl/styles.xml")
    codes = _BUILT_IN_FORMATS | {
        found.attrib["numFmtId"]: found.get("formatCode", "")
        for found in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (codes.get(xf.get("numFmtId", ""), "") for xf in styles.iterfind("{*}cellXfs/{*}xf"))
    return {style: code for style, code in enumerate(used) if number_formats.matters(code)}


def _rows(
    workbook: CalamineWorkbook, title: str, found: Survey, formats: dict[int, str]
) -> list[Sequence[Cell]]:
    sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)  # the survey has them
    convert = _Cells().__getitem__
    rows: list[Sequence[Cell]] = []
    if sheet.start is not None:
        margin: list[Cell] = [None] * sheet.start[1]
        for values in sheet.iter_rows():
            if values.count("") == len(values):
                rows.append(())
                continue
            while values[-1] == "":
                values.pop()
            # As keys, True and 1.0 are the same.
            rows.append(margin + [v if type(v) is bool else convert(v) for v in values])

    formatted = cache(Formatted)
    for row, column, style in found.styled:
        cells = rows[row] if row < len(rows) else ()
        if isinstance(cells, list) and column < len(cells) and type(cells[column]) is Decimal:
            cells[column] = formatted(cells[column], formats[style])
    for (row, column), broken in found.broken.items():
        rows += [()] * (row + 1 - len(rows))
        cells = rows[row]
        if not isinstance(cells, list):
            cells = rows[row] = []
        cells += [None] * (column + 1 - len(cells))
        cells[column] = broken
    return rows


class _Cells(dict[object, Cell]):
    """The cell for each distinct value from calamine. This is where floats end."""

    def __missing__(self, value: object) -> Cell:
        cell: Cell
        if isinstance(value, float | int):
            # Excel shows, and keeps of what is typed, 15 digits.
            cell = Decimal(f"{value:.15g}") if math.isfinite(value) else Broken("#NUM!")
        elif isinstance(value, timedelta):
            cell = clock_text(value)
        elif isinstance(value, time):
            cell = clock_text(_since_midnight(value))
        elif isinstance(value, datetime) and value.date() in SERIAL_ONE and value.time() != time():
            cell = clock_text(timedelta(days=1) + _since_midnight(value.time()))
        elif isinstance(value, date):
            cell = value.date() if isinstance(value, datetime) else value
        else:
            cell = str(value) or None
        self[value] = cell
        return cell


def _since_midnight(at: time) -> timedelta:
    return timedelta(
        hours=at.hour, minutes=at.minute, seconds=at.second, microseconds=at.microsecond
    )
