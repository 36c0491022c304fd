"""Every table of a book. The migrations must produce exactly this; a test compares them.

Rows are numbered by the writer that holds the head row, never by the database, so numbers have no
gaps. A new column goes at the end of its table and allows NULL: older hashes then still hold.
"""

from typing import Any

import sqlalchemy as sa

from duesbook_ledger import limits, records
from duesbook_ledger.store.columns import Instant, Key, Money

metadata = sa.MetaData(
    naming_convention={
        "pk": "PK_%(table_name)s",
        "fk": "FK_%(table_name)s_%(column_0_name)s",
        "ck": "CK_%(table_name)s_%(constraint_name)s",
    }
)

_CODE = sa.Unicode(limits.CODE_LENGTH)
_KEY = Key(limits.KEY_LENGTH)
_NAME = sa.Unicode(limits.NAME_LENGTH)
_SOURCE = sa.Unicode(limits.SOURCE_LENGTH)
_REASON = sa.Unicode(limits.REASON_LENGTH)
_CURRENCY = sa.Unicode(3)
_HASH = sa.Unicode(64)

TABLE_OF: dict[type[Any], sa.Table] = {}
"""The table of each kind of record, in an order in which they can be inserted."""


def _table(name: str, record: type[Any] | None, *parts: Any) -> sa.Table:
    # SQL Server refuses an OUTPUT clause on a table with triggers.
    table = sa.Table(name, metadata, *parts, implicit_returning=False)
    if record:
        TABLE_OF[record] = table
    return table


def _id(name: str, *parts: Any) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, *parts, primary_key=True, autoincrement=False)


def _required(name: str, kind: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **options)


def _optional(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=True)


def _link(name: str, target: str, *, optional: bool = False) -> sa.Column[int]:
    """A foreign key to `Table.Column`, or to the column of the same name in `Table`."""
    column = target if "." in target else f"{target}.{name}"
    return sa.Column(name, sa.Integer, sa.ForeignKey(column), nullable=optional)


def _check(name: str, condition: str) -> sa.CheckConstraint:
    return sa.CheckConstraint(condition, name=name)


def _index_where_given(name: str, *columns: str, unique: bool = False) -> sa.Index:
    given = sa.text(f"{columns[0]} IS NOT NULL")
    return sa.Index(name, *columns, unique=unique, sqlite_where=given, mssql_where=given)


settings = _table(
    "Settings",
    None,
    sa.Column("SettingName", _KEY, primary_key=True),
    _required("SettingValue", _NAME),
)

head = _table(
    "LedgerHead",
    None,
    _id("HeadID"),
    _required("LastEventID", sa.Integer),
    _required("LastHash", _HASH),
    _check("OneRow", "HeadID = 1"),
)

users = _table(
    "Users",
    None,
    _id("UserID"),
    _required("UserName", _CODE),
    _required("UserKey", _KEY),
    _required("RoleName", _CODE),
    _required("CreatedAt", Instant),
    sa.UniqueConstraint("UserKey", name="UQ_Users_UserKey"),
    _check("Role", "RoleName IN ('auditor', 'secretary', 'finance', 'admin')"),
)

tokens = _table(
    "Tokens",
    None,
    _id("TokenID"),
    _link("UserID", "Users"),
    _required("TokenHash", Key(64)),
    _required("CreatedAt", Instant),
    _optional("ExpiresAt", Instant),
    _optional("RevokedAt", Instant),
    sa.UniqueConstraint("TokenHash", name="UQ_Tokens_TokenHash"),
)

header_mappings = _table(
    "HeaderMappings",
    None,
    sa.Column("HeaderKey", _KEY, primary_key=True),
    _required("Header", _CODE),
    _required("ColumnTitle", _CODE),
    _required("MappedAt", Instant),
    _required("MappedBy", _NAME),
)

membership_types = _table(
    "MembershipTypes",
    records.MembershipType,
    _id("MembershipTypeID"),
    _required("MembershipTypeName", _CODE),
    _required("NameKey", _KEY),
    sa.UniqueConstraint("NameKey", name="UQ_MembershipTypes_NameKey"),
)

payment_methods = _table(
    "PaymentMethods",
    records.PaymentMethod,
    _id("PaymentMethodID"),
    _required("PaymentMethodName", _CODE),
    _required("NameKey", _KEY),
    sa.UniqueConstraint("NameKey", name="UQ_PaymentMethods_NameKey"),
)

