"""OFX 1 (SGML) and 2 (XML). They give a closing balance only, so there is nothing to check."""

import re
import warnings
from datetime import date
from decimal import Decimal
from io import BytesIO
from typing import Any

from ofxparse import OfxParser

from duesbook_ledger import limits
from duesbook_ledger.bank.statements import Line
from duesbook_ledger.settings import Settings
from duesbook_workbooks.bank import entries
from duesbook_workbooks.bank.entries import ReadStatement, StatementError

_HEADER = b"ENCODING:UTF-8\n\n"
# ofxparse refuses an empty name, and takes quadratic time over values with no closing tag.
_EMPTY = re.compile(r"<(NAME|MEMO|CHECKNUM)(?:>\s*(?:</\1>|(?=<[^!]))| ?/>)", re.IGNORECASE)
_UNCLOSED = re.compile(r"<([\w.]+)>\s*+[^<]++(?!</\1>|<!)", re.IGNORECASE)
_TAG = re.compile(r"<(/?)([\w.]+)>")


class _Parser(OfxParser):  # type: ignore[misc]
    @classmethod
    def parseOfxDateTime(cls, written: str) -> date | None:
        """The bank's own day. ofxparse would move a summer midnight into the day before."""
        return date.fromisoformat(written[:8]) if written.strip("0") else None

    @classmethod
    def parseTransaction(cls, element: Any) -> Any:
        transaction = super().parseTransaction(element)
        own = element.find("currency")
        transaction.currency = own.find("cursym").get_text().strip() if own else None
        return transaction


def read(text: str, settings: Settings) -> list[ReadStatement]:
    if re.search("<!(DOCTYPE|ENTITY)", text, re.IGNORECASE):
        raise StatementError("it has a DOCTYPE, which no bank's file has; download it again")
    start = re.search("<OFX>", text, re.IGNORECASE)
    if not start or not re.search("</OFX>", text, re.IGNORECASE):
        raise StatementError("it is cut short; download it again")
    entries.check_tags(text.count("<"), limits.MAX_OFX_TAGS)
    body = _UNCLOSED.sub(r"\g<0></\1>", _EMPTY.sub("", text[start.start() :]))
    _check_depth(body)
    try:
        with warnings.catch_warnings(action="ignore"):
            accounts = _Parser.parse(BytesIO(_HEADER + body.encode())).accounts
        found = [_statement(each, settings) for each in accounts if each.statement]
    except StatementError:
        raise
    except Exception:  # ofxparse fails in many ways
        raise StatementError(
            "an entry's date, amount or number is missing or damaged; download it again"
        ) from None
    if not found or sum(len(each.lines) for each in found) != _count("STMTTRN", body):
        raise StatementError("it is not a whole statement of a bank account; download it again")
    if pending := entries.pending_notes(_count("STMTTRNP", body)):
        found.append(ReadStatement("ofx", None, [], notes=pending))
    return found


def _check_depth(body: str) -> None:
    inside: list[str] = []
    for tag in _TAG.finditer(body):
        name = tag[2].upper()
        if not tag[1]:
            inside.append(name)
        elif name in inside:
            while inside.pop() != name:  # a tag with no value is left open
                pass
        if len(inside) > limits.MAX_XML_DEPTH:
            raise StatementError(
                f"it is nested over {limits.MAX_XML_DEPTH} deep; download it again"
            )


def _statement(account: Any, settings: Settings) -> ReadStatement:
    usual = account.curdef or settings.currency
    lines = [
        # NAME is often cut short, or a reference, so it is not taken for the payer.
        Line(
            each.date,
            Decimal(each.amount),
            (each.currency or usual).upper(),
            entries.joined(each.payee, each.memo),
            bank_id=each.id,
        )
        for each in account.statement.transactions
    ]
    checked = entries.with_own_ids([*map(entries.checked_line, lines)])
    return ReadStatement("ofx", account.account_id or None, checked)


def _count(tag: str, body: str) -> int:
    return len(re.findall(f"<{tag}>", body, re.IGNORECASE))
