"""When rent is earned: by the day over its period, even into the next year.

There it is "Rent billed in earlier years", which the trial balance has in the surplus.
"""

from collections.abc import Iterator
from dataclasses import replace

import sqlalchemy as sa

from duesbook_ledger.core.journal.chart import ledger_account
from duesbook_ledger.core.reporting import movements
from duesbook_ledger.core.reporting.contributions import Earning, PaidAhead
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.storage.schema import charges, credits
from duesbook_ledger.core.values.records import ChargeKind
from duesbook_ledger.modules.leasing.accounts import RENT
from duesbook_ledger.modules.leasing.queries.bill_histories import placings
from duesbook_ledger.modules.leasing.tables import bills

EARLIER_RENT = replace(ledger_account(RENT), name="Rent billed in earlier years")

_IS_RENT = charges.c.Kind == ChargeKind.RENT.value


def rent_spread(view: View) -> Iterator[Earning]:
    """The core counts a charge on its own day, so it is taken from there."""
    owed = movements.earned(view)
    same = (charges.c.Account, owed.c.CurrencyCode, owed.c.Day, bills.c.PeriodEnd)
    query = (
        sa.select(*same, sa.func.sum(owed.c.Amount))
        .join_from(owed, charges, charges.c.ChargeID == owed.c.Number)
        .join(bills, bills.c.ChargeID == charges.c.ChargeID)
        .where(_IS_RENT, bills.c.Amount >= 0, bills.c.PeriodEnd >= view.year_start)
        .group_by(*same)
    )
    for name, currency, day, period_end, amount in view.connection.execute(query).all():
        account = replace(ledger_account(name), name=EARLIER_RENT.name)
        if day >= view.year_start:
            account = ledger_account(name)
            yield Earning(account, currency, day, day, -amount)
        yield Earning(account, currency, day, max(day, period_end), amount)


def rent_paid_ahead(view: View) -> Iterator[PaidAhead]:
    years = view.settings.years
    later = charges.c.StartDate > years.end(years.containing(view.as_of))
    everyones = replace(view, member_ids=None)  # a payer's money may go to their household's rent
    for each in placings(everyones, later, _IS_RENT, view.covers(credits.c.MemberID)):
        yield PaidAhead(each.source.credit_id, each.amount)