members = _table(
    "Members",
    records.Member,
    _id("MemberID"),
    _required("MemberNo", _CODE),
    _required("MemberKey", _KEY),
    _required("MemberName", _NAME),
    _link("MembershipTypeID", "MembershipTypes", optional=True),
    _optional("JoinedOn", sa.Date),
    _optional("LeftOn", sa.Date),
    _optional("Email", sa.Unicode(limits.EMAIL_LENGTH)),
    _optional("Phone", _CODE),
    _link("PaidByMemberID", "Members.MemberID", optional=True),
    _link("MergedIntoMemberID", "Members.MemberID", optional=True),
    _optional("ErasedAt", Instant),
    _index_where_given("IX_Members_PaidByMemberID", "PaidByMemberID"),
    _index_where_given("IX_Members_MergedIntoMemberID", "MergedIntoMemberID"),
    sa.UniqueConstraint("MemberKey", name="UQ_Members_MemberKey"),
)

rates = _table(
    "SubscriptionRates",
    records.Rate,
    _id("SubscriptionRateID"),
    _link("MembershipTypeID", "MembershipTypes"),
    _required("MembershipYear", sa.Integer),
    _required("AnnualFee", Money),
    _required("CurrencyCode", _CURRENCY, server_default="GBP"),
    _required("IsHousehold", sa.Boolean),
    sa.UniqueConstraint("MembershipTypeID", "MembershipYear", name="UQ_SubscriptionRates_TypeYear"),
    _check("AnnualFee", "AnnualFee >= 0"),
)

record_changes = _table(
    "RecordChanges",
    records.RecordChange,
    _id("RecordChangeID"),
    _required("RecordKind", _CODE),
    _required("RecordID", sa.Integer),
    _required("FieldName", _CODE),
    _optional("OldValue", sa.Unicode(limits.EMAIL_LENGTH)),
    _optional("NewValue", sa.Unicode(limits.EMAIL_LENGTH)),
    _required("ChangedAt", Instant),
    _required("ChangedBy", _NAME),
    _optional("SourceFile", _SOURCE),
    _optional("RowID", _KEY),
    _required("Cause", _CODE),
    sa.Index("IX_RecordChanges_Record", "RecordKind", "RecordID"),
    _index_where_given("IX_RecordChanges_RowID", "RowID"),
)

rate_corrections = _table(
    "RateCorrections",
    records.RateCorrection,
    _id("RateCorrectionID"),
    _link("SubscriptionRateID", "SubscriptionRates"),
    _required("OldFee", Money),
    _required("NewFee", Money),
    _required("Reason", _REASON),
    _required("CorrectedAt", Instant),
    _required("CorrectedBy", _NAME),
    _required("AdjustedSubscriptions", sa.Boolean),
)

household_links = _table(
    "HouseholdLinks",
    records.HouseholdLink,
    _id("HouseholdLinkID"),
    _link("MemberID", "Members"),
    _link("HeadMemberID", "Members.MemberID"),
    sa.UniqueConstraint("MemberID", "HeadMemberID", name="UQ_HouseholdLinks_MemberHead"),
    sa.Index("IX_HouseholdLinks_HeadMemberID", "HeadMemberID"),
)

period_closes = _table(
    "PeriodCloses",
    records.PeriodClose,
    _id("PeriodCloseID"),
    _required("MembershipYear", sa.Integer),
    _required("Reopens", sa.Boolean),
    _required("LockedTo", sa.Date),
    _optional("Reason", _REASON),
    _required("RecordedAt", Instant),
    _required("RecordedBy", _NAME),
    _required("TipEventID", sa.Integer),
    _required("TipHash", _HASH),
)

events = _table(
    "Events",
    records.Event,
    _id("EventID"),
    _required("EventHash", _HASH),
    _required("HashVersion", sa.Integer),
    _required("Kind", _CODE),
    _required("EventDate", sa.Date),
    _required("RecordedAt", Instant),
    _required("RecordedBy", _NAME),
    _optional("SourceFile", _SOURCE),
    _optional("SourceSheet", sa.Unicode(limits.TAB_LENGTH)),
    _optional("SourceRow", sa.Integer),
    _optional("Reason", _REASON),
    _link("ReversesEventID", "Events.EventID", optional=True),
)

entries = _table(
    "Entries",
    records.Entry,
    _id("EntryID"),
    _link("EventID", "Events"),
    _required("EntryDate", sa.Date),
    _required("ResourceCode", _CODE),
    _required("Quantity", Money),
    _required("FromAccount", _NAME),
    _link("FromMemberID", "Members.MemberID", optional=True),
    _required("ToAccount", _NAME),
    _link("ToMemberID", "Members.MemberID", optional=True),
    _check("Quantity", "Quantity > 0"),
)

