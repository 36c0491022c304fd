"""The year-end's yardstick: XlsxWriter alone, writing as many cells of each kind, ten to a row.

It streams as the year-end does, but has no database to read, nothing to add up and one format.
"""

import sys
from datetime import date, timedelta
from pathlib import Path

import xlsxwriter

_COLUMNS = 10


def count(path: Path) -> tuple[int, int, int]:
    """How many of a workbook's filled cells are text, dates and numbers."""
    from python_calamine import CalamineWorkbook  # here, so that the timed run doesn't load it

    texts = dates = numbers = 0
    with CalamineWorkbook.from_path(path) as workbook:
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.start is not None:
                for row in sheet.iter_rows():
                    texts += sum(isinstance(cell, str) and cell != "" for cell in row)
                    dates += sum(isinstance(cell, date) for cell in row)
                    numbers += sum(isinstance(cell, int | float) for cell in row)
    return texts, dates, numbers


def write(texts: int, dates: int, numbers: int) -> None:
    days = [date(2024, 1, 1) + timedelta(days=each) for each in range(365)]
    with xlsxwriter.Workbook("plain.xlsx", {"constant_memory": True}) as workbook:
        look = workbook.add_format({"align": "left"})
        tab = workbook.add_worksheet()
        for at in range(texts):
            tab.write_string(at // _COLUMNS, at % _COLUMNS, f"M{at % 10_000:06}", look)
        tab = workbook.add_worksheet()
        for at in range(dates):
            tab.write_datetime(at // _COLUMNS, at % _COLUMNS, days[at % 365], look)
        tab = workbook.add_worksheet()
        for at in range(numbers):
            tab.write_number(at // _COLUMNS, at % _COLUMNS, at % 10_000 / 100, look)


if __name__ == "__main__":
    write(*map(int, sys.argv[1:]))
