"""Debts from outside a lease in its settlement, shared meters and service charges."""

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
    create(
        "ServiceCharges",
        required("EventID", sa.Integer()),
        required("LeaseID", sa.Integer()),
        required("ServiceName", sa.Unicode(50)),
        required("EffectiveFrom", sa.Date()),
        required("MonthlyAmount", Money()),
        links={"EventID": "Events.EventID", "LeaseID": "Leases.LeaseID"},
        checks={"MonthlyAmount": "MonthlyAmount >= 0"},
        indexed=["LeaseID"],
    )
    op.add_column("Bills", optional("ServiceName", sa.Unicode(50)))
