"""Whether the bank has booked each line: by known words, or by asking."""

from collections.abc import Sequence

from duesbook_workbooks.bank import vocabulary
from duesbook_workbooks.bank.questions import Choice
from duesbook_workbooks.bank.sorting import Row
from duesbook_workbooks.bank.table import Table
from duesbook_workbooks.bank.vocabulary import OWN_ACCOUNTS, Field, word_key
from duesbook_workbooks.cells import quoted

_CHOICES = (Choice.BOOKED, Choice.NOT_BOOKED)


def settle_statuses(table: Table, rows: Sequence[Row]) -> None:
    known = {**vocabulary.words("statuses"), **table.layout.statuses}
    places = table.columns.of(Field.STATUS)
    # Under any header, a word such as Failed shows what its column is for.
    for at in () if table.layout.name else table.columns.unknown():
        if Choice.NOT_BOOKED in (known.get(table.word(row.number, at)) for row in rows):
            places.append(at)
    table.columns.places[Field.STATUS] = places
    for row in rows:
        row.status = _status(table, row, places, known)
    table.stop_if_asked()


def _status(table: Table, row: Row, places: Sequence[int], known: dict[str, str]) -> str | None:
    number, columns = row.number, table.columns
    kinds = [word_key(text) for text in table.texts(number, Field.TYPE)]
    by_type = {table.layout.types.get(kind) for kind in kinds}
    ways = (table.word(number, at) for at in columns.of(Field.DIRECTION))
    if OWN_ACCOUNTS in (*by_type, *map(vocabulary.words("directions").get, ways)):
        return OWN_ACCOUNTS
    day_at = columns.of(Field.DATE)[0]
    day = table.cell(number, day_at)
    words = {at: word_key(text) for at in places if (text := table.cell(number, at))}
    if Choice.BOOKED in by_type:
        words = {at: word for at, word in words.items() if word != "pending"}
    meanings = {
        at: known.get(word) or table.answer(at, word, _CHOICES) for at, word in words.items()
    }
    if Choice.NOT_BOOKED in (*meanings.values(), *map(known.get, (word_key(day), *kinds))):
        return Choice.NOT_BOOKED
    for at in (at for at, meaning in meanings.items() if meaning is None):
        prompt = (
            f"{quoted(columns.name(at))} says {quoted(table.cell(number, at))}. "
            "Has the money of such a line moved, for good?"
        )
        table.ask(number, at, words[at], prompt, _CHOICES)
    if not day and table.texts(number, Field.DATE):
        answer = table.layout.undated or table.answer(day_at, "blank", _CHOICES)
        if answer is None:
            prompt = f"{quoted(columns.name(day_at))} is blank. Has the bank booked such a line?"
            table.ask(number, day_at, "blank", prompt, _CHOICES)
        return answer
    return Choice.BOOKED
