"""What the register knows of a member besides their name: age, standing, the club's own columns."""

import json
import re
from collections.abc import Mapping
from datetime import date

from duesbook_ledger.core.people.changes import Edits
from duesbook_ledger.core.people.refusals import MemberHold, MemberRefusal
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.records import Member
from duesbook_ledger.core.values.rows import MemberRow
from duesbook_ledger.core.values.text import key

PERSONAL_COLUMNS = {
    "born": "Date of Birth",
    "title": "Title",
    "address": "Address",
    "postcode": "Postcode",
    "notes": "Notes",
}

_CENTURY = 100
_CURRENT = re.compile(
    "active|current|live|member|renewed|new|joined|valid|ok|yes|y|true|(un)?paid|paid up|overdue"
    "|due|owing|in arrears|(in )?good standing|grace( period)?|pending renewal|renewal (over)?due"
    "|paying to plan|life|honorary"
)
_LAPSED = re.compile(
    "lapsed|expired|cancell?ed|resigned|left|former|ex|past|inactive|not active|deceased|died"
    "|archived|terminated|ended|expelled|withdrawn|not renewed|not renewing|non|no|n|false"
)


def is_personal(logged_field: str) -> bool:
    """Whether the change log's values for it are kept from an auditor."""
    return logged_field in PERSONAL_COLUMNS.values() or logged_field.startswith('"')


def age_on(day: date, born: date) -> int:
    """Someone born on 29 February is a year older on 1 March."""
    return day.year - born.year - ((day.month, day.day) < (born.month, born.day))


def check_birthday(born: date, today: date, *, confirmed: bool) -> None:
    if born > today:
        raise MemberRefusal.BORN_IN_FUTURE.error()
    if age_on(today, born) > limits.MAX_AGE:
        raise MemberRefusal.BORN_TOO_EARLY.error(limit=limits.MAX_AGE)
    if age_on(today, born) >= _CENTURY and not confirmed:
        raise MemberHold.CENTENARIAN.error()


def says_lapsed(row: MemberRow) -> bool:
    word = " ".join(re.findall(r"[^\W_]+", key(row.standing or ""))).removesuffix(" member")
    if _LAPSED.fullmatch(word):
        return True
    if not (_CURRENT.fullmatch(word) or row.confirm):
        raise MemberHold.UNKNOWN_STANDING.error(word=row.standing)
    return False


def check_address(row: MemberRow, known: Member | None) -> None:
    """A row that fills in only Town would otherwise take the street away."""
    is_one_word = row.address and not re.search(r"[,\d]", row.address)
    if is_one_word and known and "," in (known.address or "") and not row.confirm:
        raise MemberHold.PART_OF_AN_ADDRESS.error()


def own_columns(stored: str | None) -> dict[str, str]:
    return dict(json.loads(stored)) if stored else {}


def with_own_columns(member: Member, typed: Mapping[str, str | None]) -> tuple[Member, Edits]:
    """The edits name each column in quotes, so that none is taken for one of the book's."""
    values: dict[str, str | None] = dict(own_columns(member.extras))
    spellings = {key(header): header for header in values}
    edits = {}
    for typed_header, value in typed.items():
        header = spellings.get(key(typed_header), typed_header)
        if values.get(header) != value:
            edits[f'"{header}"'] = values.get(header), value
            values[header] = value
    kept = {header: value for header, value in values.items() if value}
    return member._replace(extras=json.dumps(kept, ensure_ascii=False) if kept else None), edits