posted_rows = _table(
    "PostedRows",
    records.PostedRow,
    _id("EventID", sa.ForeignKey("Events.EventID")),
    _required("SheetName", _CODE),
    _optional("RowID", _KEY),
    _optional("SourceKey", _KEY),
    _required("Edition", sa.Integer),
    _link("MemberID", "Members"),
    _required("RowDate", sa.Date),
    _optional("Amount", Money),
    _required("FingerprintVersion", sa.Integer),
    _required("Fingerprint", sa.Unicode()),
    _required("Confirmed", sa.Boolean),
    _required("Outcome", sa.Unicode()),
    _index_where_given("UQ_PostedRows_RowID", "RowID", "SheetName", unique=True),
    sa.Index("IX_PostedRows_MemberID", "MemberID"),
    sa.Index("IX_PostedRows_Source", "SourceKey", "RowDate"),
)

row_sightings = _table(
    "RowSightings",
    records.RowSighting,
    _id("RowSightingID"),
    _link("EventID", "PostedRows"),
    _optional("SourceKey", _KEY),
    _required("Edition", sa.Integer),
    _optional("RowID", _KEY),
    sa.Index("IX_RowSightings_EventID", "EventID"),
    sa.Index("IX_RowSightings_SourceKey", "SourceKey"),
    _index_where_given("IX_RowSightings_RowID", "RowID"),
)

charges = _table(
    "Charges",
    records.Charge,
    _id("ChargeID"),
    _link("EventID", "Events"),
    _link("MemberID", "Members"),
    _required("Kind", _CODE),
    _required("Description", _NAME),
    _optional("MembershipYear", sa.Integer),
    _required("Account", _NAME),
    _required("Amount", Money),
    _required("CurrencyCode", _CURRENCY),
    _required("StartDate", sa.Date),
    _required("DueDate", sa.Date),
    _check("Amount", "Amount >= 0"),
    sa.Index("IX_Charges_MemberID", "MemberID"),
)

instalments = _table(
    "Instalments",
    records.Instalment,
    _id("InstalmentID"),
    _link("EventID", "Events"),
    _link("ChargeID", "Charges"),
    _required("DueDate", sa.Date),
    _required("Amount", Money),
    _check("Amount", "Amount >= 0"),
    sa.Index("IX_Instalments_ChargeID", "ChargeID"),
)

subscriptions = _table(
    "MemberSubscriptions",
    records.Subscription,
    _id("MemberSubscriptionID"),
    _link("MemberID", "Members"),
    _link("SubscriptionRateID", "SubscriptionRates"),
    _required("MembershipYear", sa.Integer),
    _required("AmountDue", Money),
    _required("DueDate", sa.Date),
    _required("CreatedAt", Instant),
    _link("EventID", "Events"),
    _link("ChargeID", "Charges"),
    _required("EffectiveFrom", sa.Date),  # it runs until the member's next, or the year's end
    _required("AnnualFee", Money),
    _optional("DiscountAmount", Money),
    _optional("DiscountPercent", Money),
    _required("OneOffDiscount", sa.Boolean),
    _required("InstalmentCount", sa.Integer),
    _required("Renewed", sa.Boolean),
    _link("CoveredByID", "MemberSubscriptions.MemberSubscriptionID", optional=True),
    sa.UniqueConstraint(
        "MemberID", "MembershipYear", "EffectiveFrom", name="UQ_MemberSubscriptions_MemberYearFrom"
    ),
    sa.UniqueConstraint("ChargeID", name="UQ_MemberSubscriptions_ChargeID"),
    _check("AmountDue", "AmountDue >= 0"),
    sa.Index("IX_MemberSubscriptions_SubscriptionRateID", "SubscriptionRateID"),
)

payments = _table(
    "Payments",
    records.Payment,
    _id("PaymentID"),
    _link("MemberID", "Members"),
    _link("PaymentMethodID", "PaymentMethods"),
    _required("PaymentDate", sa.Date),
    _required("PaymentAmount", Money),
    _optional("ReferenceNumber", sa.Unicode(limits.REFERENCE_LENGTH)),
    _required("CreatedAt", Instant),
    _link("EventID", "Events"),
    _required("CurrencyCode", _CURRENCY),
    _check("PaymentAmount", "PaymentAmount > 0"),
    sa.Index("IX_Payments_MemberID", "MemberID"),
)

credits = _table(
    "Credits",
    records.Credit,
    _id("CreditID"),
    _link("EventID", "Events"),
    _link("MemberID", "Members"),
    _required("Kind", _CODE),
    _link("PaymentID", "Payments", optional=True),
    _required("CreditDate", sa.Date),
    _required("Amount", Money),
    _required("CurrencyCode", _CURRENCY),
    _optional("ForYear", sa.Integer),
    _link("MovedFromCreditID", "Credits.CreditID", optional=True),
    _check("Amount", "Amount > 0"),
    sa.Index("IX_Credits_MemberID", "MemberID"),
    sa.Index("IX_Credits_PaymentID", "PaymentID"),
    _index_where_given("IX_Credits_MovedFromCreditID", "MovedFromCreditID"),
)

