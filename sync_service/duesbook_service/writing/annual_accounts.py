"""The annual accounts as a file."""

import io
from typing import Literal

from duesbook_ledger.core.storage.book import Book
from duesbook_service.writing.annual_pdf import write_annual_pdf
from duesbook_service.writing.annual_sheet import write_annual_workbook


def annual_accounts_file(book: Book, year: int, form: Literal["pdf", "xlsx"]) -> bytes:
    """They show money going out, so whoever asks must be allowed to see that."""
    out = io.BytesIO()
    {"pdf": write_annual_pdf, "xlsx": write_annual_workbook}[form](book, year, out)
    return out.getvalue()
