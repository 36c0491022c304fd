"""Which waiting rows to offer an answer for."""

from duesbook_ledger.core.posting.answering import waiting
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.values.errors import NotFoundError
from duesbook_workbooks.cells import quoted


def questions_of_file(
    book: Book, file: str, *, only_look_alikes: bool, sees_debits: bool = True
) -> list[int]:
    found = waiting(book, file, sees_debits=sees_debits)
    if only_look_alikes:
        found = [each for each in found if each.is_look_alike]
    if not found:
        what = "is held as a look-alike" if only_look_alikes else "is waiting"
        raise NotFoundError(f"No row of {quoted(file)} {what}. The to-do report lists what is.")
    return [each.number for each in found]
