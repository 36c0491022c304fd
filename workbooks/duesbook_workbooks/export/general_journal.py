"""A CSV general journal: a line for each debit and each credit, which pair up by Journal No."""

from collections.abc import Sequence
from datetime import date
from typing import BinaryIO

import sqlalchemy as sa

from duesbook_ledger.core.journal.book_chart import CATEGORIES, FUNDS, MONEY, Chart
from duesbook_ledger.core.journal.chart import CHARGES_CODE, chart
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.table import (
    CURRENCY,
    MEMBER_NO,
    ColumnKind,
    ReportColumn,
    ReportTable,
)
from duesbook_ledger.core.storage.schema import charges
from duesbook_ledger.core.values.errors import DuesbookError
from duesbook_ledger.core.values.text import key, listed
from duesbook_workbooks.cells import quoted
from duesbook_workbooks.export.period import exported_entries, narration
from duesbook_workbooks.writing.formats import to_csv

_COLUMNS = (
    ReportColumn("Journal No", ColumnKind.NUMBER),
    ReportColumn("Date", ColumnKind.DATE),
    ReportColumn("Account Code"),
    ReportColumn("Account"),
    ReportColumn("Debit", ColumnKind.MONEY),
    ReportColumn("Credit", ColumnKind.MONEY),
    CURRENCY,
    MEMBER_NO,
    ReportColumn("Description"),
    ReportColumn("Event No", ColumnKind.NUMBER),
)


def write_general_journal(first_day: date, view: View, codes: Sequence[str], out: BinaryIO) -> None:
    settings, names = view.settings, view.chart()
    code_of, rows = _codes(view.connection, names, codes), []
    has_funds = bool(names.of_type(*FUNDS))
    for e in exported_entries(first_day, view):
        for account, member_no, fund, sides in (
            (e.ToAccount, e.ToMemberNo, e.ToFund, (e.Quantity, None)),
            (e.FromAccount, e.FromMemberNo, e.FromFund, (None, e.Quantity)),
        ):
            line = e.EntryID, e.EntryDate, code_of[account], names.name_of(account), *sides
            who = member_no or e.ToMemberNo or e.FromMemberNo
            label = [fund and names.name_of(fund)] * has_funds
            rows.append((*line, e.ResourceCode, who, narration(e), e.EventID, *label))
    columns = (*_COLUMNS, *[ReportColumn("Fund")] * has_funds)
    table = ReportTable(
        "export", "General Journal", settings.name, view.as_of, settings.currency, columns, rows
    )
    out.write(to_csv(table).encode())


def _codes(connection: sa.Connection, names: Chart, pairs: Sequence[str]) -> dict[str, str]:
    """The code to write for each account. Mapping 4900 maps every account under it."""
    used = connection.scalars(sa.select(charges.c.Account).distinct())
    own = (each.stored_as for each in names.of_type(*MONEY, *CATEGORIES) if each.id)
    ours = {account: names.account(account).code for account in (*chart(), *used, *own)}
    known = sorted({CHARGES_CODE, *ours.values(), *(e.partition("-")[0] for e in ours.values())})
    theirs: dict[str, str] = {}
    for pair in pairs:
        code, _, other = (part.strip() for part in pair.rpartition("="))
        if not code or not other:
            raise DuesbookError(f"{quoted(pair)} is not a pair of codes. Write it like 1200=090.")
        if key(code) not in map(key, known):
            raise DuesbookError(f"There is no code {quoted(code)}. Choose {listed(known, 'or')}.")
        if theirs.setdefault(key(code), other) != other:
            raise DuesbookError(f"Code {quoted(code)} is mapped twice. Keep one.")
    return {
        account: theirs.get(key(code)) or theirs.get(code.partition("-")[0], code)
        for account, code in ours.items()
    }
