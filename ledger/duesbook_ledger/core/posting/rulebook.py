"""Every rule, the core's and the modules', checked once for anything that has been left out."""

from collections import Counter
from functools import cache
from typing import NamedTuple

from duesbook_ledger.core.journal.chart import in_chart
from duesbook_ledger.core.module import DeclarationError, declared
from duesbook_ledger.core.posting.context import PostingContext
from duesbook_ledger.core.posting.everyday import RULES
from duesbook_ledger.core.posting.rules import (
    EVENT_STAGES,
    EventRule,
    FollowUp,
    NamingRule,
    ReadAs,
    RecordRule,
)
from duesbook_ledger.core.sheets.declaring import Sheet
from duesbook_ledger.core.values.rows import Row


class Rulebook(NamedTuple):
    records: list[RecordRule[Row]]
    events: dict[type[Row], EventRule[Row]]  # by stage
    namings: list[NamingRule[Row]]
    follow_ups: list[FollowUp[Row]]

    def naming(self, row: Row, context: PostingContext) -> NamingRule[Row] | None:
        fitting = (e for e in self.namings if e.row_type is type(row) and e.names(row))
        return next((e for e in fitting if not e.owns or e.owns(row, context)), None)


@cache
def rulebook() -> Rulebook:
    records = [*(each for each in RULES if isinstance(each, RecordRule)), *declared(RecordRule)]
    events = [*(each for each in RULES if isinstance(each, EventRule)), *declared(EventRule)]
    follow_ups = declared(FollowUp)
    ruled = Counter(each.row_type for rules in (records, events, follow_ups) for each in rules)
    ruled.update(each.row_type for each in declared(ReadAs))
    for row_type in {*ruled, *(sheet.row_type for sheet in declared(Sheet))}:
        if ruled[row_type] != 1:
            raise DeclarationError(f"{row_type.sheet} needs one rule, and has {ruled[row_type]}.")
    for rule in events:
        if missing := [each for each in rule.accounts if not in_chart(each)]:
            raise DeclarationError(f"{rule.sheet} posts to {missing}, which the chart lacks.")
    misplaced = [each.row_type.sheet for each in records if each.stage in EVENT_STAGES]
    if misplaced := misplaced + [each.sheet for each in events if each.stage not in EVENT_STAGES]:
        raise DeclarationError(f"The rules of {misplaced} are in the other kind's stages.")
    by_stage = {each.row_type: each for each in sorted(events, key=lambda each: each.stage)}
    namings = sorted(declared(NamingRule), key=lambda each: each.owns is None)
    return Rulebook(records, by_stage, namings, follow_ups)
