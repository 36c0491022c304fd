"""The rows that each file's last post held or refused, kept for the to-do list."""

import sqlalchemy as sa

from duesbook_ledger.book import Book
from duesbook_ledger.posting.exactly_once import source_key
from duesbook_ledger.results import PostResult
from duesbook_ledger.rows import BankDecisionRow
from duesbook_ledger.store.job_tables import waiting_rows

_MOST_KEPT = 1000  # of one file; with more, it is the file that needs attention


def note_waiting(book: Book, source: str, result: PostResult) -> None:
    of_file = waiting_rows.c.SourceKey == source_key(source)
    # A doubtful bank line is on the list by itself, and only for those who may see it.
    own = (row for row in result.rows if row.sheet != BankDecisionRow.sheet)
    waiting = [row for row in own if row.status.needs_attention][:_MOST_KEPT]
    with book.reading() as connection:
        earlier = connection.execute(
            waiting_rows.select().where(of_file).order_by(waiting_rows.c.Position)
        )
        since = {(row.SourceSheet, row.SourceRow, row.Code): row.SinceAt for row in earlier}
    if list(since) == [(row.tab, row.row, row.code) for row in waiting]:
        return

    def work(connection: sa.Connection) -> None:
        connection.execute(waiting_rows.delete().where(of_file))
        for position, row in enumerate(waiting):
            amount = row.amount if row.amount and row.amount == round(row.amount, 4) else None
            first_seen = since.get((row.tab, row.row, row.code), book.now())
            place = source_key(source), position, source, row.tab, row.row
            values = *place, row.status.value, row.code, amount, row.currency, first_seen
            connection.execute(waiting_rows.insert().values(values))

    book.write(work)
