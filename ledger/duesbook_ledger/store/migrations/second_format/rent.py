"""A lease's rent day, the leaving date on a notice, and renewing again after a withdrawal."""

import sqlalchemy as sa
from alembic import op

from duesbook_ledger.store.migrations.second_format.steps import optional, where_given


def upgrade() -> None:
    op.add_column("Leases", optional("RentDay", sa.Integer()))
    op.add_column("SignedLeases", optional("RentDay", sa.Integer()))
    op.add_column("LeaseSteps", optional("LeavingOn", sa.Date()))
    op.drop_index("UQ_SignedLeases_RenewsLeaseID", "SignedLeases")
    where_given("IX_SignedLeases_RenewsLeaseID", "SignedLeases", "RenewsLeaseID")
