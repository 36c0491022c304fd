"""Deciding, for each row of one sheet, whether the ledger has it already.

Each row is paired with at most one earlier posting: by Row ID where the book knows it, otherwise
by content, so that two identical rows stay two. A row left unpaired is new, unless it resembles a
posting that is also left unpaired. Then it may be a duplicate or an edit, and a person decides.

A file is known by its name. Each time it arrives holding none of its earlier rows it has been
cleared, and starts a new edition. Rows missing from an old edition have not been edited away.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from itertools import chain, product
from pathlib import PureWindowsPath
from typing import NamedTuple

from duesbook_ledger import limits
from duesbook_ledger.journal.draft import Draft
from duesbook_ledger.posting import backup_tabs
from duesbook_ledger.posting.fingerprints import (
    FINGERPRINT_VERSION,
    Claim,
    Fingerprint,
    Identity,
    decode,
    encode,
    fingerprint,
    identity,
    label,
    may_be_called_back,
    subjects,
    told_apart,
    told_apart_by_name,
)
from duesbook_ledger.records import PostedRow, RowSighting
from duesbook_ledger.refusals import Hold, Refusal, RowError
from duesbook_ledger.results import Outcome, Status
from duesbook_ledger.rows import CALLBACK_TAB
from duesbook_ledger.text import differences, key, spoken_date

_SPREADSHEET_ENDINGS = {".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv", ".txt"}
_FREE_TEXT = ("Reference", "Reason", "Description")


def source_key(source: str | None) -> str | None:
    """A file keeps its identity when it is moved, or saved in another format."""
    if source is None:
        return None
    path = PureWindowsPath(source)
    return key(path.stem if path.suffix.lower() in _SPREADSHEET_ENDINGS else path.name)


class Banked(NamedTuple):
    line_amount: Decimal  # more than the payment's, where the line was split
    household: tuple[int, ...]
    reversed_on: date | None


@dataclass(slots=True, eq=False)
class Earlier:
    """A posting, where it came from, and where it has been seen since."""

    posted: PostedRow
    source_file: str | None
    source_tab: str | None
    source_row: int | None
    sightings: Sequence[RowSighting] = ()
    banked: Banked | None = None  # if a bank line posted it, and no typed row has been taken for it

    @property
    def values(self) -> Fingerprint:
        return decode(self.posted.fingerprint)

    @property
    def party(self) -> int | str:
        return self.posted.member_id or key(self.values.get("Product", ""))

    @property
    def origin(self) -> str:
        place = f"{self.source_tab} row {self.source_row}"
        return f"from {self.source_file}, {place}" if self.source_file else f"from {place}"

    def edition_in(self, source: str | None) -> int | None:
        """The edition of that file in which it was last seen, if it ever was."""
        if source is None:
            return None
        if not self.sightings:
            return self.posted.edition if self.posted.source_key == source else None
        seen: tuple[PostedRow | RowSighting, ...] = (self.posted, *self.sightings)
        return max((each.edition for each in seen if each.source_key == source), default=None)


class _Lookalikes:
    """Postings of one member, date and amount, filed so that a row isn't compared with them all."""

    def __init__(self, postings: Iterable[Earlier]) -> None:
        self._all = list({each.posted.fingerprint: each for each in postings}.values())
        self._by_label: defaultdict[str | None, list[Earlier]] = defaultdict(list)
        for each in self._all:
            self._by_label[label(each.values)].append(each)

    def mistakable_for(self, values: Fingerprint) -> Earlier | None:
        name = label(values)
        near = chain(self._by_label[name], self._by_label[None]) if name else self._all
        return next((each for each in near if not told_apart(each.values, values)), None)


Verdict = Outcome | RowError


