"""Reversing a payment or a correction: an opposite event that points at the original."""

from duesbook_ledger.core.journal import accounts as journal
from duesbook_ledger.core.receivables import landing
from duesbook_ledger.core.receivables.accounts import TAKEN_BACK
from duesbook_ledger.core.receivables.corrections.request import (
    Request,
    describe_payment,
    several_fit,
)
from duesbook_ledger.core.receivables.cuts import Cut, plan_cut
from duesbook_ledger.core.receivables.positions import ChargePosition, CreditPosition
from duesbook_ledger.core.values.money import spoken
from duesbook_ledger.core.values.records import (
    AdjustmentKind,
    Charge,
    ChargeKind,
    Correction,
    Credit,
    Payment,
)
from duesbook_ledger.core.values.refusals import Refusal
from duesbook_ledger.core.values.rows import Action
from duesbook_ledger.core.values.text import spoken_date


def reverse(request: Request) -> str:
    target = _target(request)
    request.currency([target.currency])
    if isinstance(target, Payment):
        subject, undone = f"Payment {target.id}", request.account.reversal_of_payment(target.id)
    else:
        subject, undone = f"Correction C{target.id}", request.account.reversal_of(target)
    if undone:
        raise Refusal.ALREADY_REVERSED.error(subject=subject, correction=f"C{undone.id}")
    if request.row.amount not in (None, target.amount):
        whole = spoken(target.amount, target.currency)
        raise Refusal.PART_REVERSAL.error(subject=subject, whole=whole)
    if isinstance(target, Payment):
        return _reverse_payment(request, target)
    return _reverse_correction(request, target)


def _target(request: Request) -> Payment | Correction:
    row, member = request.row, request.member
    if row.payment and row.correction:
        raise several_fit(["a payment", "a correction"], "Clear either Payment or Correction.")
    if row.correction:
        if named := request.correction_named(row.correction, needs_letter=False):
            return named
        raise Refusal.UNKNOWN_CORRECTION.error(member=member.member_no, correction=row.correction)
    if row.payment and (named := request.correction_named(row.payment, needs_letter=True)):
        if payments := request.payments_named():
            raise several_fit(
                [*map(describe_payment, payments), _describe(named)],
                f"Put P{payments[0].id} in Payment, or C{named.id} in Correction.",
            )
        return named
    if payment := request.payment():
        if not request.is_own(payment):  # only the member who paid can have it reversed
            raise Refusal.UNKNOWN_PAYMENT.error(member=member.member_no, payment=row.payment)
        return payment
    if row.year is None and row.amount is None:
        raise Refusal.COLUMN_NEEDED.error(action=row.action, columns="a Payment or a Correction")
    return _only_one_that_fits(request)


def _only_one_that_fits(request: Request) -> Payment | Correction:
    row, account = request.row, request.account
    payments = dict.fromkeys(
        money.payment
        for money in account.credits
        if money.payment
        and request.is_own(money.payment)
        and (row.year is None or row.year in _years(money))
        and not account.reversal_of_payment(money.payment.id)
    )
    corrections = [
        each
        for each in account.corrections.values()
        if not (each.reverses_payment_id or each.reverses_correction_id)
        and not account.reversal_of(each)
        and (
            row.year is None
            or any(row.year in _years(p) for p in request.accounts.touched_by(each.event_id))
        )
    ]
    candidates: list[Payment | Correction] = [*payments, *corrections]
    found = [each for each in candidates if row.amount in (None, each.amount)]
    if not found:
        raise Refusal.NOTHING_FITS.error(member=request.member.member_no)
    if len(found) > 1:
        raise several_fit(
            [_describe(each) for each in found], "Put the number of one in Payment or Correction."
        )
    return found[0]


def _years(position: ChargePosition | CreditPosition) -> set[int | None]:
    if isinstance(position, ChargePosition):
        return {position.charge.year}
    return {position.credit.for_year, *(k.charge.charge.year for k in position.links if k.amount)}


def _describe(target: Payment | Correction) -> str:
    if isinstance(target, Payment):
        return describe_payment(target)
    amount = spoken(target.amount, target.currency)
    return f"correction C{target.id} ({target.action}, {amount} on {spoken_date(target.day)})"


