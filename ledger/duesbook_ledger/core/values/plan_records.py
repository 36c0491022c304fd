"""How members pay their fees, and when a subscription stops short of its year's end."""

from datetime import date, datetime
from typing import NamedTuple


class Plan(NamedTuple):
    """It holds until the member's next. Of two with one first day, the later entered stands."""

    id: int
    member_id: int
    start: date  # of the first collection
    day_of_month: int  # or the last day of a shorter month
    months_apart: int | None  # None for a stop: from then on they have no plan
    most_a_year: int | None
    method: str | None
    is_withdrawn: bool
    counts_from: date  # a report of an earlier day doesn't know of it
    recorded_at: datetime
    recorded_by: str
    copied_to: date | None = None  # the end of a closed year, in which their payer's plan was this


class SubscriptionEnd(NamedTuple):
    """One that is written with its charge is the end to which it was billed."""

    id: int
    event_id: int
    charge_id: int
    last_day: date
