"""`verify` shares names and storage with the rules, and none of their workings."""

import re
import subprocess
import sys

from books.mixed_book import mix
from duesbook_ledger.core.module import installed

SCRIPT = """
import sys
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.verification import verify
with Book.open(sys.argv[1]) as book:
    assert verify(book).faults == []
print(*sys.modules)
"""
SHARED = re.compile(
    r"""duesbook_ledger(
        | \.store(\..+)?
        | \.core(\.(module|journal))?
        | \.core\.(values|storage|verification)(\..+)?
        | \.core\.journal\.(accounts|book_chart|chart|events|other_sides|resources|hashing)
        | \.modules(\.\w+(\.(tables|records|accounts|events|checks(\..+)?))?)?
        | \.modules\.leasing\.states
    )""",
    re.VERBOSE,
)


def test_verify_runs_the_checks_of_every_module_and_loads_none_of_the_rules(club):
    mix(club)
    loaded = subprocess.check_output([sys.executable, "-c", SCRIPT, club.location], text=True)
    ours = {name for name in loaded.split() if name.startswith("duesbook")}
    assert ours >= {f"{package}.checks" for package in installed()}
    assert {name for name in ours if not SHARED.fullmatch(name)} == set()
