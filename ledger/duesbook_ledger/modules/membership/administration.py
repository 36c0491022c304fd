"""A close keeps the plan that each member had from their payer, since households change."""

import sqlalchemy as sa

from duesbook_ledger.core.administration.declaring import BeforeClosing
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.plans import entered_for
from duesbook_ledger.core.storage.appending import append_numbered
from duesbook_ledger.core.storage.plan_tables import plans
from duesbook_ledger.core.storage.schema import members


def _copy_payers_plans(view: View, _close_id: int) -> None:
    columns = members.c["MemberID", "PaidByMemberID"]
    paid_for = view.connection.execute(sa.select(*columns).where(columns[1].is_not(None))).all()
    entered = entered_for(view, {payer for _, payer in paid_for})
    copies = [
        plan._replace(member_id=member, copied_to=view.as_of)[1:]
        for member, payer in paid_for
        for plan in sorted(entered[payer])
        if not plan.copied_to and plan.counts_from <= view.as_of
    ]
    append_numbered(view.connection, plans, copies)


DECLARED = (BeforeClosing(lambda _: (), _copy_payers_plans),)
