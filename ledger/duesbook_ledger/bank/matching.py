"""What happens to a bank line when nobody is asked.

A credit is linked to a payment that the book has already, or posted on certain evidence, or set
aside by a rule. Otherwise it is doubtful. A debit is only kept, unless it looks like a return.
"""

from collections import defaultdict
from collections.abc import Sequence

import sqlalchemy as sa

from duesbook_ledger import limits, records
from duesbook_ledger.bank import wording
from duesbook_ledger.bank.amounts import UsualAmounts
from duesbook_ledger.bank.clerk import Clerk
from duesbook_ledger.bank.evidence import Shares, habit_key, payer_key
from duesbook_ledger.records import BankLine, LineState, Payment
from duesbook_ledger.store import schema
from duesbook_ledger.store.lease_tables import signings
from duesbook_ledger.store.loading import load, load_all
from duesbook_ledger.text import key, listed, spoken_date

MAY_REPEAT = (
    "An earlier file has a line of this date and amount that this one lacks; it may be the same."
)
MAY_BE_BATCHED = (
    "Another file has this money, perhaps, as a batch's items or its sum. If so, set this aside."
)

_FOR_A_PERSON = (MAY_REPEAT, MAY_BE_BATCHED)
_RETURN_WORDS = {
    "returned",
    "unpaid",
    "rtn",
    "reversal",
    "reversed",
    "recall",
    "recalled",
    "bounced",
}
_SHORTEST_REFERENCE = 5  # that can tell a payment by itself


def match(clerk: Clerk, lines: Sequence[BankLine]) -> None:
    phrases = [rule.phrase for rule in load_all(clerk.connection, records.SetAsideRule)]
    currencies = {rate.currency for rate in load_all(clerk.connection, records.Rate)}
    currencies.add(clerk.draft.settings.currency)
    currencies.update(clerk.connection.scalars(sa.select(signings.c.CurrencyCode).distinct()))
    credits = [line for line in lines if line.amount > 0 and line.note not in _FOR_A_PERSON]
    shares = {line.id: clerk.evidence.shares(line) for line in credits if not line.returned}
    typed = Typed(clerk, credits)
    linked = typed.link(credits, shares)
    unsure = _unsure(clerk, [(line, whose) for line in credits if (whose := shares.get(line.id))])

    for line in lines:
        if line.id in linked or line.note in _FOR_A_PERSON:
            continue
        whose, said = shares.get(line.id), wording.all_of(line)
        if not whose and (phrase := next((p for p in phrases if wording.says(said, p)), None)):
            clerk.mark(line, LineState.SET_ASIDE, f"By the rule for {phrase}.")
        elif line.amount < 0:
            if line.returned or _RETURN_WORDS.intersection(wording.words(said)):
                clerk.mark(line, LineState.DOUBTFUL, "It looks like a payment that was returned.")
            else:
                clerk.mark(line, LineState.DEBIT, "")
        elif doubt := _doubt(clerk, line, whose, typed, currencies) or unsure.get(line.id):
            clerk.mark(line, LineState.DOUBTFUL, doubt)
        elif whose:
            clerk.pay(line, whose)
            if whose[0][0] not in clerk.evidence.has_paid_for(line):
                clerk.remember(line, whose, confirmed=False)


def _unsure(clerk: Clerk, found: Sequence[tuple[BankLine, Shares]]) -> dict[int, str]:
    """The lines whose words point to a member, but which may well not be only theirs, and why."""
    if not found:
        return {}
    evidence = clerk.evidence
    days = [line.day for line, _ in found]
    usual = UsualAmounts(clerk.connection, evidence, min(days), max(days))
    reasons = {}
    by_name: defaultdict[object, list[BankLine]] = defaultdict(list)
    for line, [(member, _), *more] in found:
        if not (more or evidence.is_usual(line)) and usual.may_cover_relatives(line, member):
            reasons[line.id] = f"It looks like {member.member_no}'s, with money for a relative too."
        if not (wording.short_numbers(line.text) or evidence.quoted(line) or evidence.cited(line)):
            words = line.payer_account and habit_key(line)
            by_name[payer_key(line), words, line.day.year, line.day.month].append(line)
    # With no number to go by, a second standing order may be for a namesake or a relative.
    for lines in by_name.values():
        if len(lines) > 1:
            reasons |= {line.id: "Several lines this month look the same." for line in lines}
    return reasons


