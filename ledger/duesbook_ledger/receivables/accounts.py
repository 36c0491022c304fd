"""The members' accounts that a post touches, and the only ways in which they change.

Each change adds its row and its journal entry to the draft, and updates the positions in memory by
the same method that loads a stored row. So the rest of the post sees it exactly as the next will.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from duesbook_ledger.journal import accounts as journal
from duesbook_ledger.journal.draft import Draft
from duesbook_ledger.receivables.allocation import allocations
from duesbook_ledger.receivables.cuts import Cut
from duesbook_ledger.receivables.positions import Account, ChargePosition, CreditPosition, Link
from duesbook_ledger.records import (
    AdjustmentKind,
    Allocation,
    Charge,
    ChargeAdjustment,
    Credit,
    CreditAdjustment,
    CreditKind,
    Payment,
)

_OTHER_SIDE_OF_CHARGE: dict[str, str] = {
    AdjustmentKind.WAIVER: journal.WAIVERS,
    AdjustmentKind.WRITE_OFF: journal.BAD_DEBTS,
}
_OTHER_SIDE_OF_CREDIT: dict[str, str] = {
    CreditKind.PAYMENT: journal.BANK,
    AdjustmentKind.REFUND: journal.BANK,
    AdjustmentKind.REVERSAL: journal.BANK,
    AdjustmentKind.MOVED: journal.TRANSFERS,
    AdjustmentKind.CHARGE_BACK: journal.TRANSFERS,
}

Applied = list[tuple[ChargePosition, Decimal]]


class Accounts:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self._accounts: defaultdict[int, Account] = defaultdict(Account)
        self._charges: dict[int, ChargePosition] = {}
        self._credits: dict[int, CreditPosition] = {}
        self._links: dict[int, Link] = {}
        self._moved: defaultdict[int | None, list[CreditPosition]] = defaultdict(list)
        self._by_event: defaultdict[int, list[ChargePosition | CreditPosition]] = defaultdict(list)
        self._raised: set[int] = set()
        self._changed: set[int] = set()

    def of(self, member_id: int) -> Account:
        return self._accounts[member_id]

    def moved_from(self, payment_id: int) -> list[CreditPosition]:
        """The credits, in anyone's account, that were moved out of a payment."""
        return self._moved.get(payment_id, [])

    def touched_by(self, event_id: int) -> list[ChargePosition | CreditPosition]:
        """What a correction adjusted or made."""
        return list(dict.fromkeys(self._by_event.get(event_id, ())))

    # Taking in a row, whether stored or new.

    def know_charge(self, charge: Charge, subscription_id: int | None) -> ChargePosition:
        position = self._charges[charge.id] = ChargePosition(charge, subscription_id)
        self._accounts[charge.member_id].charges.append(position)
        self._by_event[charge.event_id].append(position)
        return position

    def know_credit(self, credit: Credit, payment: Payment | None) -> CreditPosition:
        position = self._credits[credit.id] = CreditPosition(credit, payment)
        self._accounts[credit.member_id].credits.append(position)
        if credit.kind == CreditKind.MOVED:
            self._moved[credit.payment_id].append(position)
            self._by_event[credit.event_id].append(position)
        return position

    def know_adjustment(self, adjustment: ChargeAdjustment | CreditAdjustment) -> None:
        position: ChargePosition | CreditPosition
        if isinstance(adjustment, ChargeAdjustment):
            position = self._charges[adjustment.charge_id]
            position.adjustments += (adjustment,)
        else:
            position = self._credits[adjustment.credit_id]
            position.adjustments += (adjustment,)
        position.move(adjustment.day, adjustment.amount)
        self._by_event[adjustment.event_id].append(position)

    def know_allocation(self, allocation: Allocation) -> None:
        credit, charge = self._credits[allocation.credit_id], self._charges[allocation.charge_id]
        for position in (credit, charge):
            position.move(allocation.day, -allocation.amount)
            position.allocated += allocation.amount
        if allocation.undoes_id:
            self._links[allocation.undoes_id].amount += allocation.amount
        else:
            link = self._links[allocation.id] = Link(allocation, credit, charge, allocation.amount)
            credit.links.append(link)
            charge.links.append(link)

    # Changes, each a part of the event that the draft is on.

    def raise_charge(self, charge: Charge, subscription_id: int | None = None) -> ChargePosition:
        self.draft.add(charge)
        self._debit(charge.member_id, charge.start, charge.amount, charge.currency, charge.account)
        self._raised.add(charge.id)
        return self.know_charge(charge, subscription_id)

    def add_credit(self, credit: Credit, payment: Payment | None) -> CreditPosition:
        self.draft.add(credit)
        other_side = _OTHER_SIDE_OF_CREDIT[credit.kind]
        self._debit(credit.member_id, credit.day, -credit.amount, credit.currency, other_side)
        return self.know_credit(credit, payment)

    def adjust(
        self, position: ChargePosition | CreditPosition, kind: str, day: date, amount: Decimal
    ) -> None:
        draft = self.draft
        adjustment: ChargeAdjustment | CreditAdjustment
        if isinstance(position, ChargePosition):
            charge = position.charge
            number = draft.number(ChargeAdjustment)
            adjustment = ChargeAdjustment(number, draft.event_id, charge.id, str(kind), day, amount)
            other_side = _OTHER_SIDE_OF_CHARGE.get(kind, charge.account)
            self._debit(charge.member_id, day, amount, charge.currency, other_side)
            self._changed.add(charge.id)
        else:
            credit = position.credit
            number = draft.number(CreditAdjustment)
            adjustment = CreditAdjustment(number, draft.event_id, credit.id, str(kind), day, amount)
            other_side = _OTHER_SIDE_OF_CREDIT[kind]
            self._debit(credit.member_id, day, -amount, credit.currency, other_side)
        draft.add(adjustment)
        self.know_adjustment(adjustment)

    def cut(self, cut: Cut, kind: str, day: date) -> None:
        for link, amount in cut.releases:
            undone_on = max(day, link.allocation.day)
            self._allocate(link.credit, link.charge, -amount, undone_on, link.allocation.id)
        self.adjust(cut.position, kind, day, -cut.amount)

    def settle(self, member_id: int, credits: Iterable[CreditPosition] | None = None) -> Applied:
        """Put free credit to open charges. Every event ends with this."""
        account = self._accounts[member_id]
        applied = []
        for credit, charge, amount, day in allocations(account, credits or account.credits):
            self._allocate(credit, charge, amount, day, None)
            applied.append((charge, amount))
        return applied

    def project(self) -> None:
        """Add to the draft the balance of each charge that has changed."""
        for charge_id in sorted(self._raised):
            self.draft.add(self._charges[charge_id].balance())
        for charge_id in self._changed - self._raised:
            self.draft.change(self._charges[charge_id].balance())

    def _allocate(
        self,
        money: CreditPosition,
        owed: ChargePosition,
        amount: Decimal,
        day: date,
        undoes_id: int | None,
    ) -> None:
        payment = money.payment
        own_payment = (
            payment.id if payment and payment.member_id == money.credit.member_id else None
        )
        allocation = Allocation(
            self.draft.number(Allocation),
            own_payment,
            owed.subscription_id,
            amount,
            self.draft.event_id,
            money.credit.id,
            owed.charge.id,
            day,
            undoes_id,
        )
        self.draft.add(allocation)
        self.know_allocation(allocation)
        self._changed.add(owed.charge.id)

    def _debit(self, member_id: int, day: date, amount: Decimal, currency: str, other: str) -> None:
        self.draft.enter(day, currency, amount, (other, None), (journal.MEMBER, member_id))
