"""The first Python that a click runs.

Whoever sent a workbook chose its name, and xlwings starts Python through a shell. So the add-in's
VBA passes the name as hex digits, and it is put back here, where `Book.caller` looks for it.
"""

import sys

from duesbook_addin import macros

_WORKBOOK = "--wb="


def start(button: str) -> None:
    for place, argument in enumerate(sys.argv):
        if argument.startswith(_WORKBOOK):
            name = bytes.fromhex(argument.removeprefix(_WORKBOOK))
            sys.argv[place] = _WORKBOOK + name.decode("utf-16-be", "surrogatepass")
    macros.click(button)
