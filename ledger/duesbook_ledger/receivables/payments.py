"""Receiving a payment."""

from duesbook_ledger.amounts import check_positive
from duesbook_ledger.journal.draft import Draft
from duesbook_ledger.receivables.accounts import Accounts
from duesbook_ledger.receivables.methods import Methods
from duesbook_ledger.receivables.wording import where_it_went
from duesbook_ledger.records import Credit, CreditKind, Member, Payment
from duesbook_ledger.refusals import Hold, Refusal
from duesbook_ledger.rows import PaymentRow
from duesbook_ledger.text import listed, spoken_date

_NOT_POSITIVE_ADVICE = "Only money received goes here; for money paid back, use Corrections."


def check_payment(row: PaymentRow, draft: Draft) -> None:
    """What can be judged from the row alone."""
    check_positive(row.amount, row.currency or draft.settings.currency, _NOT_POSITIVE_ADVICE)
    if row.day > draft.today:
        raise Refusal.DATE_IN_FUTURE.error(day=spoken_date(row.day))


def receive(row: PaymentRow, member: Member, accounts: Accounts, methods: Methods) -> str:
    draft = accounts.draft
    account = accounts.of(member.id)
    currency = row.currency or draft.settings.currency
    if not row.currency:
        billed = {owed.charge.currency for owed in account.charges}
        if billed and currency not in billed:
            raise Hold.CURRENCY_UNSTATED.error(
                member=member.member_no, billed=listed(sorted(billed)), assumed=currency
            )
    method = methods.find_or_add(row.method, confirmed=row.confirm)

    draft.begin_event("payment", row.day, row)
    payment = Payment(
        draft.number(Payment),
        member.id,
        method.id,
        row.day,
        row.amount,
        row.reference,
        draft.now,
        draft.event_id,
        currency,
    )
    draft.add(payment)
    credit = Credit(
        draft.number(Credit),
        draft.event_id,
        member.id,
        CreditKind.PAYMENT.value,
        payment.id,
        row.day,
        row.amount,
        currency,
        row.for_year,
    )
    money = accounts.add_credit(credit, payment)
    applied = accounts.settle(member.id, [money])
    return f"Payment {payment.id}: {where_it_went(account, money, applied, draft.years)}."
