"""A receipt for a post: its control totals, and each row as typed beside what became of it.

The posted file is never changed, so this is where a secretary sees the results in place.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal

from xlsxwriter.utility import xl_range
from xlsxwriter.worksheet import Worksheet

from duesbook_ledger.core.values.results import PostResult, RowResult, Status
from duesbook_workbooks.cells import Broken, Cell, Formatted, Tab, is_blank
from duesbook_workbooks.grids import find_grid
from duesbook_workbooks.layout import find_layout
from duesbook_workbooks.writing import style
from duesbook_workbooks.writing.canvas import Canvas, Formula, Out, new_workbook
from duesbook_workbooks.writing.listing import Listing, Styled
from duesbook_workbooks.writing.style import Style

_NUMBER = style.TEXT._replace(text_wrap=None)
_STATUS_LOOKS = {status: style.status(status) for status in Status}
_SUMMARY_WIDTHS = (26, *[19] * (1 + len(Status)))


def write_receipt(source_name: str, tabs: Sequence[Tab], result: PostResult, out: Out) -> None:
    by_tab: defaultdict[str, list[RowResult]] = defaultdict(list)
    for row in result.rows:
        by_tab[row.tab].append(row)
    title = "Check" if result.check else "Receipt"
    subtitle = f"from {source_name}" + (". A check only: nothing was posted." * result.check)
    with new_workbook(out, f"{title} for {source_name}") as canvas:
        _write_summary(canvas, canvas.add_output_tab("Summary", title, subtitle), result, by_tab)
        for tab in tabs:
            if layout := find_grid(tab) or find_layout(tab, source_name):
                # A CSV file goes by the sheets that it was read as, and a grid may be two.
                names = [tab.name] if tab.name else list(by_tab)
                if rows := [row for name in names for row in by_tab.get(name, ())]:
                    _write_rows(canvas, names[0], subtitle, tab, layout.header_index, _by_row(rows))


def _by_row(results: Sequence[RowResult]) -> dict[int, RowResult]:
    """A grid's row has a result for each amount, and shows the one that most needs attention."""
    urgency = [Status.ALREADY_POSTED, Status.POSTED, Status.HELD, Status.REFUSED]
    found: dict[int, RowResult] = {}
    for each in results:
        if other := found.get(each.row):
            status = max(other.status, each.status, key=urgency.index)
            each = each._replace(status=status, message=f"{other.message} {each.message}")
        found[each.row] = each
    return found


def _write_summary(
    canvas: Canvas,
    summary: Worksheet,
    result: PostResult,
    by_tab: Mapping[str, Sequence[RowResult]],
) -> None:
    for at, width in enumerate(_SUMMARY_WIDTHS):
        summary.set_column(at, at, width)
    canvas.write(summary, 3, 0, _verdict(result), style.SECTION)

    counts: list[_Line] = [
        (name, Counter(row.status for row in rows), style.COUNT) for name, rows in by_tab.items()
    ]
    counts.append(("All rows", result.counts, style.total(style.COUNT)))
    row = _write_control(canvas, summary, 5, "Rows", counts)
    if money := result.control_totals:
        sums = [(f"{t.sheet}, {t.currency}", t.by_status, style.amount(t.currency)) for t in money]
        row = _write_control(canvas, summary, row, "Money", sums)

    if result.notes:
        canvas.write(summary, row, 0, "Notes", style.SECTION)
    for at, note in enumerate(result.notes, row + 1):
        summary.set_row(at, style.wrapped_height((len(note) + 1) / sum(_SUMMARY_WIDTHS)))
        summary.merge_range(at, 0, at, len(_SUMMARY_WIDTHS) - 1, "", canvas.format(style.TEXT))
        canvas.write(summary, at, 0, note, style.TEXT)


def _verdict(result: PostResult) -> str:
    if waiting := sum(count for status, count in result.counts.items() if status.needs_attention):
        rows = "1 row needs" if waiting == 1 else f"{waiting:,} rows need"
        return f"{rows} attention. Look for Held and Refused on the other tabs."
    return "No row was held or refused." if result.rows else "There were no rows to post."


_Line = tuple[str, Mapping[Status, int | Decimal], Style]


def _write_control(
    canvas: Canvas, summary: Worksheet, top: int, title: str, lines: Sequence[_Line]
) -> int:
    """A table in which what was read is the sum of the four statuses. Gives the next free row."""
    canvas.write_header(summary, top, [title], ["Read", *(status.words for status in Status)])
    for row, (label, by_status, look) in enumerate(lines, top + 1):
        parts = [by_status[status] for status in Status]
        read = Formula(f"=SUM({xl_range(row, 2, row, 1 + len(parts))})", sum(parts))
        canvas.write(summary, row, 0, label, style.total(style.TEXT) if look.bold else style.TEXT)
        for at, figure in enumerate((read, *parts), 1):
            canvas.write(summary, row, at, figure, look)
    return top + len(lines) + 2


def _write_rows(
    canvas: Canvas,
    name: str,
    subtitle: str,
    tab: Tab,
    header_index: int,
    results: Mapping[int, RowResult],
) -> None:
    titles, body = tab.rows[header_index], [*tab.rows[header_index + 1 :], tab.cut_line]
    used = sorted({at for cells in body for at, cell in enumerate(cells) if not is_blank(cell)})
    header = [(title, style.HEADER) for title in ("Row", "Status", "Message")]
    header += [(str(_as_typed(titles, at)[0] or ""), style.OPTIONAL_HEADER) for at in used]
    listing = Listing(canvas, name, name, subtitle, header)
    for number, cells in enumerate(body, header_index + 2):
        outcome: list[Styled]
        if found := results.get(number):
            outcome = [
                (found.status.words, _STATUS_LOOKS[found.status]),
                (found.message, style.TEXT),
            ]
        elif any(not is_blank(cell) for cell in cells):
            outcome = [("Passed over", style.TEXT), ("Not read as an entry.", style.TEXT)]
        else:
            continue
        listing.add([(number, _NUMBER), *outcome, *(_as_typed(cells, at) for at in used)])
    listing.finish()


def _as_typed(cells: Sequence[Cell], at: int) -> Styled:
    match cell := cells[at] if at < len(cells) else None:
        case Formatted():
            return cell.number, _NUMBER._replace(num_format=cell.format)
        case Broken():
            return cell.error or "(a formula with no saved value)", style.TEXT
        case bool():
            return str(cell).upper(), style.TEXT
        case date():
            return cell, style.DATE
        case Decimal():
            return cell, _NUMBER
        case _:
            return cell, style.TEXT
