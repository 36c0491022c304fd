"""Nobody is chased while a credit that may be theirs is undecided."""

from collections.abc import Iterator

from duesbook_ledger.core.jobs.sparing import MayHavePaid
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.modules.banking.clues import Directory
from duesbook_ledger.modules.banking.fetching import load_doubtful
from duesbook_ledger.modules.banking.memory import Memory


def _payers(view: View) -> Iterator[int]:
    if lines := [each for each in load_doubtful(view.connection) if each.amount > 0]:
        directory = Directory(view.connection)
        memory = Memory(view.connection, directory)
        for line in lines:
            clues = directory.read(line)
            cited = (directory.person(each.reference.member_id) for each in clues.cited)
            named = *clues.quoted, *cited, *(clues.named or clues.namesakes)
            yield from directory.heads((*named, *memory.of(line).paid_for))


DECLARED = (MayHavePaid(_payers),)
