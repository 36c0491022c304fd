"""The leases that one post names, and the order in which their rows are applied."""

from collections.abc import Mapping, Sequence
from datetime import date

from duesbook_ledger.core.exactly_once.fingerprints import Candidate
from duesbook_ledger.core.posting.context import PostingContext, Priority, Scope, When
from duesbook_ledger.core.values.text import key
from duesbook_ledger.modules.leasing.actions import AFTER_MONEY
from duesbook_ledger.modules.leasing.fetching import fetch_estate
from duesbook_ledger.modules.leasing.meter_names import meter_name
from duesbook_ledger.modules.leasing.rows import LeaseActionRow, ReadingRow
from duesbook_ledger.modules.leasing.shares import lease_numbers
from duesbook_ledger.modules.leasing.states import Step


class LeaseScope(Scope):
    def __init__(self, context: PostingContext) -> None:
        super().__init__(context)
        self.estate = fetch_estate(context.connection, context.batch, context.rows)

    def members(self) -> set[int]:
        return self.estate.tenant_ids()

    def accounts(self) -> set[int]:
        """A shared meter bills tenants whom its row doesn't name. A signing looks at the last."""
        reads = any(isinstance(row, ReadingRow) for row in self.context.rows)
        return {e.lease.member_id for e in self.estate.tenancies.values() if reads or e.stays_on}

    def moved(self, candidates: Sequence[Candidate]) -> Mapping[Candidate, When]:
        moved: dict[Candidate, When] = {}
        first_read: dict[str, date] = {}
        last_read: dict[tuple[str, str], date] = {}
        for candidate in candidates:
            if isinstance(row := candidate.row, ReadingRow):
                lease = key(row.lease_no)
                first_read[lease] = min(row.day, first_read.get(lease, row.day))
                for sharer in map(key, lease_numbers(row.shares)):
                    first_read[sharer] = min(row.day, first_read.get(sharer, row.day))
                meter = lease, key(meter_name(row.meter))
                last = last_read[meter] = max(row.day, last_read.get(meter, row.day))
                if row.corrects or row.reverses:  # it is about a reading typed above it
                    moved[candidate] = last, Priority.MEASURING

        waiting: set[tuple[str, date]] = set()
        for candidate in candidates:
            if isinstance(row := candidate.row, LeaseActionRow):
                lease = key(row.lease_no)
                # A settlement waits for the day's money, and a lease's later steps wait behind it.
                if row.action in AFTER_MONEY or (lease, row.day) in waiting:
                    waiting.add((lease, row.day))
                    moved[candidate] = row.day, Priority.FINISHING
                elif row.action is Step.SIGN:  # meters are often read before the papers are signed
                    day = min(row.day, first_read.get(lease, row.day))
                    moved[candidate] = day, Priority.AGREEING
        return moved
