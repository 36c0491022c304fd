"""Writing a file without ever costing anyone their own.

An output may replace an earlier output, but not a book, the file being posted, or a workbook that
someone may have typed in. It is written beside its place and moved there whole, so a failure
leaves what was there before.
"""

import secrets
import shutil
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO

from duesbook_ledger.errors import DuesbookError

_SQLITE = b"SQLite format 3\x00"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a zip; an old or encrypted Excel file
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_BOOK_COMPANIONS = ("-wal", "-shm", "-journal")


@contextmanager
def output_file(
    path: Path, *, workbook: bool, replace: bool = True, posted: Path | None = None
) -> Iterator[BinaryIO]:
    """A file to write, known on entry to be writable.

    Enter this before opening the book: it looks inside whatever is at `path`, and on POSIX a
    process that closes a SQLite file loses its locks on it.
    """
    _check_name(path, workbook)
    try:
        target = path.resolve()
        _check_place(path, target, replace, posted)
        draft = target.with_name(f".duesbook-{secrets.token_hex(8)}.tmp")
        out = draft.open("xb")
    except (OSError, RuntimeError) as error:  # the latter is a loop of links
        raise _unwritable(path, error) from None
    try:
        with out:
            yield out
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise _unwritable(path, error) from None
    finally:
        draft.unlink(missing_ok=True)


def _check_name(path: Path, workbook: bool) -> None:
    if workbook and path.suffix.lower() != ".xlsx":
        raise DuesbookError(f"{path} is no name for a workbook. Give one that ends in .xlsx.")
    if not workbook and path.suffix.lower() in _WORKBOOK_SUFFIXES:
        raise DuesbookError(f"{path} is a workbook's name. Use --format xlsx, or another name.")


def _check_place(path: Path, target: Path, replace: bool, posted: Path | None) -> None:
    def kept(what: str) -> DuesbookError:
        return DuesbookError(f"{path} {what}, and was left as it is. Choose another name.")

    if not target.parent.is_dir():
        raise DuesbookError(f"There is no folder {path.parent}. Make it, or choose another.")
    if target.name.endswith(_BOOK_COMPANIONS):
        raise DuesbookError(f"{path} is named like a part of a book. Choose another name.")
    if not target.exists():
        return
    if not target.is_file():
        raise kept("is not an ordinary file")
    if posted and posted.exists() and target.samefile(posted):
        raise kept("is the file being posted")
    if not replace:
        raise kept("is already there and may hold typed rows")
    with target.open("r+b") as existing:  # fails if it is read-only, or open in Excel
        start = existing.read(len(_SQLITE))
        if start == _SQLITE:
            raise kept("is a book")
        named_as_workbook = start and path.suffix.lower() in _WORKBOOK_SUFFIXES
        if (named_as_workbook or start.startswith(_WORKBOOKS)) and not _is_output(existing):
            raise kept("holds something other than a duesbook report or receipt")


def _is_output(file: BinaryIO) -> bool:
    """Whether duesbook made every tab. One tab of someone's own makes the workbook theirs."""
    import openpyxl

    from duesbook_workbooks.sheets import OUTPUT_MARK

    try:
        with (
            warnings.catch_warnings(action="ignore"),
            closing(openpyxl.load_workbook(file, read_only=True)) as workbook,
        ):
            return not workbook.chartsheets and all(
                any(
                    str(cell).startswith(OUTPUT_MARK)
                    for (cell,) in tab.iter_rows(max_row=3, max_col=1, values_only=True)
                )
                for tab in workbook.worksheets
            )
    except Exception:  # openpyxl fails in many ways; what it can't read, duesbook did not write
        return False


def _unwritable(path: Path, error: Exception) -> DuesbookError:
    return DuesbookError(
        f"{path} can't be written ({getattr(error, 'strerror', None) or error}). "
        "Close it if it is open, or choose another place."
    )
