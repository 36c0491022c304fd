"""What an Excel number format adds to a number's meaning: a percentage, a currency, or padding."""

import re
from functools import lru_cache
from typing import NamedTuple

from duesbook_workbooks.signs import is_sign

_LONGEST_FORMAT = 255  # Excel's own
_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|.', re.DOTALL)


class Meaning(NamedTuple):
    percent: bool
    sign: str | None
    pattern: tuple[str | None, ...]  # for an identifier: its fixed text, with None for each digit


@lru_cache(maxsize=1024)
def meaning(number_format: str) -> Meaning:
    """Read the part of a format that applies to positive numbers."""
    parts: list[str | None] = []
    percent = measured = False
    for token in _TOKEN.findall(number_format[:_LONGEST_FORMAT]):
        if token == ";":
            break
        if token == "0":
            parts.append(None)
        elif token == "%":
            percent = True
        elif token in ("#", "?", ".", ",", "@", "General"):
            measured = True
        elif token.startswith("[$"):
            parts.append(token[2:-1].partition("-")[0])
        elif token[0] not in "[_*":
            parts.append(token[1:] if token[0] == "\\" else token.strip('"'))
    words = "".join(" " if part is None else part for part in parts).split()
    sign = next((word for word in (w.strip("()+-") for w in words) if is_sign(word)), None)
    identifier = not (percent or measured) and None in parts and len(parts) > 1
    return Meaning(percent, sign, tuple(parts) if identifier else ())


def matters(number_format: str) -> bool:
    return any(meaning(number_format))


def padded(digits: str, pattern: tuple[str | None, ...]) -> str:
    """What Excel shows: 12 under `"M"0000` is `M0012`."""
    places = pattern.count(None)
    digits = digits.zfill(places)
    spare = len(digits) - places + 1  # the first place takes any digits that don't fit
    pieces = iter([digits[:spare], *digits[spare:]])
    return "".join(next(pieces) if part is None else part for part in pattern).strip()
