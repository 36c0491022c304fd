"""The chart's versions, and the events that bank lines show."""

import sqlalchemy as sa

from duesbook_ledger.core.journal.book_chart import Chart
from duesbook_ledger.core.storage import declaring as d
from duesbook_ledger.core.values.chart_records import AccountVersion, Clearing
from duesbook_ledger.store.columns import Instant, Money

account_versions = d.table(
    "AccountVersions",
    AccountVersion,
    d.number("AccountVersionID"),
    d.required("StoredAs", d.NAME),
    d.required("AccountName", d.NAME),
    d.optional("AccountType", d.CODE),
    d.optional("Code", d.CODE),
    d.optional("AccountNumber", d.CODE),
    d.optional("CurrencyCode", d.CURRENCY),
    d.optional("Methods", d.REASON),
    d.optional("OpeningDate", sa.Date),
    d.optional("OpeningBalance", Money),
    d.optional("Uncleared", d.REASON),
    d.required("IsRetired", sa.Boolean),
    d.required("ChangedAt", Instant),
    d.required("ChangedBy", d.NAME),
)

clearings = d.table(
    "Clearings",
    Clearing,
    d.number("ClearingID"),
    d.link("BankLineID", "BankLines"),
    d.link("ClearedEventID", "Events.EventID"),
    d.required("Kind", d.CODE),
    d.required("Amount", Money),
    d.required("OtherAccount", d.NAME),
    d.required("MadeAt", Instant),
    d.link("UndoesClearingID", "Clearings.ClearingID", nullable=True),
    sa.Index("IX_Clearings_BankLineID", "BankLineID"),
    sa.Index("IX_Clearings_ClearedEventID", "ClearedEventID"),
    d.index_where_given("UQ_Clearings_UndoesClearingID", "UndoesClearingID", unique=True),
)

_undoing = clearings.alias("undoing")
CLEARING_STANDS = sa.and_(
    clearings.c.UndoesClearingID.is_(None),
    ~sa.exists().where(_undoing.c.UndoesClearingID == clearings.c.ClearingID),
)


def load_chart(connection: sa.Connection, version: int | None = None) -> Chart:
    """As it is now or, with the codes that formulas go by, as it was at a version."""
    query = account_versions.select().order_by(account_versions.c[0])
    if version is not None:
        query = query.where(account_versions.c[0] <= version)
    found = map(AccountVersion._make, connection.execute(query).all())
    return Chart(found, fixed_codes=version is not None)
