"""Whose money a bank line is, where that is certain. Anything less is for a person.

A line is certainly a member's if it quotes their number as a whole word, or comes from a payer whom
a person has confirmed. A number that is only digits or only letters needs the name to agree too.
Evidence that points two ways is no evidence.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

from duesbook_ledger.bank import wording
from duesbook_ledger.receivables.households import Households
from duesbook_ledger.records import BankLine, Member, PayerRule

Shares = list[tuple[Member, Decimal]]


def payer_key(line: BankLine) -> str | None:
    """Their account, their name or, where the bank runs all together, the line's lasting words."""
    known_by = line.payer_account or wording.lasting_words(line.payer or line.text)
    return wording.digest(known_by) if known_by else None


def habit_key(line: BankLine) -> str:
    return wording.digest(wording.lasting_words(line.text), line.amount.normalize(), line.currency)


class Evidence:
    def __init__(self, members: Iterable[Member], rules: Iterable[PayerRule]) -> None:
        self.households = Households()
        self.by_key: dict[str, Member] = {}
        self._by_surname: defaultdict[str, list[Member]] = defaultdict(list)
        for member in members:
            self.households.know(member)
            self.by_key[member.member_key] = member
            if not member.erased_at and (parts := wording.name_parts(member.name)):
                self._by_surname[parts[1]].append(member)
        self._rules: defaultdict[str | None, list[PayerRule]] = defaultdict(list)
        for rule in rules:
            self.learn(rule)

    def learn(self, rule: PayerRule) -> None:
        self._rules[rule.payer_key].append(rule)

    def person(self, member_id: int) -> Member:
        return self.households.members[self.households.person(member_id)]

    def head(self, member: Member) -> int:
        return self.households.of(member.id)[0]

    def same_surname(self, line: BankLine) -> list[Member]:
        said = dict.fromkeys(wording.words(wording.all_of(line)))
        return [member for word in said for member in self._by_surname.get(word, ())]

    def named(self, line: BankLine) -> list[Member]:
        said = wording.words(line.payer or line.text)
        namesakes = (m for word in dict.fromkeys(said) for m in self._by_surname.get(word, ()))
        return [member for member in namesakes if wording.names(member.name, said)]

    def quoted(self, line: BankLine) -> list[Member]:
        numbers = sorted(wording.quoted_numbers(line.text) & self.by_key.keys())
        return [self.by_key[number] for number in numbers]

    def shares(self, line: BankLine) -> Shares | None:
        rules = self._rules.get(payer_key(line), [])
        paid_for = {member for rule in rules for member, _ in self._shares(rule)}
        habit = habit_key(line)
        habits = {tuple(sorted(self._shares(rule))) for rule in rules if rule.habit_key == habit}
        # A payer who has sent these very words for two people has no habit to go by.
        usual = list(*habits) if len(habits) == 1 else []
        named, namesakes = self.named(line), self.same_surname(line)
        quoted = [
            member
            for member in self.quoted(line)
            if member in named or not (member.member_key.isdigit() or member.member_key.isalpha())
        ]
        hinted = wording.numbered(line, {*namesakes, *paid_for})
        named_heads, confirmed = self._heads(named), self._heads(paid_for)
        usual_heads, quoted_heads = self._heads(member for member, _ in usual), self._heads(quoted)

        if usual and self._heads(quoted or hinted) <= usual_heads:
            # With no account number, a namesake's line can look exactly like theirs.
            sure = (
                line.payer_account or quoted or named_heads <= usual_heads or len(named_heads) < 2
            )
            if sure and (len(usual) > 1 or not quoted):
                return usual
        if quoted:
            # One slip in a number makes it someone else's, and then the payer won't fit it.
            known = named_heads | confirmed
            fits = quoted_heads <= (known or self._heads(namesakes) or quoted_heads)
            if len(quoted_heads) > 1 or not fits or not self._heads(hinted) <= quoted_heads:
                return None
            whose = quoted[0].id if len(quoted) == 1 else self.head(quoted[0])
            return [(self.person(whose), line.amount)]
        if len(hinted) == 1 and hinted[0] in paid_for and len(usual) < 2:
            return [(hinted[0], line.amount)]
        # New words or a new amount are still theirs, unless the words point to someone else.
        said = wording.words(line.text)
        mentioned = [m for m in namesakes if (wording.name_parts(m.name) or "-")[0] in said]
        alone = len(paid_for) == 1 and self._heads([*hinted, *mentioned]) <= confirmed
        if alone and (line.payer_account or named_heads <= confirmed):
            return [(paid_for.pop(), line.amount)]
        return None

    def _heads(self, members: Iterable[Member]) -> set[int]:
        return set(map(self.head, members))

    def _shares(self, rule: PayerRule) -> Shares:
        return [(self.person(number), Decimal(share)) for number, share in json.loads(rule.shares)]
