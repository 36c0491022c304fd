"""The cost centre of spending and other income."""

import sqlalchemy as sa
from alembic import op

from duesbook_ledger.store.migrations.second_format.steps import optional


def upgrade() -> None:
    for table in ("Vouchers", "CategoryLessons"):
        op.add_column(table, optional("CostCentre", sa.Unicode(200)))