corrections = _table(
    "Corrections",
    records.Correction,
    _id("CorrectionID"),
    _link("EventID", "Events"),
    _link("MemberID", "Members"),
    _required("ActionName", _CODE),
    _required("CorrectionDate", sa.Date),
    _required("Amount", Money),
    _required("CurrencyCode", _CURRENCY),
    _link("ReversesPaymentID", "Payments.PaymentID", optional=True),
    _link("ReversesCorrectionID", "Corrections.CorrectionID", optional=True),
    _check("Amount", "Amount > 0"),
    _index_where_given("UQ_Corrections_ReversesCorrectionID", "ReversesCorrectionID", unique=True),
    sa.Index("IX_Corrections_MemberID", "MemberID"),
)


def _adjustments(subject: str, record: type[Any], *more: Any) -> sa.Table:
    return _table(
        f"{subject}Adjustments",
        record,
        _id(f"{subject}AdjustmentID"),
        _link("EventID", "Events"),
        _link(f"{subject}ID", f"{subject}s"),
        _required("Kind", _CODE),
        _required("AdjustmentDate", sa.Date),
        _required("Amount", Money),
        *more,
        _check("Amount", "Amount <> 0"),
        sa.Index(f"IX_{subject}Adjustments_{subject}ID", f"{subject}ID"),
        sa.Index(f"IX_{subject}Adjustments_EventID", "EventID"),
    )


charge_adjustments = _adjustments("Charge", records.ChargeAdjustment, _optional("DueDate", sa.Date))
credit_adjustments = _adjustments("Credit", records.CreditAdjustment)

allocations = _table(
    "PaymentAllocations",
    records.Allocation,
    _id("PaymentAllocationID"),
    _link("PaymentID", "Payments", optional=True),
    _link("MemberSubscriptionID", "MemberSubscriptions", optional=True),
    _required("AllocatedAmount", Money),
    _link("EventID", "Events"),
    _link("CreditID", "Credits"),
    _link("ChargeID", "Charges"),
    _required("AllocationDate", sa.Date),
    _link("UndoesAllocationID", "PaymentAllocations.PaymentAllocationID", optional=True),
    _check(
        "AllocatedAmount",
        "(AllocatedAmount > 0 AND UndoesAllocationID IS NULL)"
        " OR (AllocatedAmount < 0 AND UndoesAllocationID IS NOT NULL)",
    ),
    sa.Index("IX_PaymentAllocations_PaymentID", "PaymentID"),
    sa.Index("IX_PaymentAllocations_MemberSubscriptionID", "MemberSubscriptionID"),
    sa.Index("IX_PaymentAllocations_CreditID", "CreditID"),
    sa.Index("IX_PaymentAllocations_ChargeID", "ChargeID"),
)

opening_balances = _table(
    "OpeningBalances",
    records.OpeningBalance,
    _id("OpeningBalanceID"),
    _link("EventID", "Events"),
    _link("MemberID", "Members"),
    _required("BalanceDate", sa.Date),
    _optional("MembershipYear", sa.Integer),
    _required("Owing", Money),
    _required("Credit", Money),
    _required("CurrencyCode", _CURRENCY),
    _check("Amounts", "Owing >= 0 AND Credit >= 0"),
    sa.Index("IX_OpeningBalances_MemberID", "MemberID"),
    sa.Index("IX_OpeningBalances_BalanceDate", "BalanceDate"),
)

merges = _table(
    "Merges",
    records.Merge,
    _id("MergeID"),
    _link("EventID", "Events"),
    _link("MemberID", "Members"),
    _link("IntoMemberID", "Members.MemberID"),
    sa.UniqueConstraint("MemberID", name="UQ_Merges_MemberID"),
)

charge_balances = _table(
    "ChargeBalances",
    records.ChargeBalance,
    _id("ChargeID", sa.ForeignKey("Charges.ChargeID")),
    _required("Adjusted", Money),
    _required("Paid", Money),
    _required("ChangedOn", sa.Date),
)

POSTED = tuple(t for t in TABLE_OF.values() if "EventID" in t.c and t is not row_sightings)
"""The tables that the hash chain covers, `Events` first."""

APPEND_ONLY = (*POSTED, rate_corrections, household_links, period_closes, row_sightings)

COUNTED_FROM = (events.c.EventDate, entries.c.EntryDate, allocations.c.AllocationDate)
"""The dates that a close locks. Every other amount has an entry of the same date."""

VERSION_TABLE = "alembic_version"
