"""A charge's wording names its category, and may name its member. No paper handed out may."""

from collections.abc import Callable
from functools import cache

import sqlalchemy as sa

from duesbook_ledger.core.journal.chart import CHARGES_CODE, CHARGES_TITLE
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.storage.schema import members
from duesbook_ledger.core.values import names
from duesbook_ledger.modules.accounts.queries.statements import Figures, Heading

_OTHER_CHARGES = "Other charges to members"


def without_names(view: View) -> Callable[[Figures], Figures]:
    @cache
    def of_members() -> set[str]:
        found = view.connection.scalars(sa.select(members.c.MemberName))
        return {word for name in found for word in names.words(name) if len(word) > 1}

    def shown(heading: Heading) -> Heading:
        words = heading.name.removeprefix(CHARGES_TITLE)
        if words != heading.name and not of_members().isdisjoint(names.words(words)):
            return heading._replace(order=CHARGES_CODE, name=_OTHER_CHARGES)
        return heading

    def merged(figures: Figures) -> Figures:
        found = Figures()
        for heading, own in figures.items():
            for fund, amount in own.items():
                found[shown(heading)][fund] += amount
        return found

    return merged
