"""Why a plan or an early end is refused or held."""

from duesbook_ledger.core.values.refusals import Doubt, Reason


class MembershipRefusal(Reason):
    MONTHS_APART = "Pay Every is {months}. Give the months between collections, from 1 to 12."
    TO_OUTSIDE = "To is {day}. It must be from {first} to {last}."
    ENDED_ALREADY = (
        "{member}'s {year} ends on {day} already. To go on, add a row with From {following}."
    )
    NO_SUCH_PLAN = "{member} has no plan from {day} to withdraw. See the standing-orders report."


class MembershipHold(Doubt):
    PLAN_TWICE = "Row {row} gives {member} another plan from that day. Keep one of the two."
    PLAN_FAR_OFF = "From is {day}, over a year away. If that is right, put yes in Confirm."
