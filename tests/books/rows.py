"""Typing and posting one row at a time, in any book."""

from club import statuses


def row(sheet, **cells):
    titles = " | ".join(name.replace("_", " ") for name in cells)
    return f"# {sheet}\n{titles}\n{' | '.join(map(str, cells.values()))}\n"


def pay(amount, day, member="T1", **cells):
    return row("Payments", member_no=member, date=day, amount=amount, **cells)


def given(club, *rows):
    """Post each by itself, and give the last one's message."""
    return [club.given(each).rows[-1].message for each in rows][-1]


def turned_away(club, text, **options):
    """The result of a row that must be held or refused, and write nothing."""
    before = club.query("SELECT COUNT(*) FROM Events")
    result = club.post(text, None, **options)
    assert statuses(result)[-1] in ("held", "refused"), result.rows[-1].message
    assert club.query("SELECT COUNT(*) FROM Events") == before
    return result.rows[-1]
