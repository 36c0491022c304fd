"""Rent periods keep to the lease's calendar, with no gap or overlap, and are priced rightly."""

from calendar import monthrange
from datetime import date
from fractions import Fraction

from duesbook_ledger.core.values.records import AdjustmentKind, ChargeKind
from duesbook_ledger.core.verification.stored import Stored
from duesbook_ledger.modules.leasing.checks.files import File, Found, handover

_DAYS_IN_MONTH = 30
# These neither take back the days that a bill charges for, nor charge for them again.
_BESIDE_THE_DAYS = (AdjustmentKind.WRITE_OFF, AdjustmentKind.RECOVERY, AdjustmentKind.INCREASE)


def check(file: File) -> Found:
    bills = file.bills_for(ChargeKind.RENT)
    for bill in bills:
        if None in (bill.PeriodStart, bill.PeriodEnd, bill.MonthlyRent):
            yield bill.EventID, f"bill {bill.BillID} is for rent, but lacks its period or its rate."
            return
        if fault := _fault_in(bill, file):
            yield bill.EventID, f"bill {bill.BillID} {fault}"
    regular = sorted((b for b in bills if not b.IsSupplement), key=lambda bill: bill.PeriodStart)
    yield from _check_for_gaps(regular, file)
    yield from _check_for_overlaps(regular, file)


def _fault_in(bill: Stored, file: File) -> str | None:
    signing, first, last = file.signing, _day(bill.PeriodStart), _day(bill.PeriodEnd)
    opens, closes = _period_around(date.fromordinal(first), signing, max(signing.PayEveryMonths, 1))
    if bill.PeriodStart < signing.BillFrom or not first <= last <= closes:
        return f"runs from {bill.PeriodStart} to {bill.PeriodEnd}, which is no period of {file}."
    if not bill.IsSupplement:
        known = (each for each in reversed(file.terms) if each.EventID <= bill.EventID)
        terms = next((t for t in known if t.EffectiveFrom <= bill.PeriodStart), file.terms[0])
        if bill.MonthlyRent != terms.MonthlyRent:
            agreed, used = file.spoken(terms.MonthlyRent), file.spoken(bill.MonthlyRent)
            return f"should be priced at {agreed} a month, not {used}."
    price = bill.MonthlyRent * signing.PayEveryMonths
    if (first, last) != (opens, closes) and signing.RentDay:
        months = (_period_around(date.fromordinal(d), signing, 1) for d in range(first, last + 1))
        share = sum((Fraction(1, end - start + 1) for start, end in months), Fraction())
        price = file.rounded_up(bill.MonthlyRent * share.numerator, share.denominator)
    elif (first, last) != (opens, closes):
        price = min(price, file.rounded_up(bill.MonthlyRent * (last - first + 1), _DAYS_IN_MONTH))
    if bill.Amount != price:
        return f"should be for {file.spoken(price)}, not {file.spoken(bill.Amount)}."
    due = bill.PeriodStart if signing.InAdvance else bill.PeriodEnd
    if (found := file.charges[bill.ChargeID].DueDate) != due:
        return f"should be due on {due}, not {found}."
    return None


def _check_for_gaps(bills: list[Stored], file: File) -> Found:
    """A bill that was voided has still been raised: letting a tenant off is no gap."""
    signing, out = file.signing, handover(file.steps)
    unbilled = _day(signing.BillFrom)
    for bill in bills:
        if _day(bill.PeriodStart) <= unbilled:
            unbilled = max(unbilled, _day(bill.PeriodEnd) + 1)
    ends = [signing.BillFrom, signing.EndDate, out and out.StepDate, *(b.PeriodEnd for b in bills)]
    if unbilled <= _day(max(filter(None, ends))):
        yield signing.EventID, f"{file} has no rent bill for {date.fromordinal(unbilled)}."


def _check_for_overlaps(bills: list[Stored], file: File) -> Found:
    worth = {number: charge.Amount for number, charge in file.charges.items()}
    for each in file.adjustments:
        if each.Kind not in _BESIDE_THE_DAYS:
            worth[each.ChargeID] += each.Amount
    longest = None
    for bill in (each for each in bills if worth[each.ChargeID] > 0):
        if longest and bill.PeriodStart <= longest.PeriodEnd:
            yield (
                max(longest.EventID, bill.EventID),
                f"bills {longest.BillID} and {bill.BillID} both charge for {bill.PeriodStart}.",
            )
        if not longest or bill.PeriodEnd > longest.PeriodEnd:
            longest = bill


def _period_around(day: date, signing: Stored, months: int) -> tuple[int, int]:
    """The first and last day of the whole period that holds a day."""
    start = date.fromisoformat(signing.StartDate)
    on = min(max(signing.RentDay or start.day, 1), 31)
    first_month = start.year * 12 + start.month - 1 + (on < start.day)

    def opening(count: int) -> int:
        year, month = divmod(first_month + count * months, 12)
        if not date.min.year <= year <= date.max.year:
            return 0
        return date(year, month + 1, min(on, monthrange(year, month + 1)[1])).toordinal()

    count = (day.year * 12 + day.month - 1 - first_month) // months
    count -= opening(count) > day.toordinal()
    return opening(count), opening(count + 1) - 1


def _day(text: str) -> int:
    return date.fromisoformat(text).toordinal()
