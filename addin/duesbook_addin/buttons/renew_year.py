"""Renew Year: bill every current member for a year, once the user has seen what that comes to."""

from datetime import timedelta

from duesbook_addin import grid
from duesbook_addin.asking import ask_year
from duesbook_addin.entry_tabs import Snapshot
from duesbook_addin.posting import preview
from duesbook_addin.session import Session
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.errors import DuesbookError
from duesbook_ledger.core.values.money import spoken
from duesbook_ledger.core.values.results import PostResult, RowResult, Status
from duesbook_ledger.core.values.text import first_few, listed, shortened
from duesbook_workbooks.lookalikes import OUTPUT_MARK

_MOST_SHOWN = 3
_ROOM = 650  # characters of a dialog that the list of members may take
_NOTE_LENGTH = 160
_MOST_NOTES = 6
_LIST_TAB = "Renewal Preview"
_MUST_BE_POSTED = ("Members", "Rates", "Rate Corrections", "Merges")
_MAY_MATTER = (*_MUST_BE_POSTED, "Subscriptions", "Plans", "Opening Balances")
_HALF_YEAR = timedelta(days=182)


def press(session: Session) -> None:
    client, dialogs = session.client(), session.dialogs
    about = client.about()
    # Clubs renew around the turn of the year, so the nearest start is the likely one.
    likely = about.years.containing(about.today + _HALF_YEAR)
    year = ask_year(dialogs, "Which year should members be billed for?", about.years, likely)
    if year is None:
        return
    label = about.years.label(year)
    result = client.renew(year, check=True)
    unposted = _unposted(session)
    if new := [e for e in unposted if e.status is Status.POSTED and e.sheet in _MUST_BE_POSTED]:
        changes = "\n".join(f"{e.tab} row {e.row}: {e.message}" for e in new[:_MOST_SHOWN])
        raise DuesbookError(
            f"Nobody was billed, because this workbook has changes that are not posted yet "
            f"({len(new):,}).\n\n{changes}\n\nPress Post, then Renew Year again."
        )
    if result.counts[Status.POSTED]:
        parts = [_summary(result, label), _whom(session, result, label), "Bill them now?"]
        if unposted:
            places = first_few([f"{each.tab} row {each.row}" for each in unposted], _MOST_SHOWN)
            parts.insert(0, f"Not posted, and so not counted: {places}.")
        if not dialogs.confirm("\n\n".join(parts)):
            return
        result = client.renew(year)
    (dialogs.warn if result.needs_attention else dialogs.tell)(_summary(result, label))


def _unposted(session: Session) -> list[RowResult]:
    """The rows of this workbook that bear on a renewal, and that the book doesn't have."""
    client = session.client()
    snapshot = Snapshot(session.book, client.mappings())
    if not any(entry.layout.sheet.name in _MAY_MATTER for entry in snapshot.postable):
        return []
    rows = preview(client, snapshot).rows
    return [e for e in rows if e.sheet in _MAY_MATTER and e.status is not Status.ALREADY_POSTED]


def _whom(session: Session, result: PostResult, year: str) -> str:
    """The list itself or, where a dialog would cut it short, the tab that it was written to."""
    billed = [row.message for row in result.rows if row.status is Status.POSTED]
    if sum(map(len, (*billed, *result.notes))) <= _ROOM:
        return "\n".join(billed)
    sheets = session.book.sheets
    sheet = next((each for each in sheets if each.name.casefold() == _LIST_TAB.casefold()), None)
    if sheet is None:
        sheet = sheets.add(_LIST_TAB, after=sheets[len(sheets) - 1])
    elif not str(sheet.range("A1").value).startswith(OUTPUT_MARK):
        raise DuesbookError(
            f"Renew Year lists its bills on a tab called {_LIST_TAB}. Rename yours."
        )
    grid.require_unprotected(sheet)
    sheet.used_range.clear_contents()
    stopped = [row.message for row in result.rows if row.status.needs_attention]
    lines = [f"{OUTPUT_MARK}: a preview of renewal for {year}.", *result.notes, *stopped, *billed]
    grid.write_block(sheet, 0, 0, [[shortened(line, limits.CELL_LENGTH)] for line in lines])
    sheet.activate()
    return f"The tab {_LIST_TAB} lists them all. To read it first, choose No."


def _summary(result: PostResult, year: str) -> str:
    counts = result.counts
    lines = [f"There is nobody to bill for {year}."]
    if billed := counts[Status.POSTED]:
        sums = [
            spoken(amount, total.currency)
            for total in result.control_totals
            if (amount := total.by_status[Status.POSTED])
        ]
        verb = "This will bill" if result.check else "Billed"
        members = f"{billed:,} member{'s' if billed > 1 else ''}"
        lines = [f"{verb} {members} for {year}: {listed(sums) or 'nothing'} in all."]
    if already := counts[Status.ALREADY_POSTED]:
        lines.append(f"Already billed: {already:,}.")
    lines += [shortened(note, _NOTE_LENGTH) for note in result.notes[:_MOST_NOTES]]
    if troubles := [row.message for row in result.rows if row.status.needs_attention]:
        lines += ["", f"Can't be billed: {len(troubles):,}.", *troubles[:_MOST_SHOWN]]
        lines.append("Put that right, then press Renew Year again: nobody is billed twice.")
    return "\n".join(lines)
