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
        self._rules: defaultdict[str | None, dict[str, PayerRule]] = defaultdict(dict)
        for rule in rules:
            self.learn(rule)

    def learn(self, rule: PayerRule) -> None:
        self._rules[rule.payer_key][rule.habit_key] = rule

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
        named = self.named(line)
        named_heads = set(map(self.head, named))
        quoted = [
            member
            for member in self.quoted(line)
            if member in named or not (member.member_key.isdigit() or member.member_key.isalpha())
        ]
        quoted_heads = set(map(self.head, quoted))
        habits = self._rules.get(payer_key(line), {})
        same_again = habits.get(habit_key(line))
        confirmed = {self.head(m) for rule in habits.values() for m, _ in self._shares(rule)}

        if same_again:
            shares = self._shares(same_again)
            heads = {self.head(member) for member, _ in shares}
            # With no account number, a namesake's line can look exactly like theirs.
            sure = line.payer_account or quoted or named_heads <= heads or len(named_heads) < 2
            if sure and quoted_heads <= heads and (len(shares) > 1 or not quoted):
                return shares
        if len(quoted_heads) == 1:
            # One slip in a number makes it someone else's, and then the payer won't fit it.
            fits = quoted_heads <= named_heads | confirmed or not (named_heads or confirmed)
            whose = quoted[0].id if len(quoted) == 1 else self.head(quoted[0])
            return [(self.person(whose), abs(line.amount))] if fits else None
        people = {member for rule in habits.values() for member, _ in self._shares(rule)}
        if not quoted and len(people) == 1 and (line.payer_account or named_heads <= confirmed):
            return [(people.pop(), abs(line.amount))]
        return None

    def _shares(self, rule: PayerRule) -> Shares:
        return [(self.person(number), Decimal(share)) for number, share in json.loads(rule.shares)]
