"""Makes the sample of the current format, in a folder named after it.

    PYTHONPATH=tests python tests/formats/make_sample.py

Run it for a new format, before its release. A released format's sample is never made again.
"""

import gzip
import json
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from books import lettings, mixed_book, trading
from club import TREASURER, Club, statuses
from duesbook_ledger.core.administration.closing import close_year
from duesbook_ledger.core.reporting.catalogue import run_report
from duesbook_ledger.core.storage import versions
from duesbook_ledger.core.verification import verify
from duesbook_service.intake import post_tabs
from duesbook_workbooks.files import read_file
from duesbook_workbooks.writing.formats import to_json_rows
from duesbook_workbooks.writing.year_end.workbook import write_year_end

YEAR = 2025
DAYS = (date(2025, 3, 5), date(2026, 6, 15))
REPORTS = """
    arrears balances bills bookings coupons credits deposits history orders payments settlements
    stock stored-value trial-balance
""".split()  # noqa: SIM905
ENTRIES = (
    *(mixed_book.HISTORY, lettings.LET, lettings.LIVED_IN, lettings.DRAWN_UP, lettings.APPROVED),
    *(lettings.REFUNDED, trading.STOCKED, trading.FUNDED, trading.ORDERED, trading.DELIVERED),
    *(trading.BOOKED, trading.PLAYED),
)


def make(folder, scratch):
    folder.mkdir(exist_ok=True)
    mixed_book.write_workbook(entries := folder / "entries.xlsx", *ENTRIES)
    club = Club(str(scratch / "book.db"))
    with club.book as book:
        result = post_tabs(book, read_file(entries), TREASURER, source=entries.name)
        assert set(statuses(result)) == {"posted"}, [row.message for row in result.rows]
        mixed_book.add_sequels(club)
        assert close_year(book, YEAR, TREASURER, confirm=True).changed
        write_year_end(book, YEAR, folder / "year-end.xlsx")
        verdict = verify(book)
        assert not verdict.faults
        figures = {
            f"{name} {day}": to_json_rows(run_report(book, name, as_of=day))
            for name in REPORTS
            for day in DAYS
        }
    facts = {"tip": verdict.tip, "rows": len(result.rows), "reports": figures}
    (folder / "figures.json").write_text(json.dumps(facts, indent=1) + "\n", newline="\n")
    (folder / "book.db.gz").write_bytes(gzip.compress(Path(club.location).read_bytes(), mtime=0))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        make(Path(__file__).with_name(versions.CURRENT), Path(scratch))
