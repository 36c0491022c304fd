"""Sales at the counter, and the batches and costs of stock."""

import sqlalchemy as sa
from alembic import op

from duesbook_ledger.store.columns import Money
from duesbook_ledger.store.migrations.second_format.steps import create, optional, required


def upgrade() -> None:
    op.add_column("StockMoves", optional("UnitCost", Money()))
    op.add_column("StockMoves", optional("BatchName", sa.Unicode(50)))
    create(
        "CounterSales",
        required("EventID", sa.Integer()),
        required("SaleDate", sa.Date()),
        optional("ProductID", sa.Integer()),
        optional("Quantity", sa.Integer()),
        required("Amount", Money()),
        required("PaymentMethodID", sa.Integer()),
        required("Account", sa.Unicode(200)),
        optional("MemberID", sa.Integer()),
        optional("ReferenceNumber", sa.Unicode(100)),
        links={
            "EventID": "Events.EventID",
            "ProductID": "Products.ProductID",
            "PaymentMethodID": "PaymentMethods.PaymentMethodID",
            "MemberID": "Members.MemberID",
        },
        checks={"Quantity": "Quantity <> 0"},
        indexed=["EventID", "SaleDate"],
    )
    op.create_index("IX_StockMoves_EventID", "StockMoves", ["EventID"])
