"""A rate that has been billed changes only by a logged correction.

Rates are outside the hash chain, but each subscription holds the fee that it was billed at. Going
back from today's fee through the log gives the fees that a rate has had, and its subscriptions must
have been billed at those, in that order.
"""

from collections import defaultdict
from dataclasses import dataclass

import sqlalchemy as sa

from duesbook_ledger.core.storage import schema
from duesbook_ledger.core.verification import stored
from duesbook_ledger.core.verification.declaring import Check
from duesbook_ledger.core.verification.faults import Faults, Layer, amount
from duesbook_ledger.core.verification.stored import Stored


@dataclass(slots=True)
class _History:
    rate: Stored
    fees: list[int]  # newest first, as far back as the log joins up
    unexplained: Stored | None  # the latest correction whose new fee was then changed unlogged


def _check(connection: sa.Connection, faults: Faults) -> None:
    histories = _histories(connection)
    for page in stored.pages(connection, schema.subscriptions):
        charges = stored.numbered(connection, schema.charges, {each.ChargeID for each in page})
        for each in page:
            history = histories.get(each.SubscriptionRateID)
            if history and (text := _follow(history, each, charges[each.ChargeID].CurrencyCode)):
                faults.add(Layer.RULES, each.EventID, text)
                del histories[each.SubscriptionRateID]  # once is enough for a rate billed to all


def _histories(connection: sa.Connection) -> dict[int, _History]:
    logs = defaultdict(list)
    for page in stored.pages(connection, schema.rate_corrections):
        for correction in page:
            logs[correction.SubscriptionRateID].append(correction)
    histories = {}
    for page in stored.pages(connection, schema.rates):
        for rate in page:
            log, fees = logs[rate.SubscriptionRateID], [rate.AnnualFee]
            while log and log[-1].NewFee == fees[-1]:
                fees.append(log.pop().OldFee)
            histories[rate.SubscriptionRateID] = _History(rate, fees, log[-1] if log else None)
    return histories


def _follow(history: _History, subscription: Stored, currency: str) -> str | None:
    """Move a rate's history on to its next subscription, or say why that can't be done."""
    rate, unexplained = history.rate, history.unexplained
    name = f"rate {rate.SubscriptionRateID}"
    if (rate.MembershipYear, rate.CurrencyCode) != (subscription.MembershipYear, currency):
        return (
            f"it billed {name} for {subscription.MembershipYear} in {currency}, "
            f"but that rate is now for {rate.MembershipYear} in {rate.CurrencyCode}."
        )
    if unexplained and unexplained.CorrectedAt > subscription.CreatedAt:
        return (
            f"it billed {name}, which was later corrected to "
            f"{amount(unexplained.NewFee, currency)}, but no logged correction leads from there "
            f"to {amount(history.fees[-1], currency)}."
        )
    while history.fees and history.fees[-1] != subscription.AnnualFee:
        history.fees.pop()
    if history.fees:
        return None
    return (
        f"it billed {name} at {amount(subscription.AnnualFee, currency)}, but no logged "
        f"correction leads from there to today's {amount(rate.AnnualFee, currency)}."
    )


DECLARED = (Check(of_book=_check),)
