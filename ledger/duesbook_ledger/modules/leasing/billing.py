"""Raising a lease's bills and taking them back, as parts of the event that the draft is on."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import chain, takewhile
from typing import NamedTuple

from duesbook_ledger.core.receivables.accounts import Accounts
from duesbook_ledger.core.receivables.cuts import plan_cut, take
from duesbook_ledger.core.receivables.positions import ChargePosition, CreditPosition, Naming
from duesbook_ledger.core.receivables.refunds import Freed, keep_for_refund
from duesbook_ledger.core.receivables.wording import applied_to
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.bill_numbers import bill_no
from duesbook_ledger.core.values.money import ZERO, spoken
from duesbook_ledger.core.values.records import AdjustmentKind, Charge, ChargeKind
from duesbook_ledger.core.values.text import shortened, spoken_date
from duesbook_ledger.modules.leasing import accounts as journal
from duesbook_ledger.modules.leasing import fees
from duesbook_ledger.modules.leasing.estate import Estate
from duesbook_ledger.modules.leasing.fees import DAY, Period
from duesbook_ledger.modules.leasing.records import Bill, ServiceCharge
from duesbook_ledger.modules.leasing.states import NOT_STAYING_ON, Step
from duesbook_ledger.modules.leasing.tenancy import Tenancy

_ENDING_RENT = (*NOT_STAYING_ON, Step.UNDO_HANDOVER)


class Billed(NamedTuple):
    bill: Bill
    owed: ChargePosition

    @property
    def number(self) -> str:
        return bill_no(self.bill.id)

    @property
    def first(self) -> date:
        return self.bill.period_start or self.owed.start

    @property
    def last(self) -> date:
        return self.bill.period_end or self.owed.start

    @property
    def stands(self) -> bool:
        """False once it is void or wholly taken back. A bill for nothing stands."""
        return bool(self.owed.worth or not self.bill.amount)


@dataclass(frozen=True, slots=True)
class Billing:
    tenancy: Tenancy
    estate: Estate
    accounts: Accounts

    @property
    def tenant_id(self) -> int:
        return self.accounts.households.person(self.tenancy.lease.member_id)

    def spoken(self, amount: Decimal) -> str:
        return spoken(amount, self.tenancy.signed.currency)

    def billed(self, bill: Bill) -> Billed:
        return Billed(bill, self.accounts.charge(bill.charge_id))

    def bills(self, kind: ChargeKind | None = None, *, whole_run: bool = False) -> list[Billed]:
        """Those that ask for money, in the order raised."""
        tenancies = self.estate.run_of(self.tenancy) if whole_run else [self.tenancy]
        found = (self.billed(b) for each in tenancies for b in each.bills if b.amount >= 0)
        return [each for each in found if kind in (None, each.owed.charge.kind)]

    def deposit_held(self) -> Decimal:
        return sum((each.owed.allocated for each in self.bills(ChargeKind.DEPOSIT)), ZERO)

    def kept_for_refund(self) -> list[CreditPosition]:
        run = self.tenancy.signed.first_lease_id
        credits = self.accounts.of(self.tenant_id).credits
        return [e for e in credits if e.credit.refund_due and e.credit.for_contract_id == run]

    def refund_due(self) -> Decimal:
        return sum((each.left for each in self.kept_for_refund()), ZERO)

    # Raising.

    def raise_bill(
        self,
        kind: ChargeKind,
        account: str,
        words: str,
        amount: Decimal,
        start: date,
        due_date: date,
        period: Period | None = None,
        monthly_rent: Decimal | None = None,
        *,
        supplement: bool = False,
        service: str | None = None,
    ) -> Billed:
        batch, signed = self.accounts.batch, self.tenancy.signed
        number = batch.number(Bill)
        charge = Charge(
            batch.number(Charge),
            batch.event_id,
            self.tenant_id,
            kind.value,
            shortened(f"{bill_no(number)} {words}", limits.NAME_LENGTH),
            None,
            account,
            amount,
            signed.currency,
            max(start, batch.first_open_day),
            due_date,
            signed.lease_id,
            signed.first_lease_id,
        )
        first, last, _ = period or (None, None, None)
        priced = amount, first, last, monthly_rent, supplement
        bill = Bill(number, batch.event_id, signed.lease_id, charge.id, *priced, service)
        self.estate.add(bill)
        return Billed(bill, self.accounts.raise_charge(charge))

    def periods(self, first: date, last: date | None) -> Iterable[Period]:
        return fees.Calendar.of(self.tenancy.signed).periods(first, last)

    def price(self, monthly: Decimal, period: Period) -> Decimal:
        signed = self.tenancy.signed
        return fees.rent(monthly, period, fees.Calendar.of(signed), signed.currency)

    def period_of(self, rent: Billed) -> Period:
        (period,) = self.periods(rent.first, rent.last)
        return period

    def bill_period(self, period: Period) -> Billed:
        """At the rent of its first day, with a supplement for each change during it."""
        monthly_rent = self.tenancy.terms_on(period.start).monthly_rent
        billed = self._raise_rent(period, monthly_rent, supplement=False)
        for terms in self.tenancy.terms:
            if period.start < terms.day <= period.end:
                self.supplement(billed, terms.day, terms.monthly_rent - monthly_rent, period.start)
                monthly_rent = terms.monthly_rent
        for name, changes in self.services().items():
            # From each day on which its price changes, or the period's first.
            prices = {max(e.day, period.start): e.monthly for e in changes if e.day <= period.end}
            before = ZERO
            for since, monthly in prices.items():
                self.supplement(billed, since, monthly - before, period.start, name)
                before = monthly
        return billed

    def services(self) -> dict[str, list[ServiceCharge]]:
        """By name, the changes to each of the tenancy's service charges, in order."""
        found: dict[str, list[ServiceCharge]] = {}
        for change in sorted(s for each in self.estate.run_of(self.tenancy) for s in each.services):
            found.setdefault(change.name, []).append(change)
        return found

    def unbilled(self, day: date) -> list[Period]:
        """The periods that have started by a day and have no bill.

        Rent past End that a step took back, such as a renewal, has no bill any more.
        """
        lapsed = {each.event_id for each in self.tenancy.steps if each.step in _ENDING_RENT}
        billed = sorted(
            (each.first, each.last)
            for each in self.bills(ChargeKind.RENT)
            if not each.bill.supplement
            and (each.stands or not any(a.event_id in lapsed for a in each.owed.adjustments))
        )
        found: list[Period] = []
        since = self.tenancy.signed.bill_from
        for first, last in billed:
            found += self.periods(since, first - DAY)
            since = max(since, last + DAY)
        return list(takewhile(lambda p: p.start <= day, chain(found, self.periods(since, None))))

    def bill_started(self, day: date) -> list[Billed]:
        """With no End, or past it, rent is billed as each period starts."""
        return [self.bill_period(each) for each in self.unbilled(day)]

    def past_end(self) -> list[Billed]:
        """The rent bills that ask for something for days after End."""
        end = self.tenancy.signed.end or date.max
        return [
            each for each in self.bills(ChargeKind.RENT) if each.first > end and each.owed.worth
        ]

    def supplement(
        self, rent: Billed, since: date, more: Decimal, day: date, service: str | None = None
    ) -> None:
        """Charge `more` a month, or less, of rent or a service for the rest of a billed period."""
        period = self.period_of(rent).from_day(since)
        if more > 0:
            self._raise_rent(period, more, supplement=True, service=service)
            return
        amount = self.price(-more, period)
        own = [each for each in self.of_period(rent) if each.bill.service == service]
        for each, share in take(amount, ((each, each.owed.worth) for each in reversed(own))):
            if service and share == each.owed.worth and not each.owed.allocated:
                self.void(each, day)
                continue
            # Where it takes several bills to bear it, each bears its part of the monthly rent.
            part = round(more * share / amount, 4)
            self.negative(each, share, day, period, part)

    def of_period(self, rent: Billed) -> list[Billed]:
        """A period's bill, and its supplements."""
        return [
            each
            for each in self.bills(ChargeKind.RENT)
            if each.bill == rent.bill
            or (each.bill.supplement and each.last == rent.last and each.bill.id > rent.bill.id)
        ]

    def _raise_rent(
        self, period: Period, monthly_rent: Decimal, *, supplement: bool, service: str | None = None
    ) -> Billed:
        signed = self.tenancy.signed
        return self.raise_bill(
            ChargeKind.RENT,
            journal.LEASE_CHARGES if service else journal.RENT,
            f"{service or ('extra rent' if supplement else 'rent')} {days(period)}",
            self.price(monthly_rent, period),
            period.start,
            period.start if signed.in_advance else period.end,
            period,
            monthly_rent,
            supplement=supplement,
            service=service,
        )

    # Taking back.

    def reduce(self, billed: Billed, amount: Decimal, kind: AdjustmentKind, day: date) -> Freed:
        """It counts from the day, or from when the bill does if that is later."""
        owed, accounts = billed.owed, self.accounts
        day = accounts.regain(owed, amount, day)
        cut = plan_cut(owed, amount)
        if amount:
            accounts.cut(cut, kind, max(day, cut.earliest_day))
        return cut.releases

    def end_deposit(self, day: date) -> Freed:
        return [
            release
            for each in self.bills(ChargeKind.DEPOSIT)
            for release in self.reduce(each, each.owed.worth, AdjustmentKind.DEPOSIT_BACK, day)
        ]

    def void(self, billed: Billed, day: date) -> None:
        self.reduce(billed, billed.owed.worth, AdjustmentKind.VOID, day)

    def negative(
        self,
        billed: Billed,
        amount: Decimal,
        day: date,
        period: Period | None = None,
        monthly_rent: Decimal | None = None,
    ) -> Bill:
        batch = self.accounts.batch
        bill = billed.bill._replace(
            id=batch.number(Bill),
            event_id=batch.event_id,
            amount=-amount,
            period_start=period.start if period else billed.bill.period_start,
            monthly_rent=monthly_rent,
            supplement=period is not None,
        )
        self.estate.add(bill)
        self.hold_for_refund([self.reduce(billed, amount, AdjustmentKind.NEGATIVE_BILL, day)], day)
        return bill

    def cancel(self, billed: Billed, day: date) -> None:
        """A paid bill is never voided."""
        if billed.owed.allocated:
            self.negative(billed, billed.owed.worth, day)
        else:
            self.void(billed, day)

    def annul(self, billed: Billed) -> None:
        """For a bill that should never have been. What was paid on it is plain credit again.

        It goes from its own first day, so that no report counts it beside what replaces it.
        """
        kind, worth = AdjustmentKind.VOID, billed.owed.worth
        if billed.owed.allocated:  # a paid bill is never voided
            batch, kind = self.accounts.batch, AdjustmentKind.NEGATIVE_BILL
            numbers = batch.number(Bill), batch.event_id
            days = billed.bill.period_start, billed.bill.period_end
            self.estate.add(
                Bill(*numbers, billed.bill.lease_id, billed.bill.charge_id, -worth, *days)
            )
        self.reduce(billed, worth, kind, max(billed.owed.start, self.accounts.batch.first_open_day))

    def hold_for_refund(self, parts: Iterable[Freed], day: date) -> None:
        """Keep freed money for the tenant. The lease's open bills take the parts in this order."""
        naming = Naming(for_contract_id=self.tenancy.signed.first_lease_id)
        keep_for_refund(self.accounts, parts, day, self.tenant_id, naming)

    def finish(self, outcome: str) -> str:
        """Put free credit to use, and word the result."""
        went = applied_to(self.accounts.settle(self.tenant_id), self.tenant_id, self.accounts)
        outcome += f" Credit applied: {', '.join(went)}." if went else ""
        if due := self.refund_due():
            outcome += f" {self.spoken(due)} is due back to the tenant; record it with Pay Refund."
        return outcome


def days(period: Period) -> str:
    return f"{spoken_date(period.start)} to {spoken_date(period.end)}"
