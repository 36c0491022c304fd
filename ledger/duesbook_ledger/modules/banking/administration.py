"""A year is closed on a reconciled bank, and erasing a member blanks the lines that name them."""

import json
from collections.abc import Iterator

import sqlalchemy as sa

from duesbook_ledger.core.administration.declaring import BeforeClosing, Leaver, PersonalDetails
from duesbook_ledger.core.administration.mentions import ERASED_NAME, Mentions
from duesbook_ledger.core.journal.batch import Batch
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.storage.appending import append_numbered
from duesbook_ledger.core.storage.loading import load_all
from duesbook_ledger.core.storage.schema import bank_lines, bank_links, payments
from duesbook_ledger.core.values.text import counted
from duesbook_ledger.modules.banking.reconciling import as_it_stands, differs, reconciliations
from duesbook_ledger.modules.banking.records import PayerRule
from duesbook_ledger.modules.banking.tables import closing_reconciliations, payer_rules


def _blanking(
    connection: sa.Connection, batch: Batch, leaver: Leaver, mentions: Mentions
) -> Iterator[sa.Executable]:
    lines = bank_lines.c
    linked = sa.select(bank_links.c.BankLineID).join_from(bank_links, payments)
    theirs = lines.BankLineID.in_(linked.where(payments.c.MemberID.in_(leaver.ids)))
    yield (
        bank_lines.update().where(theirs).values(Payer=None, PayerAccount=None, Details=ERASED_NAME)
    )
    with_accounts = sa.select(*lines["BankLineID", "Payer", "Details"]).where(
        lines.PayerAccount.is_not(None)
    )
    for number, payer, details in connection.execute(with_accounts).all():
        if mentions.surely_in(payer or details):
            yield bank_lines.update().where(lines.BankLineID == number).values(PayerAccount=None)
    # A remembered payer is a digest of a name or an account, which a guess could be tried against.
    for rule in load_all(connection, PayerRule):
        if any(member_id in leaver.ids for member_id, _ in json.loads(rule.shares)):
            this = payer_rules.update().where(payer_rules.c.PayerRuleID == rule.id)
            yield this.values(PayerKey="", HabitKey="", ForgottenAt=rule.forgotten_at or batch.now)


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
