"""From a bank's file to its statements. A file is read whole or not at all."""

import re
from collections.abc import Sequence

from bs4.dammit import UnicodeDammit

from duesbook_ledger import limits
from duesbook_ledger.errors import DuesbookError, TooLargeError
from duesbook_ledger.settings import Settings
from duesbook_workbooks.bank import camt, mt940, ofx
from duesbook_workbooks.bank.columns import is_bank_layout
from duesbook_workbooks.bank.entries import ReadStatement, StatementError
from duesbook_workbooks.bank.rows import read_rows
from duesbook_workbooks.cells import Tab, quoted
from duesbook_workbooks.files.delimited import read_delimited
from duesbook_workbooks.mappings import Mappings

_START_BYTES = 2**14
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FORMATS = {
    "camt": re.compile(r"\s*<.*(?:camt\.05\d|BkToCstmr)", re.DOTALL),
    "ofx": re.compile(r"\s*(?:OFXHEADER|<OFX>|<\?.*<OFX>)", re.DOTALL | re.IGNORECASE),
    "mt940": re.compile(r"(?=.*[\r\n]:25:).*?(?:^|[\r\n]):20:", re.DOTALL),
}


def read_statements(
    content: bytes, name: str, settings: Settings, mappings: Mappings
) -> list[ReadStatement]:
    if len(content) > limits.MAX_STATEMENT_BYTES:
        raise TooLargeError(
            f"{quoted(name)} is over {limits.MAX_STATEMENT_BYTES >> 20} MiB; "
            "download a shorter period."
        )
    try:
        if not content.strip():
            raise StatementError("it is empty; download it again")
        if content.startswith((*_WORKBOOKS, b"%PDF")):
            raise StatementError("it is not CSV, OFX, CAMT or MT940; download it as one of those")
        match _format(content):
            case "camt":
                found = camt.read(content, settings)
            case "ofx":
                found = ofx.read(_text(content), settings)
            case "mt940":
                found = mt940.read(_text(content))
            case _:
                found = read_rows(read_delimited(content, quoted(name)), settings, mappings)
    except StatementError as error:
        raise DuesbookError(f"{quoted(name)} can't be read as a bank statement: {error}.") from None
    return found


def is_statement(content: bytes, name: str, mappings: Mappings | None = None) -> bool:
    """Whether it is plainly a bank's file. A list that a person might have typed is not."""
    if content.startswith(_WORKBOOKS):
        return False
    if _format(content):
        return True
    try:
        return is_bank_layout(read_delimited(content, name), mappings or {})
    except DuesbookError:
        return False


def refuse_statements(tabs: Sequence[Tab], mappings: Mappings) -> None:
    """Posted as payments, a statement would lose its debits and be doubled by its own import."""
    if any(tab.name is None and is_bank_layout(tab.rows, mappings) for tab in tabs):
        raise DuesbookError("This is a bank statement, not a sheet. Import it with duesbook bank.")


def _text(content: bytes) -> str:
    return UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


def _format(content: bytes) -> str | None:
    start = _text(content[:_START_BYTES])
    return next((name for name, sign in _FORMATS.items() if sign.match(start)), None)
