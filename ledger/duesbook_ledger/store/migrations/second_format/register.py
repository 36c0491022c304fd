"""More of each member, and the age at which a membership type gives way to another."""

import sqlalchemy as sa
from alembic import op

from duesbook_ledger.store.migrations.second_format.steps import optional


def upgrade() -> None:
    op.add_column("Members", optional("DateOfBirth", sa.Date()))
    op.add_column("Members", optional("Title", sa.Unicode(50)))
    op.add_column("Members", optional("PostalAddress", sa.Unicode(500)))
    op.add_column("Members", optional("Postcode", sa.Unicode(50)))
    op.add_column("Members", optional("Notes", sa.Unicode(4000)))
    op.add_column("Members", optional("OwnColumns", sa.Unicode()))
    op.add_column("Members", optional("IsLapsed", sa.Boolean()))
    op.add_column("Members", optional("NameCheck", sa.Integer()))
    op.add_column("SubscriptionRates", optional("UpToAge", sa.Integer()))
    op.add_column("SubscriptionRates", optional("ThenTypeName", sa.Unicode(50)))
