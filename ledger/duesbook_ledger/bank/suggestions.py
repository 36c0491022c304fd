"""What a doubtful line might be, best first and each with its reason. A suggestion never posts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

import sqlalchemy as sa

from duesbook_ledger import limits, records
from duesbook_ledger.bank import wording
from duesbook_ledger.bank.amounts import RENT_AHEAD
from duesbook_ledger.bank.clerk import less_fees, unlinked_payments
from duesbook_ledger.bank.evidence import Evidence
from duesbook_ledger.money import ZERO, plain
from duesbook_ledger.records import BankLine, Member, Payment
from duesbook_ledger.reports.declaration import View
from duesbook_ledger.reports.overdue import open_parts
from duesbook_ledger.store import schema
from duesbook_ledger.store.lease_tables import signings
from duesbook_ledger.store.loading import load, load_all
from duesbook_ledger.text import key, listed, spoken_date

_MOST = 3
_RETURN_DAYS = timedelta(days=90)
_PAID_IN_TOGETHER = (("cheque",), ("cash",), ("cheque", "cash"), ("card",))


class Suggestion(NamedTuple):
    column: str  # of the Bank Lines sheet: Member No, Link To or Reverse
    value: str
    reason: str


class Suggester:
    def __init__(self, view: View, lines: Sequence[BankLine]) -> None:
        self._connection = connection = view.connection
        self._evidence = Evidence(connection)
        self._methods = {m.id: m.name_key for m in load_all(connection, records.PaymentMethod)}
        span, days = timedelta(days=limits.BANK_DOUBT_DAYS), [line.day for line in lines]
        self._by_amount: defaultdict[object, list[Payment]] = defaultdict(list)
        self._by_day: defaultdict[object, list[Payment]] = defaultdict(list)
        unlinked = unlinked_payments(connection, min(days) - span, max(days) + span)
        self._banked = less_fees(connection, unlinked)
        for each in unlinked:
            self._by_amount[self._banked[each.id], each.currency].append(each)
            self._by_day[each.day, each.currency].append(each)
        self._owes: defaultdict[tuple[Decimal, str], set[int]] = defaultdict(set)
        totals: defaultdict[tuple[int, str], Decimal] = defaultdict(Decimal)
        for charge, _, part in open_parts(view):
            self._owes[part, charge.CurrencyCode].add(charge.PersonID)
            totals[charge.HeadID, charge.CurrencyCode] += part
        for (head, currency), total in totals.items():
            self._owes[total, currency].add(head)
        self._unpaid: defaultdict[int | None, Decimal] = defaultdict(Decimal)  # of each bill
        if connection.execute(signings.select().limit(1)).first():
            for charge, _, part in open_parts(replace(view, as_of=view.as_of + RENT_AHEAD)):
                if charge.LeaseID:
                    self._owes[part, charge.CurrencyCode].add(charge.PersonID)
                    self._unpaid[charge.ChargeID] += part

    def suggest(self, line: BankLine) -> list[Suggestion]:
        clues = self._clues(line)
        if line.amount < 0:
            return self._returns(line, clues)[:_MOST]
        ranked = sorted(clues.items(), key=lambda each: -sum(weight for weight, _ in each[1]))
        members = [
            Suggestion(
                "Member No",
                member.member_no,
                f"{member.name}: {listed([why for _, why in reasons])}",
            )
            for member, reasons in ranked[:_MOST]
        ]
        members = [*self._split_by_bill(line), *members]
        # Money that is in the book already must not be posted again, so those come first.
        sure, perhaps = self._links(line, clues)
        return [*sure, *members[:1], *perhaps, *members[1:]][:_MOST]

    def _split_by_bill(self, line: BankLine) -> Iterator[Suggestion]:
        cited = (each.payable for each in self._evidence.cited(line))
        unpaid = {
            each.number: self._unpaid.get(each.charge_id, ZERO)
            for each in cited
            if each.charge_id and each.currency == line.currency
        }
        if len(unpaid) > 1 and all(unpaid.values()) and sum(unpaid.values()) == line.amount:
            split = (f"{number}={plain(left, line.currency)}" for number, left in unpaid.items())
            yield Suggestion("Member No", "; ".join(split), "the bills quoted add up to it")

    def _clues(self, line: BankLine) -> dict[Member, list[tuple[int, str]]]:
        evidence = self._evidence
        clues: defaultdict[Member, list[tuple[int, str]]] = defaultdict(list)
        named = evidence.named(line)
        for member in evidence.quoted(line):
            clues[evidence.person(member.id)].append((3, "their number is quoted"))
        for payable in dict.fromkeys(each.payable for each in evidence.cited(line)):
            why = f"their {payable.kind} {payable.number} is quoted"
            clues[evidence.person(payable.member_id)].append((3, why))
        namesakes = evidence.same_surname(line)
        for member in evidence.hinted(line, set(namesakes) - set(evidence.quoted(line))):
            clues[evidence.person(member.id)].append((3, "a number like theirs is quoted"))
        for member in namesakes:
            clue = (4, "the name agrees") if member in named else (1, "the surname agrees")
            clues[evidence.person(member.id)].append(clue)
        owing = self._owes.get((line.amount, line.currency), set())
        for member in [m for m in clues if m.id in owing] or map(
            evidence.person, sorted(owing) if len(owing) <= _MOST else ()
        ):
            clues[member].append((2, "they owe just this much"))
        return clues

    def _links(
        self, line: BankLine, clues: dict[Member, list[tuple[int, str]]]
    ) -> tuple[list[Suggestion], list[Suggestion]]:
        sure: list[Suggestion] = []
        perhaps = list(self._paid_in_together(line))
        same = self._by_amount.get((line.amount, line.currency), [])
        for payment in sorted(same, key=lambda each: abs(each.day - line.day)):
            days, payer = abs(payment.day - line.day).days, self._evidence.person(payment.member_id)
            if days > limits.BANK_DOUBT_DAYS or len(sure) >= _MOST:
                break
            if payer in clues or (days <= limits.BANK_LINK_DAYS and len(perhaps) < _MOST):
                reason = f"{payer.name} is down for this amount on {spoken_date(payment.day)}"
                (sure if payer in clues else perhaps).append(
                    Suggestion("Link To", f"P{payment.id}", reason)
                )
        return sure, perhaps

    def _paid_in_together(self, line: BankLine) -> Iterator[Suggestion]:
        """Every cheque, say, from some day up to the line's, if less fees they add up to it."""
        days = (line.day - timedelta(days=back) for back in range(limits.BANK_DOUBT_DAYS + 1))
        newest_first = [self._by_day.get((day, line.currency), []) for day in days]
        for methods in _PAID_IN_TOGETHER:
            batch: list[Payment] = []
            for payments in newest_first:
                batch += [each for each in payments if self._methods[each.method_id] in methods]
                if (total := sum(self._banked[each.id] for each in batch)) >= line.amount:
                    break
            if total == line.amount and len(batch) > 1:
                numbers = ", ".join(f"P{each.id}" for each in sorted(batch))
                yield Suggestion(
                    "Link To", numbers, f"these {listed(methods)} payments add up to it"
                )
                return

    def _returns(
        self, line: BankLine, clues: dict[Member, list[tuple[int, str]]]
    ) -> list[Suggestion]:
        paid = schema.payments.c
        recent: sa.ColumnElement[bool] = paid.PaymentDate.between(line.day - _RETURN_DAYS, line.day)
        found = load(self._connection, Payment, paid.PaymentAmount, [-line.amount], recent)
        quoted, ranked = wording.quoted_numbers(line.text), []
        for payment in (each for each in found if each.currency == line.currency):
            payer = self._evidence.person(payment.member_id)
            score = sum(weight for weight, _ in clues.get(payer, ())) + 5 * (
                key(payment.reference or "-") in quoted
            )
            if score or len(found) <= _MOST:
                reason = f"{payer.name} paid this amount on {spoken_date(payment.day)}"
                ranked.append(
                    ((score, payment.day), Suggestion("Reverse", f"P{payment.id}", reason))
                )
        return [suggestion for _, suggestion in sorted(ranked, reverse=True)]


def doubtful_lines(view: View) -> list[tuple[BankLine, list[Suggestion]]]:
    """Oldest first. A future-dated line is among them."""
    state, amount = schema.bank_lines.c["LineState", "Amount"]
    seen = sa.true() if view.sees_debits else amount > 0
    lines = load(view.connection, BankLine, state, [records.LineState.DOUBTFUL.value], seen)
    if not lines:
        return []
    suggester = Suggester(view, lines)
    return [(line, suggester.suggest(line)) for line in sorted(lines, key=lambda each: each.day)]
