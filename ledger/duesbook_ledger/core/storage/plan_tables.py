"""Members' plans, and the early ends of subscriptions."""

import sqlalchemy as sa

from duesbook_ledger.core.storage import declaring as d
from duesbook_ledger.core.values.plan_records import Plan, SubscriptionEnd
from duesbook_ledger.store.columns import Instant

plans = d.table(
    "Plans",
    Plan,
    d.number("PlanID"),
    d.link("MemberID", "Members"),
    d.required("FirstDate", sa.Date),
    d.required("DayOfMonth", sa.Integer),
    d.optional("MonthsApart", sa.Integer),
    d.optional("MostInAYear", sa.Integer),
    d.optional("MethodName", d.CODE),
    d.required("IsWithdrawn", sa.Boolean),
    d.required("CountsFrom", sa.Date),
    d.required("RecordedAt", Instant),
    d.required("RecordedBy", d.NAME),
    d.optional("CopiedTo", sa.Date),
    sa.Index("IX_Plans_MemberID", "MemberID"),
)

subscription_ends = d.table(
    "SubscriptionEnds",
    SubscriptionEnd,
    d.number("SubscriptionEndID"),
    d.link("EventID", "Events"),
    d.link("ChargeID", "Charges"),
    d.required("LastDate", sa.Date),
    sa.Index("IX_SubscriptionEnds_EventID", "EventID"),
    sa.Index("IX_SubscriptionEnds_ChargeID", "ChargeID"),
)
