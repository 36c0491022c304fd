"""What a provider's file says of its lines."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.add_column("BankLines", sa.Column("Provider", sa.Unicode(50), nullable=True))
    op.add_column("BankLines", sa.Column("ProvidersNumbers", sa.Unicode(200), nullable=True))
    op.add_column("BankLines", sa.Column("PayoutID", sa.Unicode(50), nullable=True))
    op.add_column("BankLines", sa.Column("IsFee", sa.Boolean(), nullable=True))
    op.add_column("BankStatements", sa.Column("Provider", sa.Unicode(50), nullable=True))
