"""Commands for what waits for a person: `answer` and `undo`."""

import re
import sys
from collections.abc import Callable
from typing import Any

import click

from duesbook_ledger.core.values.errors import DuesbookError
from duesbook_service.cli import options, terminal
from duesbook_service.cli.location import book_command
from duesbook_service.cli.posting import check_option, json_option, show_result

_RECORD: dict[str, Any] = {"is_flag": False, "flag_value": "", "metavar": "[RECORD]"}


def _numbered(letter: str, what: str) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (found := re.fullmatch(f"{letter}?([0-9]{{1,9}})", text, re.IGNORECASE)):
            raise ValueError(f"{text!r} is not {what}'s number. Write it like {letter}12.")
        return int(found[1])

    return number


@book_command
@click.argument("questions", nargs=-1, type=_numbered("Q", "a question"))
@click.option("--file", metavar="NAME", help="Answer for this file's rows, in place of numbers.")
@click.option("--confirm", is_flag=True, help="It is more money: post it.")
@click.option(
    "--same-as", **_RECORD, help="It repeats a record, by default the one in its message."
)
@click.option("--replaces", **_RECORD, help="It corrects that record, which is reversed.")
@click.option("--dismiss", metavar="REASON", help="Post nothing, and take it off the to-do list.")
@check_option
@json_option
def answer(
    questions: tuple[int, ...],
    file: str | None,
    confirm: bool,
    same_as: str | None,
    replaces: str | None,
    dismiss: str | None,
    check: bool,
    as_json: bool,
) -> None:
    """Answer or dismiss waiting rows, such as Q12. `duesbook report to-do` lists them.

    With --file, an answer covers the rows held as look-alikes, and --dismiss all that waits.
    """
    from duesbook_ledger.core.posting import answering
    from duesbook_ledger.core.values.text import counted
    from duesbook_service.summary import post_summary
    from duesbook_service.waiting import questions_of_file

    given = options.one_answer(confirm, same_as, replaces, dismiss)
    if not given and dismiss is None:
        raise DuesbookError("Give an answer: --confirm, --same-as, --replaces or --dismiss.")
    if bool(questions) == (file is not None):
        raise DuesbookError(
            "Name either questions or --file, before the answer: `duesbook answer Q12 --same-as`."
        )
    if check and not given:
        raise DuesbookError("--dismiss posts nothing, so there is nothing for --check to show.")
    with options.open_book() as book:
        numbers, actor = list(dict.fromkeys(questions)), options.local_admin()
        if file is not None:
            numbers = questions_of_file(book, options.storable(file), only_look_alikes=bool(given))
        if given:
            result = answering.answer(book, numbers, given.kind, actor, given.record, check=check)
            show_result(result, post_summary, as_json)
            sys.exit(int(result.needs_attention))
        number = answering.dismiss(book, numbers, options.storable(dismiss or ""), actor)
    if as_json:
        terminal.show_json({"answer": number})
    else:
        terminal.show(
            f"Dismissed {counted(len(numbers), 'question')}. "
            f"`duesbook undo A{number}` takes that back."
        )


@book_command
@click.argument("answer", type=_numbered("A", "an answer"))
@click.option("--reason", metavar="TEXT", help="Why, for the auditor.")
def undo(answer: int, reason: str | None) -> None:
    """Take back an answer, such as A7. `duesbook report answers` lists them.

    What it posted is reversed, and its rows wait again.
    """
    from duesbook_ledger.core.posting import answering

    with options.open_book() as book:
        why = reason and options.storable(reason)
        terminal.show(answering.undo(book, answer, options.local_admin(), why))
