"""Why the rules of leases refuse or hold a row."""

from duesbook_ledger.core.values.refusals import Doubt, Reason


class LeaseHold(Doubt):
    ANOTHER_BUILDING = (
        "{room} is in {known}, and this row says {typed}. If it is another room, give it a name of "
        "its own, such as {typed} {room}. If it is the same one, put yes in Confirm."
    )
    RENT_BEFORE_CUT_OVER = (
        "This would bill rent from {start}, which the opening balances of {cut_over} should count "
        "already. Fill in Bill From on the Leases sheet, or to bill it all, put yes in Confirm."
    )
    FOLLOWS_ON = (
        "{lease} follows on from {before}, whose deposit is held. To carry that over, post Renew "
        "on {before} instead, which signs {lease}. To keep the two apart, put yes in Confirm."
    )
    RENT_WAS_PAID = (
        "{paid} of rent has been paid under {lease}, and Void would take all its rent back. If the "
        "tenant lived there, post Handover instead. If it was signed by mistake, put yes in "
        "Confirm."
    )
    REDUCED_PAST_END = (
        "The renewal bills the days past End afresh, so what was taken off or added to {bills} "
        "would be lost. Put yes in Confirm, and then make the same change to the renewal's bills."
    )
    NO_FINAL_READING = (
        "{lease} has no final reading for {meters}. Add one on Readings, dated {day} or later, and "
        "post this again. To settle without it, put yes in Confirm."
    )
    ANOTHER_SERVICE = (
        "{lease} already pays for {known}. To change one, put just its name in Reason. If {typed} "
        "is charged as well, put yes in Confirm."
    )
    ANOTHER_METER = (
        "{lease} has a meter called {known}, and none called {typed}. Check the name. If this is "
        "another meter's opening reading, put yes in Confirm."
    )
    SAME_METER = (
        "{lease} has been billed for these very readings. If the leases share one meter, reverse "
        "that reading, type the one before ({reading} on {day}) again with the leases in Shares "
        "and yes in Confirm, and then this one once. If the meters are two, put yes in Confirm."
    )
    SHARES_COUNT_LATER = (
        "Shares count from their reading on, so {leases} would pay nothing for these units. To "
        "share them, first type the last reading ({reading} on {day}) again with these Shares and "
        "yes in Confirm. Otherwise put yes in Confirm on this row."
    )
    HAS_OWN_METER = (
        "{lease} has a {meter} meter that shows something else. Give the shared one another name. "
        "If it takes that one's place, put yes in Confirm."
    )
    SHARER_HAS_LEFT = (
        "{lease} shared this meter, and has left. To share it anew, first type the last reading "
        "({reading} on {day}) again with new Shares and yes in Confirm. To bear that share "
        "yourself, put yes in Confirm on this row."
    )
    METERED_AFTER_LEAVING = (
        "{lease} is billed for days after the move-out on {day}: {bills}. Take off what the tenant "
        "didn't use, with Void Bill or Negative Bill, and post this again. If the tenant is to "
        "pay it all, put yes in Confirm."
    )
    BILLED_BY_HAND = (
        "This bills rent from {start}, and {lease} has been charged since then: {bills}. Take back "
        "any that is rent with Negative Bill, and post this again; what was paid on it then pays "
        "the rent. If none is rent, put yes in Confirm."
    )
    DRAFT_DOES_NOT_FOLLOW = (
        "A renewal starts on {start}, so it would leave out this tenant's draft {draft}, which "
        "starts on {other}. To renew as {draft}, make its Start {start}. For a new rent from a "
        "later day, post Change Rent instead. To renew without the draft, put yes in Confirm."
    )
    LAST_TENANT_HAS_PAID = (
        "{other} has run on in {room}, with rent paid for the period to {paid_to}. Post its "
        "Handover first, dated the day that the tenant left, and start {lease} after that. If the "
        "tenant had left before {start}, put yes in Confirm."
    )
    HANDOVER_BACK_DATED = (
        "The Handover is dated before the lease's last step ({step}, {day}). If the tenant really "
        "left on this day, put yes in Confirm."
    )


