"""OFX 1 (SGML) and 2 (XML), of a bank account or a card. Both give money in as above zero.

They give a closing balance only, so there is nothing to check.
"""

import re
import warnings
from collections import Counter
from dataclasses import replace
from datetime import date
from decimal import Decimal
from io import BytesIO
from typing import Any

from ofxparse import OfxParser

from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.settings import Settings
from duesbook_ledger.core.values.statements import Balance, StatementLine
from duesbook_workbooks.bank import entries
from duesbook_workbooks.bank.entries import ReadStatement, StatementError, stated_balance

_HEADER = b"ENCODING:UTF-8\n\n"
# ofxparse refuses an empty name, and takes quadratic time over values with no closing tag.
_EMPTY = re.compile(
    r"<(NAME|MEMO|CHECKNUM|CORRECTFITID|CORRECTACTION)(?:>\s*(?:</\1>|(?=<[^!]))| ?/>)",
    re.IGNORECASE,
)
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
        transaction.corrects, transaction.action = (
            found.get_text().strip() if (found := element.find(tag)) else None
            for tag in ("correctfitid", "correctaction")
        )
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
    entry_count = sum(len(each.statement.transactions) for each in accounts if each.statement)
    if not found or entry_count != _count("STMTTRN", body):
        raise StatementError("it is not a whole statement of a bank account; download it again")
    on_hold = entry_count - sum(len(each.lines) for each in found)
    if pending := entries.pending_notes(_count("STMTTRNP", body) + on_hold):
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
    usual = (account.curdef or settings.currency).upper()
    lines = [_line(each, usual) for each in account.statement.transactions if each.type != "hold"]
    # A correction that reuses its line's number must leave that line the number, to be found by.
    uses = Counter(line.bank_id for line in lines)
    lines = [
        replace(line, bank_id=None)
        if line.corrects == line.bank_id and uses[line.bank_id] > 1
        else line
        for line in lines
    ]
    closing = _closing(account.statement, lines, usual)
    lines = entries.with_own_ids(lines)
    return ReadStatement("ofx", account.account_id or None, lines, closing=closing)


def _line(entry: Any, usual: str) -> StatementLine:
    action = (entry.action or "").upper()
    if action not in (("REPLACE", "DELETE") if entry.corrects else ("", "REPLACE")):
        raise StatementError(
            f"an entry of {entry.date} corrects another, but doesn't say which or how; "
            "download it again"
        )
    # NAME is often cut short, or a reference, so it is not taken for the payer.
    line = StatementLine(
        entry.date,
        Decimal(0 if action == "DELETE" else entry.amount),
        (entry.currency or usual).upper(),
        entries.joined(entry.payee, entry.memo),
        bank_id=entry.id,
        corrects=entry.corrects,
    )
    return entries.checked_line(line)


def _closing(statement: Any, lines: list[StatementLine], currency: str) -> Balance | None:
    """Many banks give the balance on the day of the download, which closes no earlier period."""
    day, end = getattr(statement, "balance_date", None), statement.end_date
    if day is None or not hasattr(statement, "balance"):
        return None
    if (end and day > end) or any(line.day > day for line in lines):
        return None
    return stated_balance(day, statement.balance, currency)


def _count(tag: str, body: str) -> int:
    return len(re.findall(f"<{tag}>", body, re.IGNORECASE))
