"""What the row with a given Row ID became, so that a correction can name it exactly."""

from dataclasses import dataclass
from datetime import date

import sqlalchemy as sa

from duesbook_ledger.book import Book
from duesbook_ledger.errors import NotFoundError
from duesbook_ledger.posting.rules import RULES
from duesbook_ledger.store import schema
from duesbook_ledger.text import key


@dataclass(frozen=True, slots=True)
class Posted:
    """At most one of the three numbers is given."""

    member_no: str
    name: str
    day: date
    outcome: str
    correction_no: int | None = None
    payment_no: int | None = None
    charge_no: int | None = None


def find_posted(book: Book, sheet: str, row_id: str) -> Posted:
    rows, seen, members = schema.posted_rows, schema.row_sightings, schema.members
    sheet = next((rule.sheet for kind, rule in RULES.items() if kind.sheet == sheet), sheet)
    of_sheet = (
        sa.select(*members.c["MemberNo", "MemberName"], *rows.c["RowDate", "Outcome", "EventID"])
        .join_from(rows, members)
        .where(rows.c.SheetName == sheet)
    )
    own = of_sheet.where(rows.c.RowID == key(row_id))
    # A row that was found to be posted already has its ID in a sighting.
    repeat = of_sheet.join_from(rows, seen).where(seen.c.RowID == key(row_id))
    # A correction comes first, since it may also raise a charge.
    numbers = {
        "correction_no": schema.corrections.c.CorrectionID,
        "payment_no": schema.payments.c.PaymentID,
        "charge_no": schema.charges.c.ChargeID,
    }
    with book.reading() as connection:
        found = connection.execute(own).first() or connection.execute(repeat).first()
        if found is None:
            raise NotFoundError(f"The book holds no {sheet} row with that Row ID.")
        *facts, event_id = found
        for field, column in numbers.items():
            query = sa.select(column).where(column.table.c.EventID == event_id)
            if number := connection.scalar(query):
                return Posted(*facts, **{field: number})
    return Posted(*facts)
