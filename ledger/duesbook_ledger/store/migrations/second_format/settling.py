"""Debts from outside a lease in its settlement, and shared meters."""

import sqlalchemy as sa
from alembic import op

from duesbook_ledger.store.columns import Money
from duesbook_ledger.store.migrations.second_format.steps import create, optional, required


def upgrade() -> None:
    create(
        "SettlementCharges",
        required("EventID", sa.Integer()),
        required("SettlementID", sa.Integer()),
        required("ChargeID", sa.Integer()),
        required("Amount", Money()),
        links={
            "EventID": "Events.EventID",
            "SettlementID": "Settlements.SettlementID",
            "ChargeID": "Charges.ChargeID",
        },
        checks={"Amount": "Amount > 0"},
        indexed=["SettlementID"],
    )
    op.add_column("MeterReadings", optional("Share", Money()))
    op.add_column("MeterReadings", optional("SharesInAll", Money()))
    op.create_index("IX_MeterReadings_EventID", "MeterReadings", ["EventID"])
