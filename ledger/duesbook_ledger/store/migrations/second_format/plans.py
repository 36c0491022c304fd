"""Members' plans, and the early ends of subscriptions."""

import sqlalchemy as sa

from duesbook_ledger.store.columns import Instant
from duesbook_ledger.store.migrations.second_format.steps import create, optional, required


def upgrade() -> None:
    create(
        "Plans",
        required("MemberID", sa.Integer()),
        required("FirstDate", sa.Date()),
        required("DayOfMonth", sa.Integer()),
        optional("MonthsApart", sa.Integer()),
        optional("MostInAYear", sa.Integer()),
        optional("MethodName", sa.Unicode(50)),
        required("IsWithdrawn", sa.Boolean()),
        required("CountsFrom", sa.Date()),
        required("RecordedAt", Instant()),
        required("RecordedBy", sa.Unicode(200)),
        optional("CopiedTo", sa.Date()),
        links={"MemberID": "Members.MemberID"},
        indexed=["MemberID"],
    )
    create(
        "SubscriptionEnds",
        required("EventID", sa.Integer()),
        required("ChargeID", sa.Integer()),
        required("LastDate", sa.Date()),
        links={"EventID": "Events.EventID", "ChargeID": "Charges.ChargeID"},
        indexed=["EventID", "ChargeID"],
    )
