"""A year is closed on a reconciled bank, and erasing a member blanks the lines that name them."""

from collections.abc import Iterator

import sqlalchemy as sa

from duesbook_ledger.core.administration.declaring import BeforeClosing, Leaver, PersonalDetails
from duesbook_ledger.core.administration.erasing import ERASED_NAME
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.storage.appending import append_numbered
from duesbook_ledger.core.storage.schema import bank_lines, bank_links, payments
from duesbook_ledger.core.values.text import counted
from duesbook_ledger.modules.banking.reconciling import as_it_stands, differs, reconciliations
from duesbook_ledger.modules.banking.tables import closing_reconciliations


def _blanking(leaver: Leaver) -> sa.Update:
    linked = sa.select(bank_links.c.BankLineID).join_from(bank_links, payments)
    theirs = bank_lines.c.BankLineID.in_(linked.where(payments.c.MemberID.in_(leaver.ids)))
    return (
        bank_lines.update().where(theirs).values(Payer=None, PayerAccount=None, Details=ERASED_NAME)
    )


def _unreconciled(view: View) -> Iterator[str]:
    for each in reconciliations(view):
        if each.difference:
            yield f"{differs(each)} See the bank-reconciliation report."
        if each.undecided:
            count = counted(len(each.undecided), "bank line")
            yield f"{each.account.name} has {count} still to decide, on the Bank Lines sheet."


def _record(view: View, close_id: int) -> None:
    rows = [(close_id, *as_it_stands(each)) for each in reconciliations(view)]
    append_numbered(view.connection, closing_reconciliations, rows)


DECLARED = (PersonalDetails(_blanking), BeforeClosing(_unreconciled, _record))
