"""Whose fault a mail server's refusal is, by RFC 5321's replies and RFC 3463's status codes.

Only a reply that is plainly about the recipient counts against their address. Anything else is a
fault of the account or the server, which loses no message.
"""

import re
from enum import StrEnum

from duesbook_ledger.core.jobs.deliveries import Fault

_STATUS = re.compile(r"\s*#?[245]\.([0-9]{1,3}\.[0-9]{1,3})\b")
_NO_SUCH_ADDRESS = ("1.1", "1.2", "1.3", "1.4", "1.6", "1.10")
# In answer to the message itself, servers use these of the sender's own mailbox too.
_MAILBOX_OR_ROUTE = ("1.0", "2.0", "2.1", "2.2", "4.1", "4.4")
_UNDEFINED = "0.0"
_MAILBOX_REPLIES = (450, 501, 550, 551, 553)
# Many servers put off refusing the sender until RCPT, and then say so only in words.
_ABOUT_US = re.compile(
    r"relay(?! recipient)|sender|sending|\bauth|log ?in|sign ?in|quota|limit|too many|spam"
    r"|block|blacklist|polic|suspend|client host|\bhelo|tls",
    re.IGNORECASE,
)


class Step(StrEnum):
    """With what a refusal at that step is a refusal of."""

    MAIL = "email-from"
    RCPT = "the recipient"
    DATA = "the message"


def fault_of(step: Step, code: int, words: str) -> Fault:
    status = found[1] if (found := _STATUS.match(words)) else _UNDEFINED
    if step is Step.MAIL or code == 421 or code < 400:
        is_theirs = False
    elif status in _NO_SUCH_ADDRESS:
        is_theirs = "sender" not in words.lower()
    elif step is Step.DATA:
        is_theirs = False
    elif status in ("2.1", "2.2"):  # disabled, or full
        is_theirs = True
    else:
        may_be = status in _MAILBOX_OR_ROUTE or (status == _UNDEFINED and code in _MAILBOX_REPLIES)
        is_theirs = may_be and not _ABOUT_US.search(words)
    if not is_theirs:
        return Fault.CHANNEL
    return Fault.ADDRESS if code >= 500 else Fault.ADDRESS_FOR_NOW
