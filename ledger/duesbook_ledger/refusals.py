"""The catalogue of reasons why the rules refuse or hold a row.

A reason's name, in lower case, is its code. Its wording says what is wrong and what to do; the
place is added by whoever shows it.
"""

from enum import Enum


class RowError(Exception):
    """Stops one row. The other rows of the post go on."""

    def __init__(self, reason: "Reason", message: str) -> None:
        super().__init__(message)
        self.code = reason.name.lower()
        self.held = isinstance(reason, Hold)
        self.message = message


class Reason(Enum):
    """A catalogue whose values are wordings with `{fields}` to fill."""

    def error(self, **fields: object) -> RowError:
        return RowError(self, self.value.format(**fields))


class Hold(Reason):
    """The row may be right, and a person must decide."""
