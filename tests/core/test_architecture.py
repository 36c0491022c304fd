"""The core leaves leases and the shop to their modules."""

import re
from pathlib import Path

from duesbook_ledger import core
from duesbook_ledger.core.receivables import nouns


def test_only_the_stored_columns_and_their_records_name_a_lease_or_the_shop():
    folder = Path(core.__file__).parent
    naming = {
        file.relative_to(folder).as_posix()
        for file in folder.rglob("*.py")
        if re.search(r"(?i)(?<!re)(?<!p)leas(e|ing)|shop", file.read_text(encoding="utf-8"))
    }
    assert naming <= {
        "sheets/everyday.py",
        "storage/schema.py",
        "values/records.py",
        "values/rows.py",
    }


def test_the_cores_messages_call_each_modules_records_by_its_own_words():
    assert nouns.names_two_things().message == (
        "A payment is for a year, a lease or an order, and not two. Keep one of them."
    )
    assert nouns.not_corrected_here(7).message == (
        "Charge 7 is a deposit, a void bill or from the shop, so it can't be changed this way. "
        "Use the sheet of actions for its lease, order or booking."
    )
    assert nouns.the_contract() == "the lease"