class LeaseRefusal(Reason):
    UNKNOWN_ROOM = "There is no room {room}. Check the name, or add it to the Rooms sheet."
    UNKNOWN_LEASE = "There is no lease {lease}. Check the number, or add it to the Leases sheet."
    UNKNOWN_BILL = "There is no bill {bill}{where}. Look it up in the bills report."
    LEASE_DATES = "{column} ({day}) is {problem}. Check the dates."
    PAY_EVERY = "Pay Every is {months}. Give a number of months from 1 to 12."
    RENT_DAY = "Rent Day is {day}. Give a day of the month from 1 to 28, which every month has."
    DEPOSIT_HELD = (
        "Deposit Held is for a lease brought in with Bill From, and can't be more than Deposit. "
        "For a deposit received now, use the Payments sheet."
    )
    NO_LONGER_A_DRAFT = (
        "{lease} is {state}, and this row differs from it: {differences}. Put it back as it was, "
        "and use the Lease Actions sheet; or give a new lease a new number."
    )

    STEP_OUT_OF_ORDER = "{lease} is {state}, so {step} can't be done now. {possible}"
    STEP_TOO_EARLY = "This is dated before the lease's last step ({step}, {day}). Check the date."
    ROOM_TAKEN = "{room} is let under lease {other} {span}. {advice}"
    CANNOT_RENEW = "{lease} can't be renewed {problem}. {advice}"
    BEFORE_THE_RENEWAL = (
        "{lease} renews a lease that runs to {day}, so date the Handover that day or later. To let "
        "the tenant off the earlier lease's last rent, use Void Bill or Concession."
    )
    OUTSIDE_LEASE = "{step} must be dated {span}. Check the date."
    NO_CHANGE = "{lease} has that {what} already. Check the row."
    BILL_IS_PAID = (
        "{bill} has {paid} paid on it, and can't be voided. Use Negative Bill, and then Pay Refund."
    )
    NOTHING_BILLED = "{subject} is void, or has been taken back in full. Check the Bill."
    NO_RENT_AHEAD = "{lease} has no rent billed from {day} on. Put a bill's number in Bill."
    NOT_PAST_END = "{lease} {problem}, so there is nothing for Stay On to do."
    STILL_LET = (
        "{room} is still let under lease {other}, which has run on past its End of {end}. Post "
        "that lease's Handover first, or its Request Move-out with the last day in Leaving On."
    )
    SAME_TENANT_STAYS = (
        "This tenant still has {room} under {other}. Post Renew on {other} instead, which signs "
        "this draft if its Start is {start}. For a new rent from a later day, post Change Rent."
    )
    LEAVING_AHEAD = (
        "This is dated in the future. Date it the day on which notice was given, and put the "
        "tenant's last day in Leaving On."
    )
    HAS_OTHER_BILLS = (
        "{lease} has bills besides its rent and deposit: {bills}. Take those back first, with Void "
        "Bill or Negative Bill, or with Reverses on Readings."
    )
    DEPOSIT_IS_LODGED = "The deposit of {lease} is with a scheme. Post Release Deposit first."
    RENEWAL_HAS_MOVED_ON = "The renewal, {lease}, is {state}. Undo that first."
    NO_SETTLEMENT = "{lease} has no settlement drawn up. Post Settle first."
    SETTLEMENT_STALE = (
        "Money has moved since the settlement of {lease} was drawn up. Post Settle again, as a new "
        "row (with yes in Confirm, if it has the same date), check the figures, and then Approve."
    )
    REFUND_IS_GONE = (
        "Some of this settlement's money has since been paid out, moved or reversed. Reverse that "
        "first; the corrections report lists it."
    )
    NOTHING_TO = "{lease} has {available} to {verb}. {advice}"

    UNKNOWN_SERVICE = (
        "{lease} has no service charge called {typed}; it has {known}. Put the name in Reason."
    )
    SERVICE_NAME = (
        "Put only the service's name in Reason, such as Cleaning: {most} letters at most."
    )

    READING_TOO_FINE = "{column} is {value}. Give it to four decimal places at most."
    READING_TOO_LOW = (
        "The reading {reading} is below the last, {last} on {day}. If the meter was replaced, put "
        "yes in New Meter. If the last reading was wrong, say why in Corrects."
    )
    READING_TOO_EARLY = "The meter was last read on {day}, which is later. Check the date."
    READING_OF_WHICH_ROOM = (
        "{lease} moved to {room} on {day}. For the old room's last reading, use that date; for the "
        "new room's first, put yes in New Meter."
    )
    BAD_SHARES = (
        "Shares is {typed}. Name each lease once, like L1, L2, L3 for equal shares, or L1=2; L2=1. "
        "Percentages must add up to 100."
    )
    NO_LONGER_SHARES = (
        "{lease} no longer shares the {meter} meter. Type the reading under a lease that does. For "
        "a meter of its own, put yes in New Meter."
    )
    JOINED_THEN = (
        "{lease} only began to share the meter with that reading. Correct it under a lease that it "
        "billed."
    )
    READ_APART = (
        "{lease} shared this {meter} meter, and has had a reading of its own since. Reverse that "
        "first, or start afresh with yes in New Meter and the leases in Shares."
    )
    NO_UNIT_PRICE = "This meter has no price yet. Fill in Unit Price."
    NOT_THE_LAST_READING = (
        "Only a meter's last reading can be taken back, and the last {meter} reading of {lease} is "
        "{last}. Check this row against it. For an earlier one, first reverse those after it."
    )
