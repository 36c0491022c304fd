"""Knowing one person's details in any text, however a bank, a provider or a typist spelt them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

from duesbook_ledger.core.values.names import name_parts

ERASED_NAME = "(erased)"

_GAP = r"[\W_]{0,3}"
_SHORTEST = 3  # letters, of a single word that is searched for
_PHONE_DIGITS = 9  # the last, which are the same with or without a country's code


class Mentions:
    """A form of their details that fits another member too is not surely theirs."""

    def __init__(
        self,
        names: Iterable[str],
        contacts: Iterable[str],
        other_names: Iterable[str],
        other_contacts: Iterable[str],
    ) -> None:
        names, contacts = list(names), list(filter(None, map(_contact, contacts)))
        surnames = {_words(name)[-1] for name in names if _words(name)}
        related = [name for name in other_names if surnames.intersection(_words(name))]
        shared = {
            *(form for name in related for form in _forms(name)),
            *map(_contact, other_contacts),
        }
        forms = {*(form for name in names for form in _forms(name)), *contacts}
        self._sure = _any_of(forms - shared)
        lone = surnames.difference(*map(_words, related))
        self._possible = _any_of(forms | {_spelt(each) for each in lone if len(each) >= _SHORTEST})

    def surely_in(self, text: str) -> bool:
        return bool(self._sure.search(_folded(text)))

    def possibly_in(self, text: str) -> bool:
        return bool(self._possible.search(_folded(text)))

    def without(self, text: str) -> str:
        for match in reversed(list(self._sure.finditer(_folded(text)))):
            text = text[: match.start()] + ERASED_NAME + text[match.end() :]
        return text


def _folded(text: str) -> str:
    """In lower case and without accents, each character in its place."""
    return text.lower() if text.isascii() else "".join(map(_plain, text))


@cache
def _plain(character: str) -> str:
    base = unicodedata.normalize("NFKD", character)[0]
    return (base if base.isascii() else character).lower()[0]


def _words(name: str) -> list[str]:
    """Given name first, and without titles."""
    last, _, given = _folded(name).partition(",")
    found = re.findall(r"[^\W_]+", re.sub("['\u2019]", "", f"{given} {last}"))
    return [word for word in found if name_parts(word)]


def _spelt(word: str) -> str:
    return "['\u2019]?".join(map(re.escape, word))


def _forms(name: str) -> Iterator[str]:
    words = _words(name)
    if len(words) == 1 and (len(words[0]) >= _SHORTEST or not words[0].isascii()):
        yield _spelt(words[0])
    if len(words) > 1:
        given, *middle, last = map(_spelt, words)
        initial, rest = re.escape(words[0][0]), _GAP.join((*middle, last))
        for surname in {last, rest}:
            yield from (f"{given}{_GAP}{surname}", f"{surname}{_GAP}{given}")
            yield from (rf"{initial}[\W_]{{1,2}}{surname}", rf"{surname}[\W_]{{1,2}}{initial}")
        yield rf"{given}[\W_]+[a-z][\W_]+{last}"


def _contact(text: str) -> str:
    """An email address, a phone number or a postal address; or nothing, if it is too vague."""
    if "@" in text:
        return re.escape(_folded(text))
    if not re.search(r"[^\W\d]", text):
        digits = re.sub(r"\D", "", text)[-_PHONE_DIGITS:]
        return r"\d{0,5}" + "[ ()-]{0,2}".join(digits) if len(digits) == _PHONE_DIGITS else ""
    words = re.findall(r"[^\W_]+", _folded(text))
    return _GAP.join(map(re.escape, words)) if len(words) > 2 else ""


def _any_of(forms: set[str]) -> re.Pattern[str]:
    longest_first = sorted(forms, key=lambda form: ("@" not in form, -len(form), form))
    return re.compile(f"(?<![a-z0-9])(?:{'|'.join(longest_first) or '(?!)'})(?![a-z])")
