"""Where a book is: the path of a SQLite file, or a SQLAlchemy URL.

A location may hold a password, so one that can't be understood is never repeated in a message.
"""

import re
from pathlib import Path
from urllib.parse import unquote

import sqlalchemy as sa

from duesbook_ledger.core.values.errors import DuesbookError

_EXAMPLE = "mssql+pyodbc://user:password@server/database"
_NOT_A_PATH = re.compile(r"^mssql\W*(pyodbc)?:|(^|;)\s*(pwd|password|server|driver|dsn)\s*=", re.I)
_PASSWORD = re.compile(r"(?:^|;)\s*(?:pwd|password)\s*=\s*(?:\{((?:[^}]|\}\})*)\}|([^;]*))", re.I)
_AT_IN_QUERY = re.compile(r"://[^@/]*/[^@?]*\?[^@]*=[^@]*@")
# SQLAlchemy knows ODBC's keywords only in lower case and by these names. When it sees neither a
# user nor `authentication`, it asks for Windows authentication as well, which clashes with them.
_KEYWORDS = {"uid": "user", "pwd": "password"}


def parse(location: str) -> sa.URL:
    if "://" not in location and not _NOT_A_PATH.search(location):
        return sa.URL.create("sqlite", database=str(Path(location).expanduser()))
    unreadable = DuesbookError(
        f"The database URL can't be read. Write it like {_EXAMPLE}, "
        "with any @ in the name or password written as %40."
    )
    try:
        url = sa.make_url(location)
    except (sa.exc.ArgumentError, ValueError):
        raise unreadable from None
    names_a_file = url.database and url.database != ":memory:"
    if url.drivername in ("sqlite", "sqlite+pysqlite") and names_a_file:
        return url
    if url.drivername not in ("mssql", "mssql+pyodbc"):
        raise DuesbookError(
            "A book lives in a SQLite file or on SQL Server. "
            f"Give a path, or a URL like {_EXAMPLE}."
        )
    # A stray @ would make the rest of the password pass for the name of the server.
    if location.count("@") > 1 or _AT_IN_QUERY.search(location):
        raise unreadable
    query = {_KEYWORDS.get(name.lower(), name.lower()): value for name, value in url.query.items()}
    if not (url.host or "odbc_connect" in query):
        raise unreadable
    if len(query) < sum(map(len, url.normalized_query.values())):
        raise DuesbookError("The database URL gives one of its keywords twice. Give each once.")
    return url.set(host=url.host and unquote(url.host), query=query)


def passwords(url: sa.URL) -> list[str]:
    """Each password in a URL, however it was given."""
    found = [url.password]
    for name, values in url.normalized_query.items():
        for value in values:
            text = value if name == "odbc_connect" else f"{name}={{{value.replace('}', '}}')}}}"
            for braced, bare in _PASSWORD.findall(text):
                found += [braced, braced.replace("}}", "}"), bare]
    return [password for password in found if password]
