"""What the emulated Excel lacks for buttons that open a workbook or bring a tab to the front."""

import pytest
import xlwings as xw

from addin.excel import windows


@pytest.fixture(autouse=True)
def desktop(monkeypatch):
    def open_by_name_alone(books, path, *_options):
        return windows.Book(xl=books.xl.Open(path))

    monkeypatch.setattr(windows.Books, "open", open_by_name_alone)
    monkeypatch.setattr(xw.App, "activate", lambda app, steal_focus=False: None)