def _doubt(
    clerk: Clerk, line: BankLine, shares: Shares | None, typed: "Typed", currencies: set[str]
) -> str | None:
    if line.day < clerk.cut_over:
        return f"The opening balances of {spoken_date(clerk.cut_over)} should count it already."
    if line.day > clerk.draft.today:
        return "It is dated in the future."
    if not shares and (cited := clerk.evidence.cited(line)):
        numbers = listed(list(dict.fromkeys(each.payable.number for each in cited)))
        return f"It quotes {numbers}, but that doesn't settle whose it is and what it pays."
    if not shares:
        return "Nothing says for certain whose it is."
    if line.currency not in currencies:
        return f"Nothing is billed in {line.currency}."
    if near := typed.lookalikes(line, shares):
        return f"It may be {listing(near)}, already in the book."
    return None


class Typed:
    """The payments that were typed in or called back, and that no line accounts for yet."""

    def __init__(self, clerk: Clerk, lines: Sequence[BankLine]) -> None:
        self._clerk = clerk
        self.taken: set[int] = set()
        self._by_household: defaultdict[object, list[Payment]] = defaultdict(list)
        self._by_reference: defaultdict[object, list[Payment]] = defaultdict(list)
        near = clerk.payments_near(lines, limits.BANK_DOUBT_DAYS)
        payment_id, charge_id = schema.credits.c["PaymentID", "ForChargeID"]
        numbers = (each.id for each in near)
        for_bills = load(clerk.connection, records.Credit, payment_id, numbers, charge_id > 0)
        self._charge_named = {each.payment_id: each.for_charge_id for each in for_bills}
        for each in near:
            head = clerk.evidence.households.of(each.member_id)[0]
            self._by_household[head, each.currency].append(each)
            reference = key(each.reference or "")
            if len(each.reference or "") >= _SHORTEST_REFERENCE and any(
                map(str.isdigit, reference)
            ):
                self._by_reference[reference, each.amount, each.currency].append(each)
        methods = load_all(clerk.connection, records.PaymentMethod)
        self._cash = {method.id for method in methods if method.name_key == "cash"}
        self._card = {method.id for method in methods if method.name_key == "card"}

    def link(self, lines: Sequence[BankLine], shares: dict[int, Shares | None]) -> set[int]:
        """Pair lines with payments one to one, the closest dates first. Give the lines paired."""
        pairs = [
            (abs((line.day - payment.day).days), line.id, payment.id, line, payment)
            for line in lines
            for payment in self._candidates(line, shares.get(line.id))
        ]
        linked: set[int] = set()
        for days, *_, line, payment in sorted(pairs, key=lambda pair: pair[:3]):
            free = line.id not in linked and payment.id not in self.taken
            if free and days <= limits.BANK_LINK_DAYS and payment.method_id not in self._cash:
                self._clerk.link(line, [payment])
                linked.add(line.id)
                self.taken.add(payment.id)
        return linked

    def lookalikes(self, line: BankLine, shares: Shares) -> list[Payment]:
        """Too near to ignore: a payment for the line or a share, or several that add up to it."""
        heads = dict.fromkeys(self._clerk.evidence.head(member) for member, _ in shares)
        near = sorted(
            (abs((line.day - payment.day).days), payment)
            for head in heads
            for payment in self._by_household.get((head, line.currency), ())
            if payment.id not in self.taken
        )
        amounts = {line.amount, *(share for _, share in shares)}
        for days, payment in near:
            if days <= limits.BANK_DOUBT_DAYS and payment.amount in amounts:
                return [payment]
        close = [payment for days, payment in near if days <= limits.BANK_LINK_DAYS]
        return close if sum(payment.amount for payment in close) == line.amount else []

    def _candidates(self, line: BankLine, shares: Shares | None) -> list[Payment]:
        evidence, money = self._clerk.evidence, (line.amount, line.currency)
        quoted = wording.quoted_numbers(line.text)
        if shares:
            payable = evidence.paying(line, shares[0][0])
            named = payable.charge_id if payable else None
            if payable:  # a tender's reference may be only its order's number
                quoted = quoted - {key(payable.number)}
            whose = {member.id for member, _ in shares}
            own = self._by_household.get((evidence.head(shares[0][0]), line.currency), [])
            # Two in one household may each pay the same sum, so it must be theirs or their payer's.
            heads = {evidence.head(member) for member, _ in shares}
            return [
                p
                for p in own
                if p.amount == line.amount
                and evidence.person(p.member_id).id in whose | heads
                and (not named or self._charge_named.get(p.id, named) == named)
                # A card's money comes in its provider's payout, and not from the member's bank.
                and (p.method_id not in self._card or key(p.reference or "-") in quoted)
            ]
        found = [p for word in quoted for p in self._by_reference.get((word, *money), ())]
        return found if len({payment.member_id for payment in found}) == 1 else []


def listing(payments: Sequence[Payment]) -> str:
    return listed([f"P{each.id} of {spoken_date(each.day)}" for each in sorted(payments)])