@dataclass
class Matching:
    """The verdicts on one sheet's rows. A row with no verdict is new."""

    draft: Draft
    sheet: str
    earlier: Sequence[Earlier]
    verdicts: dict[Claim, Verdict] = field(default_factory=dict)
    repeats: dict[Claim, Claim] = field(default_factory=dict)  # same Row ID and content as another

    def __post_init__(self) -> None:
        self._source = source_key(self.draft.source)
        self._present: set[Earlier] = set()
        self._paired: list[tuple[Claim, Earlier]] = []
        self._edition = self.draft.event_id + 1

    def judge(self, claims: Sequence[Claim], row_ids: Iterable[str], *, by_content: bool) -> None:
        """`row_ids` are all those in the workbook, whether or not their rows are in `claims`."""
        unpaired = self._pair_by_row_id(claims, row_ids)
        if by_content and self.earlier:
            typed = [claim for claim in unpaired if not getattr(claim.row, "bank_line", None)]
            unpaired = self._pair_with_bank(self._pair_by_content(typed))
            editions = {e for each in self._present if (e := each.edition_in(self._source))}
            self._edition = max(editions, default=self._edition)
            self._hold_lookalikes(unpaired, claims, editions)
            self._hold_called_back(unpaired)
            self._record_sightings()
        if by_content and backup_tabs.on_several_tabs(claims):
            new = [claim for claim in unpaired if claim not in self.verdicts]
            posted = [claim for claim, _ in self._paired]
            tabs = backup_tabs.Tabs(claims, new, posted, lambda c: identity(self._values(c)))
            self.verdicts.update(tabs.holds())

    def record(self, claim: Claim, outcome: str) -> None:
        """Keep the row with the event that it has just become."""
        self.draft.add(
            PostedRow(
                self.draft.event_id,
                self.sheet,
                claim.row_id,
                self._source,
                self._edition,
                claim.member.id or None,
                claim.day,
                claim.amount,
                FINGERPRINT_VERSION,
                encode(self._values(claim)),
                claim.row.confirm,
                outcome,
            )
        )

    def _values(self, claim: Claim) -> Fingerprint:
        return fingerprint(claim, self.draft.settings)

    def _pair_by_row_id(self, claims: Sequence[Claim], row_ids: Iterable[str]) -> list[Claim]:
        own = {each.posted.row_id: each for each in self.earlier if each.posted.row_id}
        borrowed = {s.row_id: each for each in self.earlier for s in each.sightings if s.row_id}
        # An ID that was only ever matched by content can still be confirmed as a row of its own.
        for claim in claims:
            if claim.row.confirm and claim.row_id:
                borrowed.pop(claim.row_id, None)
        known = borrowed | own
        self._present.update(known[row_id] for row_id in row_ids if row_id in known)

        unpaired = []
        first_with: dict[str, Claim] = {}
        for claim in claims:
            if claim.row_id is None:
                unpaired.append(claim)
            elif earlier := known.get(claim.row_id):
                self._judge_known(claim, earlier)
            elif (first := first_with.setdefault(claim.row_id, claim)) is claim:
                unpaired.append(claim)
            elif differences(self._values(first), self._values(claim)):
                other = f"{first.row.tab} row {first.row.number}"
                self.verdicts[claim] = Refusal.ROW_ID_SHARED.error(other=other)
            else:
                self.repeats[claim] = first
        return unpaired

    def _judge_known(self, claim: Claim, earlier: Earlier) -> None:
        values = self._values(claim)
        same_text = encode(values) == earlier.posted.fingerprint
        if same_text or not (changed := differences(earlier.values, values)):
            self._pair(claim, earlier)
        elif claim.row_id == earlier.posted.row_id:
            self.verdicts[claim] = Refusal.ROW_CHANGED.error(differences=changed)
        else:
            self.verdicts[claim] = Hold.LOOKS_LIKE_EDIT.error(
                origin=earlier.origin, differences=changed
            )

    def _pair_by_content(self, claims: list[Claim]) -> list[Claim]:
        postings: defaultdict[int | str, list[Earlier]] = defaultdict(list)
        for each in self.earlier:
            if each not in self._present:
                postings[each.party].append(each)
        rows: defaultdict[int | str, list[Claim]] = defaultdict(list)
        for claim in claims:
            if claim.party in postings:
                rows[claim.party].append(claim)

        for party, members_rows in rows.items():
            twins: dict[Identity, tuple[list[Claim], list[Earlier]]] = {}
            for claim in members_rows:
                twins.setdefault(identity(self._values(claim)), ([], []))[0].append(claim)
            for each in postings[party]:
                if group := twins.get(identity(each.values)):
                    group[1].append(each)
            for group in twins.values():
                self._pair_twins(*group)
        return [claim for claim in claims if claim not in self.verdicts]

    def _pair_with_bank(self, claims: list[Claim]) -> list[Claim]:
        """A payment may be typed after the bank's statement has posted it, on a day close by."""
        near = defaultdict(list)
        for each in self.earlier:
            if banked := each.banked:
                for member_id, amount in product(
                    banked.household, {each.posted.amount, banked.line_amount}
                ):
                    near[member_id, amount].append((each, banked.reversed_on or date.max))
        pairs = []
        for claim in claims:
            for each, reversed_on in near.get((claim.member.id, claim.amount), ()):
                posted, values = each.posted, self._values(claim)
                days = abs((claim.day - posted.day).days)
                if (
                    claim.row.confirm
                    or days > limits.BANK_DOUBT_DAYS
                    or values["Currency"] != each.values["Currency"]
                ):
                    continue
                same = (
                    days <= limits.BANK_LINK_DAYS
                    and (claim.member.id, claim.amount) == (posted.member_id, posted.amount)
                    and key(values["Method"]) not in ("cash", "card")
                    and not told_apart_by_name(values, each.values)
                    and "Donation" not in values
                    and (claim.day < reversed_on or not days)  # or it may replace what bounced
                )
                pairs.append((not same, days, claim, each))
        for doubtful, _, claim, each in sorted(pairs, key=lambda pair: pair[:2]):
            if claim in self.verdicts or each in self._present:
                continue
            if doubtful:
                self.verdicts[claim] = Hold.LOOKS_BANKED.error(
                    day=spoken_date(each.posted.day), outcome=each.posted.outcome.rstrip(".")
                )
            else:
                self._pair(claim, each)
        return [claim for claim in claims if claim not in self.verdicts]

    def _pair_twins(self, claims: list[Claim], postings: list[Earlier]) -> None:
        """Pair identical rows with identical postings, first those from or seen in this file."""
        source = self._source
        postings.sort(key=lambda e: (e.posted.source_key != source, e.edition_in(source) is None))

        def pair_off(rows: list[Claim], suits: Callable[[PostedRow], bool]) -> None:
            free = deque(e for e in postings if e not in self._present and suits(e.posted))
            for claim in rows:
                if free and claim not in self.verdicts:
                    self._pair(claim, free.popleft())

        # Confirm means "not the one you have", so it pairs with what was itself confirmed.
        confirmed = [claim for claim in claims if claim.row.confirm]
        if confirmed:
            pair_off(confirmed, lambda posted: posted.confirmed)
        pair_off([claim for claim in claims if not claim.row.confirm], lambda posted: True)
        # Typing yes beside a row that this very file posted doesn't make it another.
        if confirmed and self._source:
            unnamed = [claim for claim in confirmed if claim.row_id is None]
            pair_off(unnamed, lambda posted: posted.source_key == self._source)

    def _pair(self, claim: Claim, earlier: Earlier) -> None:
        self._present.add(earlier)
        self._paired.append((claim, earlier))
        posted, message = earlier.posted, earlier.posted.outcome
        same_row = claim.row_id == posted.row_id and (
            claim.row_id or posted.source_key == self._source
        )
        if not same_row:
            remedy = "put yes in Confirm"
            if claim.row.confirm:
                free = (each for each in _FREE_TEXT if hasattr(claim.row, each.lower()))
                remedy = f"give it its own {next(free, 'Row ID')}"
            message += f" It was posted {earlier.origin}; if this is another, {remedy}."
        self.verdicts[claim] = Outcome(Status.ALREADY_POSTED, message)

    def _hold_lookalikes(
        self, unpaired: list[Claim], claims: Sequence[Claim], editions: set[int]
    ) -> None:
        doubtful = [claim for claim in unpaired if not claim.row.confirm]
        if not doubtful:
            return
        # A row confirmed as its own was never the posting that it was first taken for.
        confirmed = [claim for claim in claims if claim.row.confirm]
        confirmed += [claim for claim, earlier in self._paired if earlier.posted.confirmed]
        disowned = {identity(self._values(claim)) for claim in confirmed}

        elsewhere: defaultdict[object, list[Earlier]] = defaultdict(list)
        lost: dict[object, Earlier] = {}
        for each in self.earlier:
            if each in self._present or each.banked:
                continue
            posted, edition = each.posted, each.edition_in(self._source)
            if edition is None:
                elsewhere[each.party, posted.day, posted.amount].append(each)
            elif posted.source_key == self._source or identity(each.values) not in disowned:
                for about in subjects(each.values):
                    lost[each.party, posted.day, None, about] = each
                    if edition in editions and posted.amount:
                        lost[each.party, None, posted.amount, about] = each
                        lost[None, posted.day, posted.amount, about] = each

        lookalikes: dict[object, _Lookalikes] = {}
        for claim in doubtful:
            party, day, amount = claim.party, claim.day, claim.amount
            abouts = subjects(self._values(claim)) if lost else []
            twos = ((party, day, None), (party, None, amount), (None, day, amount))
            pairs = ((*two, about) for two in twos for about in abouts)
            if edited := next((lost[pair] for pair in pairs if pair in lost), None):
                self.verdicts[claim] = Hold.LOOKS_LIKE_EDIT.error(
                    origin=edited.origin,
                    differences=differences(edited.values, self._values(claim)),
                )
            elif (alike := (party, day, amount)) in elsewhere:
                if alike not in lookalikes:
                    lookalikes[alike] = _Lookalikes(elsewhere[alike])
                if twin := lookalikes[alike].mistakable_for(self._values(claim)):
                    self.verdicts[claim] = Hold.LOOKS_LIKE_DUPLICATE.error(
                        origin=twin.origin, outcome=twin.posted.outcome.rstrip(".")
                    )

    def _hold_called_back(self, unpaired: list[Claim]) -> None:
        """A payment may be typed after its provider has told of it, under another date."""
        told = defaultdict(list)
        for each in self.earlier:
            if (each.source_tab or "").endswith(CALLBACK_TAB) and each not in self._present:
                told[each.posted.member_id, each.posted.amount].append(each)
        for claim in unpaired if told else ():
            if claim in self.verdicts or claim.row.confirm or claim.row.tab.endswith(CALLBACK_TAB):
                continue
            near, values = told.get((claim.member.id, claim.amount), []), self._values(claim)
            for each in sorted(near, key=lambda each: abs(each.posted.day - claim.day)):
                if may_be_called_back(values, each.values):
                    near.remove(each)
                    self.verdicts[claim] = Hold.LOOKS_CALLED_BACK.error(
                        day=spoken_date(each.posted.day), outcome=each.posted.outcome.rstrip(".")
                    )
                    break

    def _record_sightings(self) -> None:
        """Remember new names and Row IDs for old rows, so that later edits to them are seen."""
        for claim, earlier in self._paired:
            ids = {None, earlier.posted.row_id, *(each.row_id for each in earlier.sightings)}
            new_file = self._source and earlier.edition_in(self._source) is None
            adopted = earlier.banked is not None
            if new_file or adopted or claim.row_id not in ids:
                sighting = RowSighting(
                    self.draft.number(RowSighting),
                    earlier.posted.event_id,
                    self._source,
                    self._edition,
                    None if claim.row_id in ids else claim.row_id,
                    encode(self._values(claim)) if adopted else None,
                )
                self.draft.add(sighting)
                earlier.sightings = (*earlier.sightings, sighting)
