"""A post's result in words: the rows that need a person, then the control total."""

from collections.abc import Sequence

from duesbook_ledger.money import spoken_unrounded
from duesbook_ledger.results import PostResult, Status


def post_summary(result: PostResult) -> list[str]:
    lines = []
    for status in (Status.REFUSED, Status.HELD):
        lines += _section(
            status.words,
            [f"{r.tab} row {r.row}: {r.message}" for r in result.rows if r.status is status],
        )
    return lines + _ending(result, "Rows")


def renewal_summary(result: PostResult) -> list[str]:
    """Unlike a post, a renewal has no workbook to look at, so the new bills are listed too."""
    titles = {
        Status.POSTED: "To be billed" if result.check else "Billed",
        Status.REFUSED: "Refused",
        Status.HELD: "Held",
    }
    lines = []
    for status, title in titles.items():
        lines += _section(title, [row.message for row in result.rows if row.status is status])
    return lines + _ending(result, "Members")


def _section(title: str, lines: Sequence[str]) -> list[str]:
    return [f"{title}:", *lines, ""] if lines else []


def _ending(result: PostResult, counted: str) -> list[str]:
    preview = ["This is a check: nothing was written.", ""] if result.check else []
    return [*_section("Notes", result.notes), *preview, *control_total(result, counted)]


def control_total(result: PostResult, counted: str = "Rows") -> list[str]:
    """Rows and money: what was read is what was posted, already posted, held or refused."""
    table = [
        ["Control total", "Read", *(status.words for status in Status)],
        [counted, *(f"{count:,}" for count in (len(result.rows), *result.counts.values()))],
    ]
    for total in result.control_totals:
        amounts = (total.read, *total.by_status.values())
        table.append(
            [total.sheet, *(spoken_unrounded(amount, total.currency) for amount in amounts)]
        )
    return columns(table, "<>>>>>")


def columns(rows: Sequence[Sequence[str]], alignments: str) -> list[str]:
    """Lines of cells set under one another; `alignments` has a `<` or `>` for each column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    formats = [f"{side}{width}" for side, width in zip(alignments, widths, strict=True)]
    return ["  ".join(map(format, row, formats)).rstrip() for row in rows]
