"""What a renewal changes for each member, beyond billing them again."""

from collections import defaultdict
from collections.abc import Sequence

from duesbook_ledger.core.people.changes import Cause
from duesbook_ledger.core.people.details import age_on
from duesbook_ledger.core.people.members import MEMBER, TYPE_COLUMN
from duesbook_ledger.core.people.register import Register
from duesbook_ledger.core.values.money import spoken
from duesbook_ledger.core.values.records import Member, Subscription
from duesbook_ledger.core.values.rows import Row
from duesbook_ledger.core.values.text import listed, spoken_date
from duesbook_ledger.modules.membership.ages import age_limit


class RenewalChanges:
    def __init__(self, register: Register, year: int) -> None:
        self._register = register
        self._year = year
        self._rates = {rate.id: rate for rate in register.rates.values()}
        self._types: defaultdict[str, list[str]] = defaultdict(list)  # who, under each change
        self._fees: defaultdict[str, list[str]] = defaultdict(list)
        self._ageless: defaultdict[str, list[str]] = defaultdict(list)

    def note(
        self, row: Row, member: Member, own_type_id: int, history: Sequence[Subscription]
    ) -> str:
        """Of someone just billed, who now takes the type billed. Gives words for their result."""
        register, years = self._register, self._register.batch.years
        new = next(each for each in reversed(history) if each.year == self._year)
        last = next((each for each in reversed(history) if each.year < self._year), None)
        rate = self._rates[new.rate_id]
        old_rate = (
            self._rates[last.rate_id] if last else register.rates.get((own_type_id, self._year - 1))
        )
        who, now = f"{member.member_no} {member.name}", register.types[rate.type_id].name
        was = register.types[old_rate.type_id if old_rate else own_type_id].name
        said = ""
        if rate.type_id != own_type_id and member.born:
            first_day = years.start(self._year)
            said = f" Aged {age_on(first_day, member.born)} on {spoken_date(first_day)}."
            register.update(register.record(member.member_no)._replace(type_id=rate.type_id))
            edits = {TYPE_COLUMN: (register.types[own_type_id].name, now)}
            register.changes.log((MEMBER, member.id), row, edits, Cause.CHANGE_OF_TYPE)
        if was != now:
            self._types[f"Type changes from {was} to {now}"].append(who)
            said += f" Was {was}."
        if old_rate:
            # What was billed for part of a year can't be compared, so the rates are.
            before, after = old_rate.annual_fee, rate.annual_fee
            if last and last.start == years.start(last.year):
                before, after = last.amount_due, new.amount_due
            fees = spoken(before, old_rate.currency), spoken(after, rate.currency)
            if fees[0] != fees[1] and not (new.covered_by_id and not last):
                self._fees[f"Fee changes from {fees[0]} to {fees[1]}"].append(who)
                said += f" The fee was {fees[0]}."
        if not member.born and age_limit(register, rate.type_id, self._year):
            self._ageless[f"Billed as {now} with no Date of Birth to check"].append(who)
            said += " No Date of Birth."
        return said

    def in_words(self) -> list[str]:
        groups = self._types | self._ageless | self._fees
        return [f"{change}: {listed(names)}." for change, names in groups.items()]