def _reverse_payment(request: Request, payment: Payment) -> str:
    """Take the money back from wherever it is now. A refund of it becomes a debt; a gift lapses."""
    accounts, batch, day = request.accounts, request.accounts.batch, request.row.day
    credits = [request.account.credits_from(payment)[0], *accounts.moved_from(payment.id)]
    cuts = [plan_cut(each, each.left + each.allocated) for each in credits]
    earliest = [cut.earliest_day for cut in cuts]
    earliest += [adjustment.day for each in credits for adjustment in each.adjustments]

    named, landed = request.paid_from(payment.currency), payment.account or journal.BANK
    if not (named or payment.id in batch.chart.latest[landed].uncleared_numbers):
        subject = f"Payment {payment.id}"
        landing.hold_if_in_opening_balance(batch, request.row, subject, payment.day, landed)
    label = request.begin(earliest, payment.amount, payment.currency, reverses=payment)
    account = landing.stored(batch, named) if named else payment.account
    outcome = (
        f"{label}: payment {payment.id} of {spoken(payment.amount, payment.currency)} reversed"
    )
    for money, cut in zip(credits, cuts, strict=True):
        if refunded := -money.adjusted_by(AdjustmentKind.REFUND):
            accounts.adjust(money, AdjustmentKind.CHARGE_BACK, day, refunded)
            charge = Charge(
                batch.number(Charge),
                batch.event_id,
                money.credit.member_id,
                ChargeKind.CHARGE_BACK.value,
                f"Refund of reversed payment {payment.id}",
                None,
                journal.TRANSFERS,
                refunded,
                payment.currency,
                day,
                day,
            )
            accounts.raise_charge(charge)
            outcome += f", and its refund of {spoken(refunded, payment.currency)} charged back"
        if donated := -money.adjusted_by(AdjustmentKind.DONATION):
            gifts = [e for e in money.adjustments if e.kind == AdjustmentKind.DONATION]
            for fund in dict.fromkeys(each.fund for each in gifts):
                if given := -sum(each.amount for each in gifts if each.fund == fund):
                    accounts.adjust(money, AdjustmentKind.DONATION, day, given, fund=fund)
        if whole := cut.amount + refunded + donated:
            accounts.cut(cut._replace(amount=whole), AdjustmentKind.REVERSAL, day, account)
    return request.finish(outcome)


def _reverse_correction(request: Request, correction: Correction) -> str:
    """Write the opposite of each adjustment that it made, and cancel anything that it raised."""
    name, accounts, day = f"C{correction.id}", request.accounts, request.row.day
    if correction.reverses_correction_id:
        raise Refusal.REVERSAL_IS_FINAL.error(correction=name)

    touched = accounts.touched_by(correction.event_id)
    earliest = [correction.day]
    cuts: list[tuple[Cut, str]] = []
    for position in touched:
        if isinstance(position, CreditPosition) and not correction.reverses_payment_id:
            if position.adjusted_by(AdjustmentKind.REVERSAL):
                raise Refusal.CORRECTED_SINCE.error(correction=name)
            earliest += [a.day for a in position.adjustments if a.kind == AdjustmentKind.REVERSAL]
        if isinstance(position, ChargePosition) and _taken_back_since(position, correction):
            raise Refusal.CORRECTED_SINCE.error(correction=name)
        if isinstance(position, ChargePosition) and correction.action == Action.WRITE_OFF:
            earliest.append(position.last_adjusted(AdjustmentKind.RECOVERY))
        if made := _made_by(correction, position):
            cut, _ = made
            if cut.amount > position.left + position.allocated:
                raise Refusal.CORRECTED_SINCE.error(correction=name)
            cuts.append(made)
            earliest.append(cut.earliest_day)

    label = request.begin(earliest, correction.amount, correction.currency, reverses=correction)
    for cut, kind in cuts:
        accounts.cut(cut, kind, day)
    for position in touched:
        if all(position is not cut.position for cut, _ in cuts):
            for each in position.adjustments[::-1]:
                # A recovery follows the money, and is redone or undone with it.
                if each.event_id == correction.event_id and each.kind != AdjustmentKind.RECOVERY:
                    accounts.undo(position, each, day)
        if isinstance(position, ChargePosition) and position.written_off < 0:
            accounts.adjust(position, AdjustmentKind.RECOVERY, day, position.written_off)
    return request.finish(f"{label}: {_describe(correction)} reversed")


def _taken_back_since(owed: ChargePosition, correction: Correction) -> bool:
    """Whether a later void or move-out was worked out from the bill as the correction left it."""
    later = (each for each in owed.adjustments if each.event_id > correction.event_id)
    return bool(sum(each.amount for each in later if each.kind in TAKEN_BACK))


def _made_by(
    correction: Correction, position: ChargePosition | CreditPosition
) -> tuple[Cut, str] | None:
    """The cut that takes away what the correction added to a position, if it added anything."""
    record = _record(position)
    if record.event_id == correction.event_id:
        kind = AdjustmentKind.REVERSAL if isinstance(record, Charge) else AdjustmentKind.MOVED
        return plan_cut(position, record.amount), kind
    for each in position.adjustments:
        if each.event_id == correction.event_id and each.kind == AdjustmentKind.INCREASE:
            return plan_cut(position, each.amount), each.kind
    return None


def _record(position: ChargePosition | CreditPosition) -> Charge | Credit:
    return position.charge if isinstance(position, ChargePosition) else position.credit
