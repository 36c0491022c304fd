"""The order in which one post applies its rows: by stage, date and turn, and then as typed.

The exceptions here are for rows that people type in the right order under dates that aren't.
"""

from collections.abc import Iterable
from datetime import date

from duesbook_ledger.leasing.actions import AFTER_MONEY
from duesbook_ledger.leasing.rows import LeaseActionRow, ReadingRow
from duesbook_ledger.leasing.states import Step
from duesbook_ledger.posting.fingerprints import Claim
from duesbook_ledger.posting.rules import RULES, Turn
from duesbook_ledger.text import key

_When = tuple[date, Turn]


def in_order(claims: Iterable[Claim]) -> list[Claim]:
    typed = sorted(claims, key=lambda claim: claim.index)
    exceptions = _lease_rows(typed)

    def place(claim: Claim) -> tuple[object, ...]:
        rule = RULES[type(claim.row)]
        # On one date payers are billed first, so a household's fee is theirs.
        paid_for = not rule.by_content and claim.member.paid_by_id
        day, turn = exceptions.get(claim) or (
            claim.day,
            Turn.AFTER_MONEY if paid_for else rule.turn,
        )
        return rule.stage, day, turn

    return sorted(typed, key=place)


def _lease_rows(typed: list[Claim]) -> dict[Claim, _When]:
    moved: dict[Claim, _When] = {}
    first_read: dict[str, date] = {}
    last_read: dict[tuple[str, str], date] = {}
    for claim in typed:
        if isinstance(row := claim.row, ReadingRow):
            lease = key(row.lease_no)
            first_read[lease] = min(row.day, first_read.get(lease, row.day))
            last = last_read[lease, row.meter] = max(
                row.day, last_read.get((lease, row.meter), row.day)
            )
            if row.corrects or row.reverses:  # it is about a reading typed above it
                moved[claim] = last, Turn.READING

    waiting: set[tuple[str, date]] = set()
    for claim in typed:
        if isinstance(row := claim.row, LeaseActionRow):
            lease = key(row.lease_no)
            # A settlement waits for the day's money, and a lease's later steps wait behind it.
            if row.action in AFTER_MONEY or (lease, row.day) in waiting:
                waiting.add((lease, row.day))
                moved[claim] = row.day, Turn.LATE_LEASE_STEP
            elif row.action is Step.SIGN:  # meters are often read before the papers are signed
                moved[claim] = min(row.day, first_read.get(lease, row.day)), Turn.LEASE_STEP
    return moved
