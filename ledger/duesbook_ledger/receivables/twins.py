"""Money that may be entered twice: once with a sale or a top-up, and once as a Payments row."""

from datetime import date
from decimal import Decimal

from duesbook_ledger import limits
from duesbook_ledger.receivables.corrections.request import describe_payment
from duesbook_ledger.receivables.methods import UNSPECIFIED, Methods
from duesbook_ledger.receivables.positions import Account
from duesbook_ledger.refusals import Hold
from duesbook_ledger.text import capitalised, key

_OVER_THE_COUNTER = ("cash", "card")  # whose date is known to the day


def hold_if_entered(
    account: Account,
    methods: Methods,
    day: date,
    amount: Decimal,
    method: str | None,
    reference: str | None,
    remedy: str,
    *,
    tendered: bool,
) -> None:
    """Look among the payments that came the other way."""
    for money in account.payments_of(amount, tendered=not tendered):
        payment = money.payment
        assert payment
        days = abs((payment.day - day).days)
        if days > limits.BANK_DOUBT_DAYS or account.reversal_of_payment(payment.id):
            continue
        ways = {key(methods.name_for(method)), methods.key_of(payment.method_id)}
        ways.discard(key(UNSPECIFIED))
        exact = ways.intersection(_OVER_THE_COUNTER) and not money.left
        close = len(ways) <= 1 and days <= (0 if exact else limits.BANK_LINK_DAYS)
        if close or (reference and key(reference) == key(payment.reference or "")):
            words = capitalised(describe_payment(payment))
            raise Hold.PAID_ALREADY.error(payment=words, remedy=remedy)
