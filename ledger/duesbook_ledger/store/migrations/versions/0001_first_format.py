"""The first format of a book."""

import sqlalchemy as sa
from alembic import op

from duesbook_ledger.store.columns import Instant, Key, Money

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "BankBatches",
        sa.Column("BankBatchID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("Layout", sa.Unicode(50), nullable=False),
        sa.Column("Account", sa.Unicode(50), nullable=True),
        sa.Column("BankID", sa.Unicode(100), nullable=True),
        sa.Column("BatchDate", sa.Date(), nullable=False),
        sa.Column("Amount", Money(), nullable=False),
        sa.Column("CurrencyCode", sa.Unicode(3), nullable=False),
        sa.Column("SumLineID", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("BankBatchID", name="PK_BankBatches"),
        info={"may": ("UPDATE",)},
    )
    op.create_index("IX_BankBatches_BatchDate", "BankBatches", ["BatchDate"])
    op.create_table(
        "BankLines",
        sa.Column("BankLineID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("Layout", sa.Unicode(50), nullable=False),
        sa.Column("Account", sa.Unicode(50), nullable=True),
        sa.Column("BanksOwnID", sa.Unicode(100), nullable=True),
        sa.Column("WordingKey", sa.Unicode(64), nullable=False),
        sa.Column("LineDate", sa.Date(), nullable=False),
        sa.Column("Amount", Money(), nullable=False),
        sa.Column("CurrencyCode", sa.Unicode(3), nullable=False),
        sa.Column("Payer", sa.Unicode(200), nullable=True),
        sa.Column("PayerAccount", sa.Unicode(50), nullable=True),
        sa.Column("Details", sa.Unicode(500), nullable=False),
        sa.Column("Returned", sa.Boolean(), nullable=False),
        sa.Column("SourceFile", sa.Unicode(255), nullable=True),
        sa.Column("ImportedAt", Instant(), nullable=False),
        sa.Column("LineState", sa.Unicode(50), nullable=False),
        sa.Column("Note", sa.Unicode(500), nullable=False),
        sa.Column("SettledBy", sa.Unicode(200), nullable=True),
        sa.Column("InSuspenseFrom", sa.Date(), nullable=True),
        sa.CheckConstraint("Amount <> 0", name="CK_BankLines_Amount"),
        sa.PrimaryKeyConstraint("BankLineID", name="PK_BankLines"),
        info={"may": ("UPDATE",)},
    )
    op.create_index("IX_BankLines_LineDate", "BankLines", ["LineDate"])
    op.create_index("IX_BankLines_LineState", "BankLines", ["LineState"])
    op.create_table(
        "Events",
        sa.Column("EventID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventHash", sa.Unicode(64), nullable=False),
        sa.Column("HashVersion", sa.Integer(), nullable=False),
        sa.Column("Kind", sa.Unicode(50), nullable=False),
        sa.Column("EventDate", sa.Date(), nullable=False),
        sa.Column("RecordedAt", Instant(), nullable=False),
        sa.Column("RecordedBy", sa.Unicode(200), nullable=False),
        sa.Column("SourceFile", sa.Unicode(255), nullable=True),
        sa.Column("SourceSheet", sa.Unicode(100), nullable=True),
        sa.Column("SourceRow", sa.Integer(), nullable=True),
        sa.Column("Reason", sa.Unicode(500), nullable=True),
        sa.Column("ReversesEventID", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["ReversesEventID"], ["Events.EventID"], name="FK_Events_ReversesEventID"
        ),
        sa.PrimaryKeyConstraint("EventID", name="PK_Events"),
        info={"may": ()},
    )
    op.create_table(
        "Facilities",
        sa.Column("FacilityID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("FacilityCode", sa.Unicode(50), nullable=False),
        sa.Column("FacilityKey", Key(100), nullable=False),
        sa.Column("FacilityName", sa.Unicode(200), nullable=False),
        sa.Column("Capacity", sa.Integer(), nullable=False),
        sa.Column("HourlyPrice", Money(), nullable=False),
        sa.Column("Version", sa.Integer(), nullable=False),
        sa.CheckConstraint("Capacity > 0 AND HourlyPrice >= 0", name="CK_Facilities_Figures"),
        sa.PrimaryKeyConstraint("FacilityID", name="PK_Facilities"),
        sa.UniqueConstraint("FacilityKey", name="UQ_Facilities_FacilityKey"),
        info={"may": ("UPDATE",)},
    )
    op.create_table(
        "HeaderMappings",
        sa.Column("HeaderKey", Key(100), nullable=False),
        sa.Column("Header", sa.Unicode(50), nullable=False),
        sa.Column("ColumnTitle", sa.Unicode(50), nullable=False),
        sa.Column("MappedAt", Instant(), nullable=False),
        sa.Column("MappedBy", sa.Unicode(200), nullable=False),
        sa.PrimaryKeyConstraint("HeaderKey", name="PK_HeaderMappings"),
        info={"may": ("DELETE",)},
    )
    op.create_table(
        "InboxFiles",
        sa.Column("FileKey", Key(100), nullable=False),
        sa.Column("FileName", sa.Unicode(255), nullable=False),
        sa.Column("Stamp", sa.Unicode(200), nullable=False),
        sa.Column("ContentHash", sa.Unicode(64), nullable=True),
        sa.Column("ReadAt", Instant(), nullable=False),
        sa.Column("Status", sa.Unicode(50), nullable=False),
        sa.Column("Outcome", sa.Unicode(500), nullable=True),
        sa.PrimaryKeyConstraint("FileKey", name="PK_InboxFiles"),
        info={"may": ("UPDATE", "DELETE")},
    )
    op.create_table(
        "JobRuns",
        sa.Column("JobName", Key(100), nullable=False),
        sa.Column("Period", Key(100), nullable=False),
        sa.Column("RunDate", sa.Date(), nullable=False),
        sa.Column("Status", sa.Unicode(50), nullable=False),
        sa.Column("Attempts", sa.Integer(), nullable=False),
        sa.Column("StartedAt", Instant(), nullable=False),
        sa.Column("HeldUntil", Instant(), nullable=False),
        sa.Column("Outcome", sa.Unicode(500), nullable=True),
        sa.PrimaryKeyConstraint("JobName", "Period", name="PK_JobRuns"),
        info={"may": ("UPDATE", "DELETE")},
    )
    op.create_table(
        "LedgerHead",
        sa.Column("HeadID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("LastEventID", sa.Integer(), nullable=False),
        sa.Column("LastHash", sa.Unicode(64), nullable=False),
        sa.CheckConstraint("HeadID = 1", name="CK_LedgerHead_OneRow"),
        sa.PrimaryKeyConstraint("HeadID", name="PK_LedgerHead"),
        info={"may": ("UPDATE",)},
    )
    op.create_table(
        "Locations",
        sa.Column("LocationID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("LocationName", sa.Unicode(50), nullable=False),
        sa.Column("NameKey", Key(100), nullable=False),
        sa.PrimaryKeyConstraint("LocationID", name="PK_Locations"),
        sa.UniqueConstraint("NameKey", name="UQ_Locations_NameKey"),
        info={"may": ()},
    )
    op.create_table(
        "MembershipTypes",
        sa.Column("MembershipTypeID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("MembershipTypeName", sa.Unicode(50), nullable=False),
        sa.Column("NameKey", Key(100), nullable=False),
        sa.PrimaryKeyConstraint("MembershipTypeID", name="PK_MembershipTypes"),
        sa.UniqueConstraint("NameKey", name="UQ_MembershipTypes_NameKey"),
        info={"may": ()},
    )
    op.create_table(
        "OptionChanges",
        sa.Column("OptionChangeID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("OptionName", Key(100), nullable=False),
        sa.Column("OptionValue", sa.Unicode(), nullable=True),
        sa.Column("ChangedAt", Instant(), nullable=False),
        sa.Column("ChangedBy", sa.Unicode(200), nullable=False),
        sa.PrimaryKeyConstraint("OptionChangeID", name="PK_OptionChanges"),
        info={"may": ()},
    )
    op.create_table(
        "PayerRules",
        sa.Column("PayerRuleID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("PayerKey", sa.Unicode(64), nullable=False),
        sa.Column("HabitKey", sa.Unicode(64), nullable=False),
        sa.Column("Shares", sa.Unicode(), nullable=False),
        sa.PrimaryKeyConstraint("PayerRuleID", name="PK_PayerRules"),
        info={"may": ()},
    )
    op.create_table(
        "PaymentMethods",
        sa.Column("PaymentMethodID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("PaymentMethodName", sa.Unicode(50), nullable=False),
        sa.Column("NameKey", Key(100), nullable=False),
        sa.PrimaryKeyConstraint("PaymentMethodID", name="PK_PaymentMethods"),
        sa.UniqueConstraint("NameKey", name="UQ_PaymentMethods_NameKey"),
        info={"may": ()},
    )
    op.create_table(
        "PeriodCloses",
        sa.Column("PeriodCloseID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("MembershipYear", sa.Integer(), nullable=False),
        sa.Column("Reopens", sa.Boolean(), nullable=False),
        sa.Column("LockedTo", sa.Date(), nullable=False),
        sa.Column("Reason", sa.Unicode(500), nullable=True),
        sa.Column("RecordedAt", Instant(), nullable=False),
        sa.Column("RecordedBy", sa.Unicode(200), nullable=False),
        sa.Column("TipEventID", sa.Integer(), nullable=False),
        sa.Column("TipHash", sa.Unicode(64), nullable=False),
        sa.PrimaryKeyConstraint("PeriodCloseID", name="PK_PeriodCloses"),
        info={"may": ()},
    )
    op.create_table(
        "Products",
        sa.Column("ProductID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("ProductCode", sa.Unicode(50), nullable=False),
        sa.Column("ProductKey", Key(100), nullable=False),
        sa.Column("ProductName", sa.Unicode(200), nullable=False),
        sa.Column("Price", Money(), nullable=False),
        sa.Column("IsStocked", sa.Boolean(), nullable=False),
        sa.Column("Parts", sa.Unicode(), nullable=True),
        sa.Column("Version", sa.Integer(), nullable=False),
        sa.CheckConstraint("Price >= 0", name="CK_Products_Price"),
        sa.PrimaryKeyConstraint("ProductID", name="PK_Products"),
        sa.UniqueConstraint("ProductKey", name="UQ_Products_ProductKey"),
        info={"may": ("UPDATE",)},
    )
    op.create_table(
        "RecordChanges",
        sa.Column("RecordChangeID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("RecordKind", sa.Unicode(50), nullable=False),
        sa.Column("RecordID", sa.Integer(), nullable=False),
        sa.Column("FieldName", sa.Unicode(50), nullable=False),
        sa.Column("OldValue", sa.Unicode(254), nullable=True),
        sa.Column("NewValue", sa.Unicode(254), nullable=True),
        sa.Column("ChangedAt", Instant(), nullable=False),
        sa.Column("ChangedBy", sa.Unicode(200), nullable=False),
        sa.Column("SourceFile", sa.Unicode(255), nullable=True),
        sa.Column("RowID", Key(100), nullable=True),
        sa.Column("Cause", sa.Unicode(50), nullable=False),
        sa.PrimaryKeyConstraint("RecordChangeID", name="PK_RecordChanges"),
        info={"may": ("UPDATE",)},
    )
    op.create_index("IX_RecordChanges_Record", "RecordChanges", ["RecordKind", "RecordID"])
    op.create_index(
        "IX_RecordChanges_RowID",
        "RecordChanges",
        ["RowID"],
        sqlite_where=sa.text("RowID IS NOT NULL"),
        mssql_where=sa.text("RowID IS NOT NULL"),
    )
    op.create_table(
        "RequestKeys",
        sa.Column("UserKey", Key(100), nullable=False),
        sa.Column("RequestKey", Key(255), nullable=False),
        sa.Column("RequestHash", sa.Unicode(64), nullable=False),
        sa.Column("Answer", sa.Unicode(), nullable=False),
        sa.Column("AnsweredAt", Instant(), nullable=False),
        sa.PrimaryKeyConstraint("UserKey", "RequestKey", name="PK_RequestKeys"),
        info={"may": ()},
    )
    op.create_table(
        "Rooms",
        sa.Column("RoomID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("RoomName", sa.Unicode(50), nullable=False),
        sa.Column("RoomKey", Key(100), nullable=False),
        sa.Column("Building", sa.Unicode(200), nullable=True),
        sa.Column("MonthlyRent", Money(), nullable=False),
        sa.Column("CurrencyCode", sa.Unicode(3), nullable=False),
        sa.CheckConstraint("MonthlyRent >= 0", name="CK_Rooms_MonthlyRent"),
        sa.PrimaryKeyConstraint("RoomID", name="PK_Rooms"),
        sa.UniqueConstraint("RoomKey", name="UQ_Rooms_RoomKey"),
        info={"may": ("UPDATE",)},
    )
    op.create_table(
        "SetAsideRules",
        sa.Column("SetAsideRuleID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("Phrase", sa.Unicode(200), nullable=False),
        sa.PrimaryKeyConstraint("SetAsideRuleID", name="PK_SetAsideRules"),
        info={"may": ("DELETE",)},
    )
    op.create_table(
        "Settings",
        sa.Column("SettingName", Key(100), nullable=False),
        sa.Column("SettingValue", sa.Unicode(200), nullable=False),
        sa.PrimaryKeyConstraint("SettingName", name="PK_Settings"),
        info={"may": ()},
    )
    op.create_table(
        "Users",
        sa.Column("UserID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("UserName", sa.Unicode(50), nullable=False),
        sa.Column("UserKey", Key(100), nullable=False),
        sa.Column("RoleName", sa.Unicode(50), nullable=False),
        sa.Column("CreatedAt", Instant(), nullable=False),
        sa.CheckConstraint(
            "RoleName IN ('auditor', 'secretary', 'finance', 'admin')", name="CK_Users_Role"
        ),
        sa.PrimaryKeyConstraint("UserID", name="PK_Users"),
        sa.UniqueConstraint("UserKey", name="UQ_Users_UserKey"),
        info={"may": ("UPDATE",)},
    )
    op.create_table(
        "WaitingRows",
        sa.Column("SourceKey", Key(100), nullable=False),
        sa.Column("Position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("SourceFile", sa.Unicode(255), nullable=False),
        sa.Column("SourceSheet", sa.Unicode(100), nullable=False),
        sa.Column("SourceRow", sa.Integer(), nullable=False),
        sa.Column("Status", sa.Unicode(50), nullable=False),
        sa.Column("Code", sa.Unicode(50), nullable=False),
        sa.Column("Amount", Money(), nullable=True),
        sa.Column("CurrencyCode", sa.Unicode(3), nullable=True),
        sa.Column("SinceAt", Instant(), nullable=False),
        sa.PrimaryKeyConstraint("SourceKey", "Position", name="PK_WaitingRows"),
        info={"may": ("DELETE",)},
    )
    op.create_table(
        "Members",
        sa.Column("MemberID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("MemberNo", sa.Unicode(50), nullable=False),
        sa.Column("MemberKey", Key(100), nullable=False),
        sa.Column("MemberName", sa.Unicode(200), nullable=False),
        sa.Column("MembershipTypeID", sa.Integer(), nullable=True),
        sa.Column("JoinedOn", sa.Date(), nullable=True),
        sa.Column("LeftOn", sa.Date(), nullable=True),
        sa.Column("Email", sa.Unicode(254), nullable=True),
        sa.Column("Phone", sa.Unicode(50), nullable=True),
        sa.Column("PaidByMemberID", sa.Integer(), nullable=True),
        sa.Column("MergedIntoMemberID", sa.Integer(), nullable=True),
        sa.Column("ErasedAt", Instant(), nullable=True),
        sa.ForeignKeyConstraint(
            ["MembershipTypeID"],
            ["MembershipTypes.MembershipTypeID"],
            name="FK_Members_MembershipTypeID",
        ),
        sa.ForeignKeyConstraint(
            ["MergedIntoMemberID"], ["Members.MemberID"], name="FK_Members_MergedIntoMemberID"
        ),
        sa.ForeignKeyConstraint(
            ["PaidByMemberID"], ["Members.MemberID"], name="FK_Members_PaidByMemberID"
        ),
        sa.PrimaryKeyConstraint("MemberID", name="PK_Members"),
        sa.UniqueConstraint("MemberKey", name="UQ_Members_MemberKey"),
        info={"may": ("UPDATE",)},
    )
    op.create_index(
        "IX_Members_MergedIntoMemberID",
        "Members",
        ["MergedIntoMemberID"],
        sqlite_where=sa.text("MergedIntoMemberID IS NOT NULL"),
        mssql_where=sa.text("MergedIntoMemberID IS NOT NULL"),
    )
    op.create_index(
        "IX_Members_PaidByMemberID",
        "Members",
        ["PaidByMemberID"],
        sqlite_where=sa.text("PaidByMemberID IS NOT NULL"),
        mssql_where=sa.text("PaidByMemberID IS NOT NULL"),
    )
    op.create_table(
        "PointsRules",
        sa.Column("PointsRuleID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("EffectiveFrom", sa.Date(), nullable=False),
        sa.Column("PointsEarned", Money(), nullable=False),
        sa.Column("PointValue", Money(), nullable=False),
        sa.CheckConstraint("PointsEarned >= 0 AND PointValue > 0", name="CK_PointsRules_Figures"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_PointsRules_EventID"),
        sa.PrimaryKeyConstraint("PointsRuleID", name="PK_PointsRules"),
        info={"may": ()},
    )
    op.create_index("IX_PointsRules_EffectiveFrom", "PointsRules", ["EffectiveFrom"])
    op.create_table(
        "StockMoves",
        sa.Column("StockMoveID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("ProductID", sa.Integer(), nullable=False),
        sa.Column("MoveDate", sa.Date(), nullable=False),
        sa.Column("ActionName", sa.Unicode(50), nullable=False),
        sa.Column("Quantity", sa.Integer(), nullable=False),
        sa.Column("LocationID", sa.Integer(), nullable=False),
        sa.Column("ToLocationID", sa.Integer(), nullable=True),
        sa.Column("Counted", sa.Integer(), nullable=True),
        sa.Column("ReferenceNumber", sa.Unicode(100), nullable=True),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_StockMoves_EventID"),
        sa.ForeignKeyConstraint(
            ["LocationID"], ["Locations.LocationID"], name="FK_StockMoves_LocationID"
        ),
        sa.ForeignKeyConstraint(
            ["ProductID"], ["Products.ProductID"], name="FK_StockMoves_ProductID"
        ),
        sa.ForeignKeyConstraint(
            ["ToLocationID"], ["Locations.LocationID"], name="FK_StockMoves_ToLocationID"
        ),
        sa.PrimaryKeyConstraint("StockMoveID", name="PK_StockMoves"),
        info={"may": ()},
    )
    op.create_index("IX_StockMoves_Action", "StockMoves", ["ActionName", "MoveDate"])
    op.create_table(
        "SubscriptionRates",
        sa.Column("SubscriptionRateID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("MembershipTypeID", sa.Integer(), nullable=False),
        sa.Column("MembershipYear", sa.Integer(), nullable=False),
        sa.Column("AnnualFee", Money(), nullable=False),
        sa.Column("CurrencyCode", sa.Unicode(3), server_default="GBP", nullable=False),
        sa.Column("IsHousehold", sa.Boolean(), nullable=False),
        sa.CheckConstraint("AnnualFee >= 0", name="CK_SubscriptionRates_AnnualFee"),
        sa.ForeignKeyConstraint(
            ["MembershipTypeID"],
            ["MembershipTypes.MembershipTypeID"],
            name="FK_SubscriptionRates_MembershipTypeID",
        ),
        sa.PrimaryKeyConstraint("SubscriptionRateID", name="PK_SubscriptionRates"),
        sa.UniqueConstraint(
            "MembershipTypeID", "MembershipYear", name="UQ_SubscriptionRates_TypeYear"
        ),
        info={"may": ("UPDATE",)},
    )
    op.create_table(
        "SuspenseMoves",
        sa.Column("SuspenseMoveID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("BankLineID", sa.Integer(), nullable=False),
        sa.Column("MoveDate", sa.Date(), nullable=False),
        sa.Column("Amount", Money(), nullable=False),
        sa.Column("CurrencyCode", sa.Unicode(3), nullable=False),
        sa.CheckConstraint("Amount <> 0", name="CK_SuspenseMoves_Amount"),
        sa.ForeignKeyConstraint(
            ["BankLineID"], ["BankLines.BankLineID"], name="FK_SuspenseMoves_BankLineID"
        ),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_SuspenseMoves_EventID"),
        sa.PrimaryKeyConstraint("SuspenseMoveID", name="PK_SuspenseMoves"),
        info={"may": ()},
    )
    op.create_index("IX_SuspenseMoves_BankLineID", "SuspenseMoves", ["BankLineID"])
    op.create_table(
        "Tokens",
        sa.Column("TokenID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("UserID", sa.Integer(), nullable=False),
        sa.Column("TokenHash", Key(64), nullable=False),
        sa.Column("CreatedAt", Instant(), nullable=False),
        sa.Column("ExpiresAt", Instant(), nullable=True),
        sa.Column("RevokedAt", Instant(), nullable=True),
        sa.ForeignKeyConstraint(["UserID"], ["Users.UserID"], name="FK_Tokens_UserID"),
        sa.PrimaryKeyConstraint("TokenID", name="PK_Tokens"),
        sa.UniqueConstraint("TokenHash", name="UQ_Tokens_TokenHash"),
        info={"may": ("UPDATE",)},
    )
    op.create_table(
        "Bookings",
        sa.Column("BookingID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("BookingNo", sa.Unicode(50), nullable=False),
        sa.Column("BookingKey", Key(100), nullable=False),
        sa.Column("FacilityID", sa.Integer(), nullable=False),
        sa.Column("MemberID", sa.Integer(), nullable=False),
        sa.Column("StartsAt", Instant(), nullable=False),
        sa.Column("EndsAt", Instant(), nullable=False),
        sa.Column("Places", sa.Integer(), nullable=False),
        sa.Column("Price", Money(), nullable=False),
        sa.Column("HeldUntil", Instant(), nullable=True),
        sa.CheckConstraint(
            "EndsAt > StartsAt AND Places > 0 AND Price >= 0", name="CK_Bookings_Figures"
        ),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_Bookings_EventID"),
        sa.ForeignKeyConstraint(
            ["FacilityID"], ["Facilities.FacilityID"], name="FK_Bookings_FacilityID"
        ),
        sa.ForeignKeyConstraint(["MemberID"], ["Members.MemberID"], name="FK_Bookings_MemberID"),
        sa.PrimaryKeyConstraint("BookingID", name="PK_Bookings"),
        sa.UniqueConstraint("BookingKey", name="UQ_Bookings_BookingKey"),
        info={"may": ()},
    )
    op.create_index("IX_Bookings_FacilityEnds", "Bookings", ["FacilityID", "EndsAt"])
    op.create_index("IX_Bookings_MemberID", "Bookings", ["MemberID"])
    op.create_table(
        "Callbacks",
        sa.Column("CallbackID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("Provider", Key(100), nullable=False),
        sa.Column("TransactionNo", Key(255), nullable=False),
        sa.Column("ReceivedAt", Instant(), nullable=False),
        sa.Column("Body", sa.Unicode(), nullable=True),
        sa.Column("Status", sa.Unicode(50), nullable=False),
        sa.Column("Outcome", sa.Unicode(500), nullable=True),
        sa.Column("MemberID", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["MemberID"], ["Members.MemberID"], name="FK_Callbacks_MemberID"),
        sa.PrimaryKeyConstraint("CallbackID", name="PK_Callbacks"),
        sa.UniqueConstraint("Provider", "TransactionNo", name="UQ_Callbacks_Transaction"),
        info={"may": ("UPDATE",)},
    )
    op.create_index("IX_Callbacks_Status", "Callbacks", ["Status"])
    op.create_table(
        "Coupons",
        sa.Column("CouponID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("CouponCode", sa.Unicode(50), nullable=False),
        sa.Column("CouponKey", Key(100), nullable=False),
        sa.Column("MemberID", sa.Integer(), nullable=True),
        sa.Column("IssuedOn", sa.Date(), nullable=False),
        sa.Column("CouponValue", Money(), nullable=False),
        sa.Column("ExpiresOn", sa.Date(), nullable=True),
        sa.Column("ReplacesCouponID", sa.Integer(), nullable=True),
        sa.CheckConstraint("CouponValue > 0", name="CK_Coupons_CouponValue"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_Coupons_EventID"),
        sa.ForeignKeyConstraint(["MemberID"], ["Members.MemberID"], name="FK_Coupons_MemberID"),
        sa.ForeignKeyConstraint(
            ["ReplacesCouponID"], ["Coupons.CouponID"], name="FK_Coupons_ReplacesCouponID"
        ),
        sa.PrimaryKeyConstraint("CouponID", name="PK_Coupons"),
        sa.UniqueConstraint("CouponKey", name="UQ_Coupons_CouponKey"),
        info={"may": ()},
    )
    op.create_index(
        "IX_Coupons_MemberID",
        "Coupons",
        ["MemberID"],
        sqlite_where=sa.text("MemberID IS NOT NULL"),
        mssql_where=sa.text("MemberID IS NOT NULL"),
    )
    op.create_table(
        "Entries",
        sa.Column("EntryID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("EntryDate", sa.Date(), nullable=False),
        sa.Column("ResourceCode", sa.Unicode(50), nullable=False),
        sa.Column("Quantity", Money(), nullable=False),
        sa.Column("FromAccount", sa.Unicode(200), nullable=False),
        sa.Column("FromMemberID", sa.Integer(), nullable=True),
        sa.Column("ToAccount", sa.Unicode(200), nullable=False),
        sa.Column("ToMemberID", sa.Integer(), nullable=True),
        sa.Column("ResourceKind", sa.Unicode(50), nullable=True),
        sa.CheckConstraint("Quantity > 0", name="CK_Entries_Quantity"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_Entries_EventID"),
        sa.ForeignKeyConstraint(
            ["FromMemberID"], ["Members.MemberID"], name="FK_Entries_FromMemberID"
        ),
        sa.ForeignKeyConstraint(["ToMemberID"], ["Members.MemberID"], name="FK_Entries_ToMemberID"),
        sa.PrimaryKeyConstraint("EntryID", name="PK_Entries"),
        info={"may": ()},
    )
    op.create_index(
        "IX_Entries_Resource",
        "Entries",
        ["ResourceKind", "ResourceCode", "EntryDate"],
        sqlite_where=sa.text("ResourceKind IS NOT NULL"),
        mssql_where=sa.text("ResourceKind IS NOT NULL"),
    )
    op.create_table(
        "Holdings",
        sa.Column("HoldingID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("ResourceKind", sa.Unicode(50), nullable=False),
        sa.Column("ResourceCode", sa.Unicode(50), nullable=False),
        sa.Column("Account", sa.Unicode(200), nullable=False),
        sa.Column("MemberID", sa.Integer(), nullable=True),
        sa.Column("Quantity", Money(), nullable=False),
        sa.CheckConstraint("Quantity >= 0", name="CK_Holdings_Quantity"),
        sa.ForeignKeyConstraint(["MemberID"], ["Members.MemberID"], name="FK_Holdings_MemberID"),
        sa.PrimaryKeyConstraint("HoldingID", name="PK_Holdings"),
        info={"may": ("UPDATE", "DELETE")},
    )
    op.create_index(
        "IX_Holdings_MemberID",
        "Holdings",
        ["MemberID"],
        sqlite_where=sa.text("MemberID IS NOT NULL"),
        mssql_where=sa.text("MemberID IS NOT NULL"),
    )
    op.create_index("IX_Holdings_ResourceCode", "Holdings", ["ResourceCode"])
    op.create_table(
        "HouseholdLinks",
        sa.Column("HouseholdLinkID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("MemberID", sa.Integer(), nullable=False),
        sa.Column("HeadMemberID", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["HeadMemberID"], ["Members.MemberID"], name="FK_HouseholdLinks_HeadMemberID"
        ),
        sa.ForeignKeyConstraint(
            ["MemberID"], ["Members.MemberID"], name="FK_HouseholdLinks_MemberID"
        ),
        sa.PrimaryKeyConstraint("HouseholdLinkID", name="PK_HouseholdLinks"),
        sa.UniqueConstraint("MemberID", "HeadMemberID", name="UQ_HouseholdLinks_MemberHead"),
        info={"may": ()},
    )
    op.create_index("IX_HouseholdLinks_HeadMemberID", "HouseholdLinks", ["HeadMemberID"])
    op.create_table(
        "Leases",
        sa.Column("LeaseID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("LeaseNo", sa.Unicode(50), nullable=False),
        sa.Column("LeaseKey", Key(100), nullable=False),
        sa.Column("RoomID", sa.Integer(), nullable=False),
        sa.Column("MemberID", sa.Integer(), nullable=False),
        sa.Column("StartDate", sa.Date(), nullable=False),
        sa.Column("EndDate", sa.Date(), nullable=True),
        sa.Column("MonthlyRent", Money(), nullable=True),
        sa.Column("Deposit", Money(), nullable=True),
        sa.Column("PayEveryMonths", sa.Integer(), nullable=True),
        sa.Column("InAdvance", sa.Boolean(), nullable=True),
        sa.Column("BillFrom", sa.Date(), nullable=True),
        sa.Column("DepositHeld", Money(), nullable=True),
        sa.Column("DepositScheme", sa.Unicode(200), nullable=True),
        sa.Column("Arrears", Money(), nullable=True),
        sa.ForeignKeyConstraint(["MemberID"], ["Members.MemberID"], name="FK_Leases_MemberID"),
        sa.ForeignKeyConstraint(["RoomID"], ["Rooms.RoomID"], name="FK_Leases_RoomID"),
        sa.PrimaryKeyConstraint("LeaseID", name="PK_Leases"),
        sa.UniqueConstraint("LeaseKey", name="UQ_Leases_LeaseKey"),
        info={"may": ("UPDATE",)},
    )
    op.create_index("IX_Leases_MemberID", "Leases", ["MemberID"])
    op.create_index("IX_Leases_RoomID", "Leases", ["RoomID"])
    op.create_table(
        "Merges",
        sa.Column("MergeID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("MemberID", sa.Integer(), nullable=False),
        sa.Column("IntoMemberID", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_Merges_EventID"),
        sa.ForeignKeyConstraint(
            ["IntoMemberID"], ["Members.MemberID"], name="FK_Merges_IntoMemberID"
        ),
        sa.ForeignKeyConstraint(["MemberID"], ["Members.MemberID"], name="FK_Merges_MemberID"),
        sa.PrimaryKeyConstraint("MergeID", name="PK_Merges"),
        sa.UniqueConstraint("MemberID", name="UQ_Merges_MemberID"),
        info={"may": ()},
    )
    op.create_table(
        "OpeningBalances",
        sa.Column("OpeningBalanceID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("MemberID", sa.Integer(), nullable=False),
        sa.Column("BalanceDate", sa.Date(), nullable=False),
        sa.Column("MembershipYear", sa.Integer(), nullable=True),
        sa.Column("Owing", Money(), nullable=False),
        sa.Column("Credit", Money(), nullable=False),
        sa.Column("CurrencyCode", sa.Unicode(3), nullable=False),
        sa.CheckConstraint("Owing >= 0 AND Credit >= 0", name="CK_OpeningBalances_Amounts"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_OpeningBalances_EventID"),
        sa.ForeignKeyConstraint(
            ["MemberID"], ["Members.MemberID"], name="FK_OpeningBalances_MemberID"
        ),
        sa.PrimaryKeyConstraint("OpeningBalanceID", name="PK_OpeningBalances"),
        info={"may": ()},
    )
    op.create_index("IX_OpeningBalances_BalanceDate", "OpeningBalances", ["BalanceDate"])
    op.create_index("IX_OpeningBalances_MemberID", "OpeningBalances", ["MemberID"])
    op.create_table(
        "Payments",
        sa.Column("PaymentID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("MemberID", sa.Integer(), nullable=False),
        sa.Column("PaymentMethodID", sa.Integer(), nullable=False),
        sa.Column("PaymentDate", sa.Date(), nullable=False),
        sa.Column("PaymentAmount", Money(), nullable=False),
        sa.Column("ReferenceNumber", sa.Unicode(100), nullable=True),
        sa.Column("CreatedAt", Instant(), nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("CurrencyCode", sa.Unicode(3), nullable=False),
        sa.Column("IsTendered", sa.Boolean(), nullable=True),
        sa.CheckConstraint("PaymentAmount > 0", name="CK_Payments_PaymentAmount"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_Payments_EventID"),
        sa.ForeignKeyConstraint(["MemberID"], ["Members.MemberID"], name="FK_Payments_MemberID"),
        sa.ForeignKeyConstraint(
            ["PaymentMethodID"],
            ["PaymentMethods.PaymentMethodID"],
            name="FK_Payments_PaymentMethodID",
        ),
        sa.PrimaryKeyConstraint("PaymentID", name="PK_Payments"),
        info={"may": ()},
    )
    op.create_index("IX_Payments_MemberID", "Payments", ["MemberID"])
    op.create_index("IX_Payments_PaymentDate", "Payments", ["PaymentDate"])
    op.create_table(
        "PostedRows",
        sa.Column("EventID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("SheetName", sa.Unicode(50), nullable=False),
        sa.Column("RowID", Key(100), nullable=True),
        sa.Column("SourceKey", Key(100), nullable=True),
        sa.Column("Edition", sa.Integer(), nullable=False),
        sa.Column("MemberID", sa.Integer(), nullable=True),
        sa.Column("RowDate", sa.Date(), nullable=False),
        sa.Column("Amount", Money(), nullable=True),
        sa.Column("FingerprintVersion", sa.Integer(), nullable=False),
        sa.Column("Fingerprint", sa.Unicode(), nullable=False),
        sa.Column("Confirmed", sa.Boolean(), nullable=False),
        sa.Column("Outcome", sa.Unicode(), nullable=False),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_PostedRows_EventID"),
        sa.ForeignKeyConstraint(["MemberID"], ["Members.MemberID"], name="FK_PostedRows_MemberID"),
        sa.PrimaryKeyConstraint("EventID", name="PK_PostedRows"),
        info={"may": ()},
    )
    op.create_index("IX_PostedRows_MemberID", "PostedRows", ["MemberID", "RowDate"])
    op.create_index("IX_PostedRows_Source", "PostedRows", ["SourceKey", "RowDate"])
    op.create_index(
        "UQ_PostedRows_RowID",
        "PostedRows",
        ["RowID", "SheetName"],
        unique=True,
        sqlite_where=sa.text("RowID IS NOT NULL"),
        mssql_where=sa.text("RowID IS NOT NULL"),
    )
    op.create_table(
        "ProviderFees",
        sa.Column("ProviderFeeID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("MemberID", sa.Integer(), nullable=False),
        sa.Column("FeeDate", sa.Date(), nullable=False),
        sa.Column("Amount", Money(), nullable=False),
        sa.Column("CurrencyCode", sa.Unicode(3), nullable=False),
        sa.Column("ReferenceNumber", sa.Unicode(100), nullable=False),
        sa.CheckConstraint("Amount > 0", name="CK_ProviderFees_Amount"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_ProviderFees_EventID"),
        sa.ForeignKeyConstraint(
            ["MemberID"], ["Members.MemberID"], name="FK_ProviderFees_MemberID"
        ),
        sa.PrimaryKeyConstraint("ProviderFeeID", name="PK_ProviderFees"),
        info={"may": ()},
    )
    op.create_index("IX_ProviderFees_MemberID", "ProviderFees", ["MemberID"])
    op.create_table(
        "RateCorrections",
        sa.Column("RateCorrectionID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("SubscriptionRateID", sa.Integer(), nullable=False),
        sa.Column("OldFee", Money(), nullable=False),
        sa.Column("NewFee", Money(), nullable=False),
        sa.Column("Reason", sa.Unicode(500), nullable=False),
        sa.Column("CorrectedAt", Instant(), nullable=False),
        sa.Column("CorrectedBy", sa.Unicode(200), nullable=False),
        sa.Column("AdjustedSubscriptions", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["SubscriptionRateID"],
            ["SubscriptionRates.SubscriptionRateID"],
            name="FK_RateCorrections_SubscriptionRateID",
        ),
        sa.PrimaryKeyConstraint("RateCorrectionID", name="PK_RateCorrections"),
        info={"may": ()},
    )
    op.create_table(
        "Reminders",
        sa.Column("ReminderID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("MemberID", sa.Integer(), nullable=False),
        sa.Column("Kind", sa.Unicode(50), nullable=False),
        sa.Column("ReminderDate", sa.Date(), nullable=False),
        sa.Column("Amount", Money(), nullable=True),
        sa.Column("CurrencyCode", sa.Unicode(3), nullable=False),
        sa.Column("CreatedAt", Instant(), nullable=False),
        sa.ForeignKeyConstraint(["MemberID"], ["Members.MemberID"], name="FK_Reminders_MemberID"),
        sa.PrimaryKeyConstraint("ReminderID", name="PK_Reminders"),
        info={"may": ()},
    )
    op.create_index("IX_Reminders_MemberID", "Reminders", ["MemberID"])
    op.create_table(
        "Sessions",
        sa.Column("SessionHash", Key(64), nullable=False),
        sa.Column("TokenID", sa.Integer(), nullable=False),
        sa.Column("ExpiresAt", Instant(), nullable=False),
        sa.ForeignKeyConstraint(["TokenID"], ["Tokens.TokenID"], name="FK_Sessions_TokenID"),
        sa.PrimaryKeyConstraint("SessionHash", name="PK_Sessions"),
        info={"may": ("DELETE",)},
    )
    op.create_table(
        "StoredValueMoves",
        sa.Column("StoredValueMoveID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("MemberID", sa.Integer(), nullable=False),
        sa.Column("MoveDate", sa.Date(), nullable=False),
        sa.Column("ActionName", sa.Unicode(50), nullable=False),
        sa.Column("Amount", Money(), nullable=False),
        sa.CheckConstraint("Amount <> 0", name="CK_StoredValueMoves_Amount"),
        sa.ForeignKeyConstraint(
            ["EventID"], ["Events.EventID"], name="FK_StoredValueMoves_EventID"
        ),
        sa.ForeignKeyConstraint(
            ["MemberID"], ["Members.MemberID"], name="FK_StoredValueMoves_MemberID"
        ),
        sa.PrimaryKeyConstraint("StoredValueMoveID", name="PK_StoredValueMoves"),
        info={"may": ()},
    )
    op.create_index("IX_StoredValueMoves_MemberID", "StoredValueMoves", ["MemberID"])
    op.create_table(
        "BankLinks",
        sa.Column("BankLinkID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("BankLineID", sa.Integer(), nullable=False),
        sa.Column("PaymentID", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["BankLineID"], ["BankLines.BankLineID"], name="FK_BankLinks_BankLineID"
        ),
        sa.ForeignKeyConstraint(
            ["PaymentID"], ["Payments.PaymentID"], name="FK_BankLinks_PaymentID"
        ),
        sa.PrimaryKeyConstraint("BankLinkID", name="PK_BankLinks"),
        sa.UniqueConstraint("PaymentID", name="UQ_BankLinks_PaymentID"),
        info={"may": ()},
    )
    op.create_index("IX_BankLinks_BankLineID", "BankLinks", ["BankLineID"])
    op.create_table(
        "Charges",
        sa.Column("ChargeID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("MemberID", sa.Integer(), nullable=False),
        sa.Column("Kind", sa.Unicode(50), nullable=False),
        sa.Column("Description", sa.Unicode(200), nullable=False),
        sa.Column("MembershipYear", sa.Integer(), nullable=True),
        sa.Column("Account", sa.Unicode(200), nullable=False),
        sa.Column("Amount", Money(), nullable=False),
        sa.Column("CurrencyCode", sa.Unicode(3), nullable=False),
        sa.Column("StartDate", sa.Date(), nullable=False),
        sa.Column("DueDate", sa.Date(), nullable=False),
        sa.Column("LeaseID", sa.Integer(), nullable=True),
        sa.Column("FirstLeaseID", sa.Integer(), nullable=True),
        sa.CheckConstraint("Amount >= 0", name="CK_Charges_Amount"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_Charges_EventID"),
        sa.ForeignKeyConstraint(
            ["FirstLeaseID"], ["Leases.LeaseID"], name="FK_Charges_FirstLeaseID"
        ),
        sa.ForeignKeyConstraint(["LeaseID"], ["Leases.LeaseID"], name="FK_Charges_LeaseID"),
        sa.ForeignKeyConstraint(["MemberID"], ["Members.MemberID"], name="FK_Charges_MemberID"),
        sa.PrimaryKeyConstraint("ChargeID", name="PK_Charges"),
        info={"may": ()},
    )
    op.create_index("IX_Charges_MemberID", "Charges", ["MemberID"])
    op.create_table(
        "Corrections",
        sa.Column("CorrectionID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("MemberID", sa.Integer(), nullable=False),
        sa.Column("ActionName", sa.Unicode(50), nullable=False),
        sa.Column("CorrectionDate", sa.Date(), nullable=False),
        sa.Column("Amount", Money(), nullable=False),
        sa.Column("CurrencyCode", sa.Unicode(3), nullable=False),
        sa.Column("ReversesPaymentID", sa.Integer(), nullable=True),
        sa.Column("ReversesCorrectionID", sa.Integer(), nullable=True),
        sa.CheckConstraint("Amount > 0", name="CK_Corrections_Amount"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_Corrections_EventID"),
        sa.ForeignKeyConstraint(["MemberID"], ["Members.MemberID"], name="FK_Corrections_MemberID"),
        sa.ForeignKeyConstraint(
            ["ReversesCorrectionID"],
            ["Corrections.CorrectionID"],
            name="FK_Corrections_ReversesCorrectionID",
        ),
        sa.ForeignKeyConstraint(
            ["ReversesPaymentID"], ["Payments.PaymentID"], name="FK_Corrections_ReversesPaymentID"
        ),
        sa.PrimaryKeyConstraint("CorrectionID", name="PK_Corrections"),
        info={"may": ()},
    )
    op.create_index("IX_Corrections_MemberID", "Corrections", ["MemberID"])
    op.create_index(
        "UQ_Corrections_ReversesCorrectionID",
        "Corrections",
        ["ReversesCorrectionID"],
        unique=True,
        sqlite_where=sa.text("ReversesCorrectionID IS NOT NULL"),
        mssql_where=sa.text("ReversesCorrectionID IS NOT NULL"),
    )
    op.create_table(
        "CouponVoids",
        sa.Column("CouponVoidID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("CouponID", sa.Integer(), nullable=False),
        sa.Column("VoidDate", sa.Date(), nullable=False),
        sa.ForeignKeyConstraint(["CouponID"], ["Coupons.CouponID"], name="FK_CouponVoids_CouponID"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_CouponVoids_EventID"),
        sa.PrimaryKeyConstraint("CouponVoidID", name="PK_CouponVoids"),
        sa.UniqueConstraint("CouponID", name="UQ_CouponVoids_CouponID"),
        info={"may": ()},
    )
    op.create_table(
        "Deliveries",
        sa.Column("DeliveryID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("ReminderID", sa.Integer(), nullable=False),
        sa.Column("Channel", sa.Unicode(50), nullable=False),
        sa.Column("Status", sa.Unicode(50), nullable=False),
        sa.Column("Attempts", sa.Integer(), nullable=False),
        sa.Column("NextTryAt", Instant(), nullable=True),
        sa.Column("Outcome", sa.Unicode(500), nullable=True),
        sa.ForeignKeyConstraint(
            ["ReminderID"], ["Reminders.ReminderID"], name="FK_Deliveries_ReminderID"
        ),
        sa.PrimaryKeyConstraint("DeliveryID", name="PK_Deliveries"),
        sa.UniqueConstraint("ReminderID", "Channel", name="UQ_Deliveries_ReminderChannel"),
        info={"may": ("UPDATE",)},
    )
    op.create_index(
        "IX_Deliveries_NextTryAt",
        "Deliveries",
        ["NextTryAt"],
        sqlite_where=sa.text("NextTryAt IS NOT NULL"),
        mssql_where=sa.text("NextTryAt IS NOT NULL"),
    )
    op.create_table(
        "ExpiryNotices",
        sa.Column("ExpiryNoticeID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("ReminderID", sa.Integer(), nullable=False),
        sa.Column("LeaseID", sa.Integer(), nullable=False),
        sa.Column("DaysBefore", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["LeaseID"], ["Leases.LeaseID"], name="FK_ExpiryNotices_LeaseID"),
        sa.ForeignKeyConstraint(
            ["ReminderID"], ["Reminders.ReminderID"], name="FK_ExpiryNotices_ReminderID"
        ),
        sa.PrimaryKeyConstraint("ExpiryNoticeID", name="PK_ExpiryNotices"),
        sa.UniqueConstraint("LeaseID", "DaysBefore", name="UQ_ExpiryNotices_Stage"),
        sa.UniqueConstraint("ReminderID", name="UQ_ExpiryNotices_ReminderID"),
        info={"may": ()},
    )
    op.create_table(
        "LeaseTerms",
        sa.Column("LeaseTermID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("LeaseID", sa.Integer(), nullable=False),
        sa.Column("EffectiveFrom", sa.Date(), nullable=False),
        sa.Column("RoomID", sa.Integer(), nullable=False),
        sa.Column("MonthlyRent", Money(), nullable=False),
        sa.CheckConstraint("MonthlyRent >= 0", name="CK_LeaseTerms_MonthlyRent"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_LeaseTerms_EventID"),
        sa.ForeignKeyConstraint(["LeaseID"], ["Leases.LeaseID"], name="FK_LeaseTerms_LeaseID"),
        sa.ForeignKeyConstraint(["RoomID"], ["Rooms.RoomID"], name="FK_LeaseTerms_RoomID"),
        sa.PrimaryKeyConstraint("LeaseTermID", name="PK_LeaseTerms"),
        info={"may": ()},
    )
    op.create_index("IX_LeaseTerms_LeaseID", "LeaseTerms", ["LeaseID"])
    op.create_index("IX_LeaseTerms_RoomID", "LeaseTerms", ["RoomID"])
    op.create_table(
        "RowSightings",
        sa.Column("RowSightingID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("SourceKey", Key(100), nullable=True),
        sa.Column("Edition", sa.Integer(), nullable=False),
        sa.Column("RowID", Key(100), nullable=True),
        sa.Column("Fingerprint", sa.Unicode(), nullable=True),
        sa.ForeignKeyConstraint(
            ["EventID"], ["PostedRows.EventID"], name="FK_RowSightings_EventID"
        ),
        sa.PrimaryKeyConstraint("RowSightingID", name="PK_RowSightings"),
        info={"may": ()},
    )
    op.create_index("IX_RowSightings_EventID", "RowSightings", ["EventID"])
    op.create_index(
        "IX_RowSightings_RowID",
        "RowSightings",
        ["RowID"],
        sqlite_where=sa.text("RowID IS NOT NULL"),
        mssql_where=sa.text("RowID IS NOT NULL"),
    )
    op.create_index("IX_RowSightings_SourceKey", "RowSightings", ["SourceKey"])
    op.create_table(
        "SchemeMoves",
        sa.Column("SchemeMoveID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("LeaseID", sa.Integer(), nullable=False),
        sa.Column("MoveDate", sa.Date(), nullable=False),
        sa.Column("Amount", Money(), nullable=False),
        sa.Column("CurrencyCode", sa.Unicode(3), nullable=False),
        sa.Column("Account", sa.Unicode(200), nullable=False),
        sa.CheckConstraint("Amount <> 0", name="CK_SchemeMoves_Amount"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_SchemeMoves_EventID"),
        sa.ForeignKeyConstraint(["LeaseID"], ["Leases.LeaseID"], name="FK_SchemeMoves_LeaseID"),
        sa.PrimaryKeyConstraint("SchemeMoveID", name="PK_SchemeMoves"),
        info={"may": ()},
    )
    op.create_index("IX_SchemeMoves_LeaseID", "SchemeMoves", ["LeaseID"])
    op.create_table(
        "Settlements",
        sa.Column("SettlementID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("LeaseID", sa.Integer(), nullable=False),
        sa.Column("MovedOutOn", sa.Date(), nullable=False),
        sa.Column("OpenBills", Money(), nullable=False),
        sa.Column("DepositHeld", Money(), nullable=False),
        sa.Column("UnusedRent", Money(), nullable=False),
        sa.Column("DepositRefund", Money(), nullable=False),
        sa.Column("RentRefund", Money(), nullable=False),
        sa.Column("StillOwing", Money(), nullable=False),
        sa.Column("CurrencyCode", sa.Unicode(3), nullable=False),
        sa.CheckConstraint(
            "DepositHeld + UnusedRent - OpenBills = DepositRefund + RentRefund - StillOwing",
            name="CK_Settlements_Balances",
        ),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_Settlements_EventID"),
        sa.ForeignKeyConstraint(["LeaseID"], ["Leases.LeaseID"], name="FK_Settlements_LeaseID"),
        sa.PrimaryKeyConstraint("SettlementID", name="PK_Settlements"),
        info={"may": ()},
    )
    op.create_index("IX_Settlements_LeaseID", "Settlements", ["LeaseID"])
    op.create_table(
        "SignedLeases",
        sa.Column("SignedLeaseID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("LeaseID", sa.Integer(), nullable=False),
        sa.Column("MemberID", sa.Integer(), nullable=False),
        sa.Column("StartDate", sa.Date(), nullable=False),
        sa.Column("EndDate", sa.Date(), nullable=True),
        sa.Column("BillFrom", sa.Date(), nullable=False),
        sa.Column("PayEveryMonths", sa.Integer(), nullable=False),
        sa.Column("InAdvance", sa.Boolean(), nullable=False),
        sa.Column("Deposit", Money(), nullable=False),
        sa.Column("CurrencyCode", sa.Unicode(3), nullable=False),
        sa.Column("DepositScheme", sa.Unicode(200), nullable=True),
        sa.Column("RenewsLeaseID", sa.Integer(), nullable=True),
        sa.Column("FirstLeaseID", sa.Integer(), nullable=False),
        sa.CheckConstraint(
            "BillFrom >= StartDate AND (EndDate IS NULL OR EndDate >= BillFrom)",
            name="CK_SignedLeases_Dates",
        ),
        sa.CheckConstraint("Deposit >= 0", name="CK_SignedLeases_Deposit"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_SignedLeases_EventID"),
        sa.ForeignKeyConstraint(
            ["FirstLeaseID"], ["Leases.LeaseID"], name="FK_SignedLeases_FirstLeaseID"
        ),
        sa.ForeignKeyConstraint(["LeaseID"], ["Leases.LeaseID"], name="FK_SignedLeases_LeaseID"),
        sa.ForeignKeyConstraint(
            ["MemberID"], ["Members.MemberID"], name="FK_SignedLeases_MemberID"
        ),
        sa.ForeignKeyConstraint(
            ["RenewsLeaseID"], ["Leases.LeaseID"], name="FK_SignedLeases_RenewsLeaseID"
        ),
        sa.PrimaryKeyConstraint("SignedLeaseID", name="PK_SignedLeases"),
        sa.UniqueConstraint("LeaseID", name="UQ_SignedLeases_LeaseID"),
        info={"may": ()},
    )
    op.create_index("IX_SignedLeases_FirstLeaseID", "SignedLeases", ["FirstLeaseID"])
    op.create_index("IX_SignedLeases_MemberID", "SignedLeases", ["MemberID"])
    op.create_index(
        "UQ_SignedLeases_RenewsLeaseID",
        "SignedLeases",
        ["RenewsLeaseID"],
        unique=True,
        sqlite_where=sa.text("RenewsLeaseID IS NOT NULL"),
        mssql_where=sa.text("RenewsLeaseID IS NOT NULL"),
    )
    op.create_table(
        "Bills",
        sa.Column("BillID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("LeaseID", sa.Integer(), nullable=False),
        sa.Column("ChargeID", sa.Integer(), nullable=False),
        sa.Column("Amount", Money(), nullable=False),
        sa.Column("PeriodStart", sa.Date(), nullable=True),
        sa.Column("PeriodEnd", sa.Date(), nullable=True),
        sa.Column("MonthlyRent", Money(), nullable=True),
        sa.Column("IsSupplement", sa.Boolean(), nullable=False),
        sa.CheckConstraint("PeriodEnd >= PeriodStart", name="CK_Bills_Period"),
        sa.ForeignKeyConstraint(["ChargeID"], ["Charges.ChargeID"], name="FK_Bills_ChargeID"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_Bills_EventID"),
        sa.ForeignKeyConstraint(["LeaseID"], ["Leases.LeaseID"], name="FK_Bills_LeaseID"),
        sa.PrimaryKeyConstraint("BillID", name="PK_Bills"),
        info={"may": ()},
    )
    op.create_index("IX_Bills_ChargeID", "Bills", ["ChargeID"])
    op.create_index("IX_Bills_LeaseID", "Bills", ["LeaseID"])
    op.create_table(
        "BookingSteps",
        sa.Column("BookingStepID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("BookingID", sa.Integer(), nullable=False),
        sa.Column("StepDate", sa.Date(), nullable=False),
        sa.Column("Step", sa.Unicode(50), nullable=False),
        sa.Column("BookingState", sa.Unicode(50), nullable=False),
        sa.Column("ChargeID", sa.Integer(), nullable=True),
        sa.Column("PaymentMethodID", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["BookingID"], ["Bookings.BookingID"], name="FK_BookingSteps_BookingID"
        ),
        sa.ForeignKeyConstraint(
            ["ChargeID"], ["Charges.ChargeID"], name="FK_BookingSteps_ChargeID"
        ),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_BookingSteps_EventID"),
        sa.ForeignKeyConstraint(
            ["PaymentMethodID"],
            ["PaymentMethods.PaymentMethodID"],
            name="FK_BookingSteps_PaymentMethodID",
        ),
        sa.PrimaryKeyConstraint("BookingStepID", name="PK_BookingSteps"),
        info={"may": ()},
    )
    op.create_index("IX_BookingSteps_BookingID", "BookingSteps", ["BookingID"])
    op.create_table(
        "ChargeAdjustments",
        sa.Column("ChargeAdjustmentID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("ChargeID", sa.Integer(), nullable=False),
        sa.Column("Kind", sa.Unicode(50), nullable=False),
        sa.Column("AdjustmentDate", sa.Date(), nullable=False),
        sa.Column("Amount", Money(), nullable=False),
        sa.Column("DueDate", sa.Date(), nullable=True),
        sa.CheckConstraint("Amount <> 0", name="CK_ChargeAdjustments_Amount"),
        sa.ForeignKeyConstraint(
            ["ChargeID"], ["Charges.ChargeID"], name="FK_ChargeAdjustments_ChargeID"
        ),
        sa.ForeignKeyConstraint(
            ["EventID"], ["Events.EventID"], name="FK_ChargeAdjustments_EventID"
        ),
        sa.PrimaryKeyConstraint("ChargeAdjustmentID", name="PK_ChargeAdjustments"),
        info={"may": ()},
    )
    op.create_index("IX_ChargeAdjustments_ChargeID", "ChargeAdjustments", ["ChargeID"])
    op.create_index("IX_ChargeAdjustments_EventID", "ChargeAdjustments", ["EventID"])
    op.create_table(
        "ChargeBalances",
        sa.Column("ChargeID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("Adjusted", Money(), nullable=False),
        sa.Column("Paid", Money(), nullable=False),
        sa.Column("ChangedOn", sa.Date(), nullable=False),
        sa.ForeignKeyConstraint(
            ["ChargeID"], ["Charges.ChargeID"], name="FK_ChargeBalances_ChargeID"
        ),
        sa.PrimaryKeyConstraint("ChargeID", name="PK_ChargeBalances"),
        info={"may": ("UPDATE", "DELETE")},
    )
    op.create_table(
        "Credits",
        sa.Column("CreditID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("MemberID", sa.Integer(), nullable=False),
        sa.Column("Kind", sa.Unicode(50), nullable=False),
        sa.Column("PaymentID", sa.Integer(), nullable=True),
        sa.Column("CreditDate", sa.Date(), nullable=False),
        sa.Column("Amount", Money(), nullable=False),
        sa.Column("CurrencyCode", sa.Unicode(3), nullable=False),
        sa.Column("ForYear", sa.Integer(), nullable=True),
        sa.Column("MovedFromCreditID", sa.Integer(), nullable=True),
        sa.Column("ForLeaseID", sa.Integer(), nullable=True),
        sa.Column("ForChargeID", sa.Integer(), nullable=True),
        sa.Column("IsRefundDue", sa.Boolean(), nullable=True),
        sa.CheckConstraint("Amount > 0", name="CK_Credits_Amount"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_Credits_EventID"),
        sa.ForeignKeyConstraint(
            ["ForChargeID"], ["Charges.ChargeID"], name="FK_Credits_ForChargeID"
        ),
        sa.ForeignKeyConstraint(["ForLeaseID"], ["Leases.LeaseID"], name="FK_Credits_ForLeaseID"),
        sa.ForeignKeyConstraint(["MemberID"], ["Members.MemberID"], name="FK_Credits_MemberID"),
        sa.ForeignKeyConstraint(
            ["MovedFromCreditID"], ["Credits.CreditID"], name="FK_Credits_MovedFromCreditID"
        ),
        sa.ForeignKeyConstraint(["PaymentID"], ["Payments.PaymentID"], name="FK_Credits_PaymentID"),
        sa.PrimaryKeyConstraint("CreditID", name="PK_Credits"),
        info={"may": ()},
    )
    op.create_index("IX_Credits_MemberID", "Credits", ["MemberID"])
    op.create_index(
        "IX_Credits_MovedFromCreditID",
        "Credits",
        ["MovedFromCreditID"],
        sqlite_where=sa.text("MovedFromCreditID IS NOT NULL"),
        mssql_where=sa.text("MovedFromCreditID IS NOT NULL"),
    )
    op.create_index("IX_Credits_PaymentID", "Credits", ["PaymentID"])
    op.create_table(
        "Instalments",
        sa.Column("InstalmentID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("ChargeID", sa.Integer(), nullable=False),
        sa.Column("DueDate", sa.Date(), nullable=False),
        sa.Column("Amount", Money(), nullable=False),
        sa.CheckConstraint("Amount >= 0", name="CK_Instalments_Amount"),
        sa.ForeignKeyConstraint(["ChargeID"], ["Charges.ChargeID"], name="FK_Instalments_ChargeID"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_Instalments_EventID"),
        sa.PrimaryKeyConstraint("InstalmentID", name="PK_Instalments"),
        info={"may": ()},
    )
    op.create_index("IX_Instalments_ChargeID", "Instalments", ["ChargeID"])
    op.create_table(
        "LeaseSteps",
        sa.Column("LeaseStepID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("LeaseID", sa.Integer(), nullable=False),
        sa.Column("StepDate", sa.Date(), nullable=False),
        sa.Column("Step", sa.Unicode(50), nullable=False),
        sa.Column("FromState", sa.Unicode(50), nullable=False),
        sa.Column("ToState", sa.Unicode(50), nullable=False),
        sa.Column("SettlementID", sa.Integer(), nullable=True),
        sa.Column("PaymentMethodID", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_LeaseSteps_EventID"),
        sa.ForeignKeyConstraint(["LeaseID"], ["Leases.LeaseID"], name="FK_LeaseSteps_LeaseID"),
        sa.ForeignKeyConstraint(
            ["PaymentMethodID"],
            ["PaymentMethods.PaymentMethodID"],
            name="FK_LeaseSteps_PaymentMethodID",
        ),
        sa.ForeignKeyConstraint(
            ["SettlementID"], ["Settlements.SettlementID"], name="FK_LeaseSteps_SettlementID"
        ),
        sa.PrimaryKeyConstraint("LeaseStepID", name="PK_LeaseSteps"),
        info={"may": ()},
    )
    op.create_index("IX_LeaseSteps_LeaseID", "LeaseSteps", ["LeaseID"])
    op.create_table(
        "MemberSubscriptions",
        sa.Column("MemberSubscriptionID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("MemberID", sa.Integer(), nullable=False),
        sa.Column("SubscriptionRateID", sa.Integer(), nullable=False),
        sa.Column("MembershipYear", sa.Integer(), nullable=False),
        sa.Column("AmountDue", Money(), nullable=False),
        sa.Column("DueDate", sa.Date(), nullable=False),
        sa.Column("CreatedAt", Instant(), nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("ChargeID", sa.Integer(), nullable=False),
        sa.Column("EffectiveFrom", sa.Date(), nullable=False),
        sa.Column("AnnualFee", Money(), nullable=False),
        sa.Column("DiscountAmount", Money(), nullable=True),
        sa.Column("DiscountPercent", Money(), nullable=True),
        sa.Column("OneOffDiscount", sa.Boolean(), nullable=False),
        sa.Column("InstalmentCount", sa.Integer(), nullable=False),
        sa.Column("Renewed", sa.Boolean(), nullable=False),
        sa.Column("CoveredByID", sa.Integer(), nullable=True),
        sa.CheckConstraint("AmountDue >= 0", name="CK_MemberSubscriptions_AmountDue"),
        sa.ForeignKeyConstraint(
            ["ChargeID"], ["Charges.ChargeID"], name="FK_MemberSubscriptions_ChargeID"
        ),
        sa.ForeignKeyConstraint(
            ["CoveredByID"],
            ["MemberSubscriptions.MemberSubscriptionID"],
            name="FK_MemberSubscriptions_CoveredByID",
        ),
        sa.ForeignKeyConstraint(
            ["EventID"], ["Events.EventID"], name="FK_MemberSubscriptions_EventID"
        ),
        sa.ForeignKeyConstraint(
            ["MemberID"], ["Members.MemberID"], name="FK_MemberSubscriptions_MemberID"
        ),
        sa.ForeignKeyConstraint(
            ["SubscriptionRateID"],
            ["SubscriptionRates.SubscriptionRateID"],
            name="FK_MemberSubscriptions_SubscriptionRateID",
        ),
        sa.PrimaryKeyConstraint("MemberSubscriptionID", name="PK_MemberSubscriptions"),
        sa.UniqueConstraint("ChargeID", name="UQ_MemberSubscriptions_ChargeID"),
        sa.UniqueConstraint(
            "MemberID",
            "MembershipYear",
            "EffectiveFrom",
            name="UQ_MemberSubscriptions_MemberYearFrom",
        ),
        info={"may": ()},
    )
    op.create_index(
        "IX_MemberSubscriptions_SubscriptionRateID", "MemberSubscriptions", ["SubscriptionRateID"]
    )
    op.create_table(
        "Orders",
        sa.Column("OrderID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("OrderNo", sa.Unicode(50), nullable=False),
        sa.Column("OrderKey", Key(100), nullable=False),
        sa.Column("MemberID", sa.Integer(), nullable=False),
        sa.Column("OrderDate", sa.Date(), nullable=False),
        sa.Column("ExpiresOn", sa.Date(), nullable=True),
        sa.Column("ChargeID", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["ChargeID"], ["Charges.ChargeID"], name="FK_Orders_ChargeID"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_Orders_EventID"),
        sa.ForeignKeyConstraint(["MemberID"], ["Members.MemberID"], name="FK_Orders_MemberID"),
        sa.PrimaryKeyConstraint("OrderID", name="PK_Orders"),
        sa.UniqueConstraint("ChargeID", name="UQ_Orders_ChargeID"),
        sa.UniqueConstraint("OrderKey", name="UQ_Orders_OrderKey"),
        info={"may": ()},
    )
    op.create_index("IX_Orders_MemberID", "Orders", ["MemberID"])
    op.create_table(
        "OverdueLog",
        sa.Column("OverdueLogID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("ChargeID", sa.Integer(), nullable=False),
        sa.Column("IsOverdue", sa.Boolean(), nullable=False),
        sa.Column("SinceDate", sa.Date(), nullable=False),
        sa.Column("RecordedAt", Instant(), nullable=False),
        sa.ForeignKeyConstraint(["ChargeID"], ["Charges.ChargeID"], name="FK_OverdueLog_ChargeID"),
        sa.PrimaryKeyConstraint("OverdueLogID", name="PK_OverdueLog"),
        info={"may": ()},
    )
    op.create_index("IX_OverdueLog_ChargeID", "OverdueLog", ["ChargeID"])
    op.create_table(
        "ReminderItems",
        sa.Column("ReminderItemID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("ReminderID", sa.Integer(), nullable=False),
        sa.Column("ChargeID", sa.Integer(), nullable=False),
        sa.Column("DueDate", sa.Date(), nullable=False),
        sa.Column("StageDays", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["ChargeID"], ["Charges.ChargeID"], name="FK_ReminderItems_ChargeID"
        ),
        sa.ForeignKeyConstraint(
            ["ReminderID"], ["Reminders.ReminderID"], name="FK_ReminderItems_ReminderID"
        ),
        sa.PrimaryKeyConstraint("ReminderItemID", name="PK_ReminderItems"),
        sa.UniqueConstraint("ChargeID", "DueDate", "StageDays", name="UQ_ReminderItems_Stage"),
        info={"may": ()},
    )
    op.create_index("IX_ReminderItems_ReminderID", "ReminderItems", ["ReminderID"])
    op.create_table(
        "Commitments",
        sa.Column("CommitmentID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("OrderID", sa.Integer(), nullable=False),
        sa.Column("ProductID", sa.Integer(), nullable=False),
        sa.Column("CommitmentDate", sa.Date(), nullable=False),
        sa.Column("Quantity", sa.Integer(), nullable=False),
        sa.Column("CommitmentState", sa.Unicode(50), nullable=False),
        sa.CheckConstraint("Quantity <> 0", name="CK_Commitments_Quantity"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_Commitments_EventID"),
        sa.ForeignKeyConstraint(["OrderID"], ["Orders.OrderID"], name="FK_Commitments_OrderID"),
        sa.ForeignKeyConstraint(
            ["ProductID"], ["Products.ProductID"], name="FK_Commitments_ProductID"
        ),
        sa.PrimaryKeyConstraint("CommitmentID", name="PK_Commitments"),
        info={"may": ()},
    )
    op.create_index("IX_Commitments_CommitmentDate", "Commitments", ["CommitmentDate"])
    op.create_index("IX_Commitments_OrderID", "Commitments", ["OrderID"])
    op.create_table(
        "CreditAdjustments",
        sa.Column("CreditAdjustmentID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("CreditID", sa.Integer(), nullable=False),
        sa.Column("Kind", sa.Unicode(50), nullable=False),
        sa.Column("AdjustmentDate", sa.Date(), nullable=False),
        sa.Column("Amount", Money(), nullable=False),
        sa.CheckConstraint("Amount <> 0", name="CK_CreditAdjustments_Amount"),
        sa.ForeignKeyConstraint(
            ["CreditID"], ["Credits.CreditID"], name="FK_CreditAdjustments_CreditID"
        ),
        sa.ForeignKeyConstraint(
            ["EventID"], ["Events.EventID"], name="FK_CreditAdjustments_EventID"
        ),
        sa.PrimaryKeyConstraint("CreditAdjustmentID", name="PK_CreditAdjustments"),
        info={"may": ()},
    )
    op.create_index("IX_CreditAdjustments_CreditID", "CreditAdjustments", ["CreditID"])
    op.create_index("IX_CreditAdjustments_EventID", "CreditAdjustments", ["EventID"])
    op.create_table(
        "MeterReadings",
        sa.Column("MeterReadingID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("LeaseID", sa.Integer(), nullable=False),
        sa.Column("RoomID", sa.Integer(), nullable=False),
        sa.Column("Meter", sa.Unicode(50), nullable=False),
        sa.Column("ReadingDate", sa.Date(), nullable=False),
        sa.Column("Reading", Money(), nullable=False),
        sa.Column("PreviousReading", Money(), nullable=True),
        sa.Column("UnitPrice", Money(), nullable=True),
        sa.Column("BillID", sa.Integer(), nullable=True),
        sa.Column("ReversesReadingID", sa.Integer(), nullable=True),
        sa.CheckConstraint(
            "Reading >= 0 AND Reading >= COALESCE(PreviousReading, 0)",
            name="CK_MeterReadings_Reading",
        ),
        sa.ForeignKeyConstraint(["BillID"], ["Bills.BillID"], name="FK_MeterReadings_BillID"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_MeterReadings_EventID"),
        sa.ForeignKeyConstraint(["LeaseID"], ["Leases.LeaseID"], name="FK_MeterReadings_LeaseID"),
        sa.ForeignKeyConstraint(
            ["ReversesReadingID"],
            ["MeterReadings.MeterReadingID"],
            name="FK_MeterReadings_ReversesReadingID",
        ),
        sa.ForeignKeyConstraint(["RoomID"], ["Rooms.RoomID"], name="FK_MeterReadings_RoomID"),
        sa.PrimaryKeyConstraint("MeterReadingID", name="PK_MeterReadings"),
        info={"may": ()},
    )
    op.create_index("IX_MeterReadings_LeaseID", "MeterReadings", ["LeaseID"])
    op.create_index(
        "UQ_MeterReadings_ReversesReadingID",
        "MeterReadings",
        ["ReversesReadingID"],
        unique=True,
        sqlite_where=sa.text("ReversesReadingID IS NOT NULL"),
        mssql_where=sa.text("ReversesReadingID IS NOT NULL"),
    )
    op.create_table(
        "OrderLines",
        sa.Column("OrderLineID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("OrderID", sa.Integer(), nullable=False),
        sa.Column("ProductID", sa.Integer(), nullable=False),
        sa.Column("ProductName", sa.Unicode(200), nullable=False),
        sa.Column("Quantity", sa.Integer(), nullable=False),
        sa.Column("UnitPrice", Money(), nullable=False),
        sa.CheckConstraint("Quantity > 0 AND UnitPrice >= 0", name="CK_OrderLines_Figures"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_OrderLines_EventID"),
        sa.ForeignKeyConstraint(["OrderID"], ["Orders.OrderID"], name="FK_OrderLines_OrderID"),
        sa.ForeignKeyConstraint(
            ["ProductID"], ["Products.ProductID"], name="FK_OrderLines_ProductID"
        ),
        sa.PrimaryKeyConstraint("OrderLineID", name="PK_OrderLines"),
        info={"may": ()},
    )
    op.create_index("IX_OrderLines_OrderID", "OrderLines", ["OrderID"])
    op.create_table(
        "OrderSteps",
        sa.Column("OrderStepID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("OrderID", sa.Integer(), nullable=False),
        sa.Column("StepDate", sa.Date(), nullable=False),
        sa.Column("Step", sa.Unicode(50), nullable=False),
        sa.Column("Amount", Money(), nullable=False),
        sa.Column("Points", Money(), nullable=True),
        sa.Column("LocationID", sa.Integer(), nullable=True),
        sa.Column("PaymentMethodID", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_OrderSteps_EventID"),
        sa.ForeignKeyConstraint(
            ["LocationID"], ["Locations.LocationID"], name="FK_OrderSteps_LocationID"
        ),
        sa.ForeignKeyConstraint(["OrderID"], ["Orders.OrderID"], name="FK_OrderSteps_OrderID"),
        sa.ForeignKeyConstraint(
            ["PaymentMethodID"],
            ["PaymentMethods.PaymentMethodID"],
            name="FK_OrderSteps_PaymentMethodID",
        ),
        sa.PrimaryKeyConstraint("OrderStepID", name="PK_OrderSteps"),
        info={"may": ()},
    )
    op.create_index("IX_OrderSteps_OrderID", "OrderSteps", ["OrderID"])
    op.create_table(
        "PaymentAllocations",
        sa.Column("PaymentAllocationID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("PaymentID", sa.Integer(), nullable=True),
        sa.Column("MemberSubscriptionID", sa.Integer(), nullable=True),
        sa.Column("AllocatedAmount", Money(), nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("CreditID", sa.Integer(), nullable=False),
        sa.Column("ChargeID", sa.Integer(), nullable=False),
        sa.Column("AllocationDate", sa.Date(), nullable=False),
        sa.Column("UndoesAllocationID", sa.Integer(), nullable=True),
        sa.CheckConstraint(
            "(AllocatedAmount > 0 AND UndoesAllocationID IS NULL)"
            " OR (AllocatedAmount < 0 AND UndoesAllocationID IS NOT NULL)",
            name="CK_PaymentAllocations_AllocatedAmount",
        ),
        sa.ForeignKeyConstraint(
            ["ChargeID"], ["Charges.ChargeID"], name="FK_PaymentAllocations_ChargeID"
        ),
        sa.ForeignKeyConstraint(
            ["CreditID"], ["Credits.CreditID"], name="FK_PaymentAllocations_CreditID"
        ),
        sa.ForeignKeyConstraint(
            ["EventID"], ["Events.EventID"], name="FK_PaymentAllocations_EventID"
        ),
        sa.ForeignKeyConstraint(
            ["MemberSubscriptionID"],
            ["MemberSubscriptions.MemberSubscriptionID"],
            name="FK_PaymentAllocations_MemberSubscriptionID",
        ),
        sa.ForeignKeyConstraint(
            ["PaymentID"], ["Payments.PaymentID"], name="FK_PaymentAllocations_PaymentID"
        ),
        sa.ForeignKeyConstraint(
            ["UndoesAllocationID"],
            ["PaymentAllocations.PaymentAllocationID"],
            name="FK_PaymentAllocations_UndoesAllocationID",
        ),
        sa.PrimaryKeyConstraint("PaymentAllocationID", name="PK_PaymentAllocations"),
        info={"may": ()},
    )
    op.create_index(
        "IX_PaymentAllocations_ChargeID", "PaymentAllocations", ["ChargeID", "AllocatedAmount"]
    )
    op.create_index("IX_PaymentAllocations_CreditID", "PaymentAllocations", ["CreditID"])
    op.create_index(
        "IX_PaymentAllocations_MemberSubscriptionID", "PaymentAllocations", ["MemberSubscriptionID"]
    )
    op.create_index("IX_PaymentAllocations_PaymentID", "PaymentAllocations", ["PaymentID"])
    op.create_table(
        "SettlementLines",
        sa.Column("SettlementLineID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("SettlementID", sa.Integer(), nullable=False),
        sa.Column("Part", sa.Unicode(50), nullable=False),
        sa.Column("BillID", sa.Integer(), nullable=False),
        sa.Column("Amount", Money(), nullable=False),
        sa.CheckConstraint("Amount > 0", name="CK_SettlementLines_Amount"),
        sa.ForeignKeyConstraint(["BillID"], ["Bills.BillID"], name="FK_SettlementLines_BillID"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_SettlementLines_EventID"),
        sa.ForeignKeyConstraint(
            ["SettlementID"], ["Settlements.SettlementID"], name="FK_SettlementLines_SettlementID"
        ),
        sa.PrimaryKeyConstraint("SettlementLineID", name="PK_SettlementLines"),
        info={"may": ()},
    )
    op.create_index("IX_SettlementLines_SettlementID", "SettlementLines", ["SettlementID"])
    op.create_table(
        "Tenders",
        sa.Column("TenderID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("ChargeID", sa.Integer(), nullable=False),
        sa.Column("CreditID", sa.Integer(), nullable=False),
        sa.Column("TenderDate", sa.Date(), nullable=False),
        sa.Column("Kind", sa.Unicode(50), nullable=False),
        sa.Column("Amount", Money(), nullable=False),
        sa.Column("Points", Money(), nullable=True),
        sa.Column("CouponID", sa.Integer(), nullable=True),
        sa.CheckConstraint("Amount <> 0", name="CK_Tenders_Amount"),
        sa.ForeignKeyConstraint(["ChargeID"], ["Charges.ChargeID"], name="FK_Tenders_ChargeID"),
        sa.ForeignKeyConstraint(["CouponID"], ["Coupons.CouponID"], name="FK_Tenders_CouponID"),
        sa.ForeignKeyConstraint(["CreditID"], ["Credits.CreditID"], name="FK_Tenders_CreditID"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_Tenders_EventID"),
        sa.PrimaryKeyConstraint("TenderID", name="PK_Tenders"),
        info={"may": ()},
    )
    op.create_index("IX_Tenders_ChargeID", "Tenders", ["ChargeID"])
    op.create_index(
        "IX_Tenders_CouponID",
        "Tenders",
        ["CouponID"],
        sqlite_where=sa.text("CouponID IS NOT NULL"),
        mssql_where=sa.text("CouponID IS NOT NULL"),
    )
    op.create_index("IX_Tenders_TenderDate", "Tenders", ["TenderDate"])
    op.create_table(
        "OrderMoves",
        sa.Column("OrderMoveID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("OrderStepID", sa.Integer(), nullable=False),
        sa.Column("OrderLineID", sa.Integer(), nullable=False),
        sa.Column("Quantity", sa.Integer(), nullable=False),
        sa.CheckConstraint("Quantity > 0", name="CK_OrderMoves_Quantity"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_OrderMoves_EventID"),
        sa.ForeignKeyConstraint(
            ["OrderLineID"], ["OrderLines.OrderLineID"], name="FK_OrderMoves_OrderLineID"
        ),
        sa.ForeignKeyConstraint(
            ["OrderStepID"], ["OrderSteps.OrderStepID"], name="FK_OrderMoves_OrderStepID"
        ),
        sa.PrimaryKeyConstraint("OrderMoveID", name="PK_OrderMoves"),
        info={"may": ()},
    )
    op.create_index("IX_OrderMoves_OrderLineID", "OrderMoves", ["OrderLineID"])
    op.create_table(
        "OrderParts",
        sa.Column("OrderPartID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("EventID", sa.Integer(), nullable=False),
        sa.Column("OrderLineID", sa.Integer(), nullable=False),
        sa.Column("ProductID", sa.Integer(), nullable=False),
        sa.Column("Quantity", sa.Integer(), nullable=False),
        sa.CheckConstraint("Quantity > 0", name="CK_OrderParts_Quantity"),
        sa.ForeignKeyConstraint(["EventID"], ["Events.EventID"], name="FK_OrderParts_EventID"),
        sa.ForeignKeyConstraint(
            ["OrderLineID"], ["OrderLines.OrderLineID"], name="FK_OrderParts_OrderLineID"
        ),
        sa.ForeignKeyConstraint(
            ["ProductID"], ["Products.ProductID"], name="FK_OrderParts_ProductID"
        ),
        sa.PrimaryKeyConstraint("OrderPartID", name="PK_OrderParts"),
        info={"may": ()},
    )
    op.create_index("IX_OrderParts_OrderLineID", "OrderParts", ["OrderLineID"])
