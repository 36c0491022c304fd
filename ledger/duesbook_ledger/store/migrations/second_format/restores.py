"""The log of restores, and of what the numbers lost in each had meant."""

import sqlalchemy as sa
from alembic import op

from duesbook_ledger.store.columns import Instant, Key, Money


def upgrade() -> None:
    op.create_table(
        "Restores",
        sa.Column("RestoreID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("RestoredAt", Instant(), nullable=False),
        sa.Column("RestoredOn", sa.Date(), nullable=False),
        sa.Column("RestoredBy", sa.Unicode(200), nullable=False),
        sa.Column("LastPaymentID", sa.Integer(), nullable=False),
        sa.Column("LastCorrectionID", sa.Integer(), nullable=False),
        sa.Column("LastChargeID", sa.Integer(), nullable=False),
        sa.Column("KnowsAllLost", sa.Boolean(), nullable=False),
        sa.Column("LastEventID", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("RestoreID", name="PK_Restores"),
    )
    op.create_table(
        "LostNumbers",
        sa.Column("LostNumberID", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("RestoreID", sa.Integer(), nullable=False),
        sa.Column("Kind", sa.Unicode(50), nullable=False),
        sa.Column("LostNumber", sa.Integer(), nullable=False),
        sa.Column("MemberKey", Key(100), nullable=False),
        sa.Column("LostDate", sa.Date(), nullable=False),
        sa.Column("Amount", Money(), nullable=False),
        sa.Column("CurrencyCode", sa.Unicode(3), nullable=False),
        sa.Column("DetailKey", Key(100), nullable=False),
        sa.Column("RowKey", sa.Unicode(64), nullable=True),
        sa.ForeignKeyConstraint(
            ["RestoreID"], ["Restores.RestoreID"], name="FK_LostNumbers_RestoreID"
        ),
        sa.PrimaryKeyConstraint("LostNumberID", name="PK_LostNumbers"),
    )
    op.create_index("IX_LostNumbers_LostNumber", "LostNumbers", ["LostNumber"])
    op.create_index("IX_LostNumbers_RowKey", "LostNumbers", ["RowKey"])
