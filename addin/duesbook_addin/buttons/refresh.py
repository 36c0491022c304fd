"""Refresh: bring the drop-downs and the report tabs up to date.

A report tab is one that Refresh has filled before, or an empty one named after a report. A
workbook with none gets the service's usual ones, unless it was made to name no member. Trouble
with one tab doesn't hold up the others.
"""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from duesbook_addin import drop_downs, grid, marking, platforms, report_tab
from duesbook_addin.client import Client
from duesbook_addin.report_json import report_from_json
from duesbook_addin.session import Session
from duesbook_addin.summary import first_few
from duesbook_ledger.core.values.errors import DuesbookError, UnavailableError
from duesbook_ledger.core.values.text import listed
from duesbook_workbooks.cells import Tab, quoted
from duesbook_workbooks.layout import sheet_named
from duesbook_workbooks.lookalikes import OUTPUT_MARK

_MOST_LISTED = 8


def press(session: Session) -> None:
    client, book = session.client(), session.book
    marking.require_same_book(client, marking.traces_of(book, None))
    catalogue = client.get("reports", "reports", "usual")
    titles = {report["name"]: report["title"] for report in catalogue["reports"]}
    done, remarks = [], []
    try:
        if drop_downs.refill(book, client):
            done.append("the drop-downs")
    except UnavailableError:
        raise
    except DuesbookError as error:
        remarks.append(f"The drop-downs were not refreshed. {error}")

    wanted = _report_tabs(book, titles, remarks)
    if not wanted and not drop_downs.names_no_members(book):
        if platforms.is_locked(book):
            remarks.append("The workbook is protected, so no report tabs could be added to it.")
        else:
            wanted = _add_tabs(book, {name: titles[name] for name in catalogue["usual"]})
    for sheet, name in wanted:
        try:
            gone = _refresh(sheet, name, client)
        except UnavailableError:
            raise
        except DuesbookError as error:
            remarks.append(f"{quoted(sheet.name)} was not refreshed. {error}")
            continue
        done.append(sheet.name)
        if gone:
            rows = f"row{'s' if len(gone) > 1 else ''} {first_few(gone, _MOST_LISTED)}"
            remarks.append(
                f"{quoted(sheet.name)} no longer has figures for {rows}. The name is kept "
                "beside your note until you clear the note."
            )

    lines = [f"Refreshed {listed(done)}." if done else "Nothing was refreshed.", *remarks]
    (session.dialogs.warn if remarks else session.dialogs.tell)("\n\n".join(lines))


def _refresh(sheet: Any, name: str, client: Client) -> list[int]:
    day = report_tab.as_of(grid.read_tab(sheet))
    query = {"as_of": day.isoformat()} if day else {}
    report = report_from_json(client.get(f"reports/{name}", "columns", "rows", **query))
    # Read again, in case the tab was sorted while the service was working.
    return report_tab.fill(sheet, grid.read_tab(sheet), report, datetime.now().astimezone())


def _report_tabs(book: Any, titles: Mapping[str, str], remarks: list[str]) -> list[tuple[Any, str]]:
    """Each sheet to fill, with its report's name."""
    by_title = {title: name for name, title in titles.items()}
    by_words = {_words(each): name for name, title in titles.items() for each in (name, title)}
    found = []
    for sheet in book.sheets:
        tab = grid.read_tab(sheet)
        named = None if sheet_named(sheet.name) else by_words.get(_words(sheet.name))
        if name := by_title.get(report_tab.title_of(tab) or ""):
            found.append((sheet, name))
        elif named and grid.is_free(sheet, grid.block_of(sheet.used_range)):
            found.append((sheet, named))
        elif named and _was_a_report(tab):
            remarks.append(
                f"{quoted(sheet.name)} was not refreshed, because its first rows are not as "
                "Refresh writes them. Rename it and add an empty tab of that name."
            )
    return found


def _was_a_report(tab: Tab) -> bool:
    return any(str(cell).startswith(OUTPUT_MARK) for row in tab.rows[:20] for cell in row)


def _words(name: str) -> str:
    """`trial balance`, for `trial-balance` and `Trial Balance Report 2025` alike."""
    return " ".join(re.findall(r"[^\W\d_]+", name.casefold())).removesuffix(" report")


def _add_tabs(book: Any, titles: Mapping[str, str]) -> list[tuple[Any, str]]:
    taken = {sheet.name.casefold() for sheet in book.sheets}
    active = book.sheets.active
    added = []
    for name, title in titles.items():
        choices = (title, f"{title} Report")
        if free := next((each for each in choices if each.casefold() not in taken), None):
            added.append((book.sheets.add(free, after=book.sheets[-1]), name))
    active.activate()
    return added
