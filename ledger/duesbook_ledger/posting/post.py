"""Posting: the path that every row takes, whichever way it came in.

One post applies records, then charges, then payments and corrections by date. Rows stand or fall
one by one, and those that stand are committed together.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal
from typing import Any

from duesbook_ledger import limits, records
from duesbook_ledger.amounts import check_amount
from duesbook_ledger.book import Book
from duesbook_ledger.membership.members import post_member
from duesbook_ledger.membership.rates import correct_rate, post_rate
from duesbook_ledger.membership.register import Register
from duesbook_ledger.membership.subscriptions import Subscriptions
from duesbook_ledger.posting.exactly_once import Matching, Verdict
from duesbook_ledger.posting.fetching import fetch_accounts, fetch_earlier, fetch_register
from duesbook_ledger.posting.fingerprints import Claim, EventRow
from duesbook_ledger.posting.renewing import renew
from duesbook_ledger.posting.sitting import Sitting, sit
from duesbook_ledger.receivables.corrections import Request, check_correction, correct
from duesbook_ledger.receivables.methods import Methods
from duesbook_ledger.receivables.payments import check_payment, receive
from duesbook_ledger.refusals import RowError
from duesbook_ledger.results import Outcome, PostResult, RowResult, Status
from duesbook_ledger.roles import Actor, Role
from duesbook_ledger.rows import (
    CorrectionRow,
    MemberRow,
    PaymentRow,
    RateCorrectionRow,
    RateRow,
    Row,
    Submission,
    SubscriptionRow,
    UnreadableRow,
)
from duesbook_ledger.store import schema
from duesbook_ledger.store.loading import load, load_all
from duesbook_ledger.text import key

__all__ = ["post", "renew"]

Progress = Callable[[int, int], None]

_RECORD_RULES: dict[type[Row], Callable[[Any, Register], Outcome]] = {
    RateRow: post_rate,
    RateCorrectionRow: correct_rate,
    MemberRow: post_member,
}
_ROWS_PER_PROGRESS = 1000


def post(
    book: Book,
    submission: Submission,
    actor: Actor,
    *,
    check: bool = False,
    progress: Progress | None = None,
) -> PostResult:
    """Give every row a status. With `check`, give the same answer and write nothing."""
    actor.require(Role.SECRETARY, "posting")

    def work(sitting: Sitting) -> PostResult:
        return _Post(sitting, submission, progress).run()

    return sit(book, actor, submission.source, work, check=check)


class _Post:
    def __init__(self, sitting: Sitting, submission: Submission, progress: Progress | None) -> None:
        self.sitting = sitting
        self.connection = sitting.connection
        self.draft = sitting.draft
        self.submission = submission
        self.progress = progress
        self.results: dict[int, RowResult] = {}
        self.rows: defaultdict[type[Row], list[tuple[int, Any]]] = defaultdict(list)
        for index, row in enumerate(submission.rows):
            self.rows[type(row)].append((index, row))
        self.register = self._fetch_register()

    def run(self) -> PostResult:
        for index, unreadable in self.rows[UnreadableRow]:
            self._answer(index, unreadable.error)
        for kind, rule in _RECORD_RULES.items():
            for index, row in self.rows[kind]:
                try:
                    self._answer(index, rule(row, self.register))
                except RowError as error:
                    self._answer(index, error)

        kinds: tuple[type[Row], ...] = (SubscriptionRow, PaymentRow, CorrectionRow)
        claims = {kind: self._claims(kind) for kind in kinds}
        matchings = {kind: self._match(kind, claims[kind]) for kind in kinds}
        new = [c for kind in kinds for c in claims[kind] if c.index not in self.results]
        repeats = {c: first for each in matchings.values() for c, first in each.repeats.items()}
        self._apply(sorted((c for c in new if c not in repeats), key=_order), matchings)
        for claim, first in repeats.items():
            self._answer_as(claim.index, self.results[first.index])

        results = [self.results[index] for index in range(len(self.submission.rows))]
        return PostResult(results, self.sitting.check, self.submission.notes)

    def _fetch_register(self) -> Register:
        typed = {
            getattr(row, field, None)
            for row in self.submission.rows
            for field in ("member_no", "to_member")
        }
        keys = (key(member_no) for member_no in typed if member_no)
        members = load(self.connection, records.Member, schema.members.c.MemberKey, keys)
        row_ids = (key(row.row_id) for _, row in self.rows[MemberRow] if row.row_id)
        return fetch_register(self.connection, self.draft, members, row_ids)

    def _claims(self, kind: type[Row]) -> list[Claim]:
        claims = []
        for index, row in self.rows[kind]:
            try:
                claims.append(self._claim(index, row))
            except RowError as error:
                self._answer(index, error)
        return claims

    def _claim(self, index: int, row: EventRow) -> Claim:
        member = self.register.member(row.member_no)
        row_id = key(row.row_id) if row.row_id else None
        if isinstance(row, SubscriptionRow):
            if isinstance(row.discount, Decimal) and abs(row.discount) > limits.MAX_AMOUNT:
                check_amount("Discount", row.discount, row.currency or self.draft.settings.currency)
            start = row.start or self.draft.years.start(row.year)
            return Claim(index, row, member, start, None, row_id)
        if isinstance(row, PaymentRow):
            check_payment(row, self.draft)
        else:
            check_correction(row, self.draft.settings.currency)
        return Claim(index, row, member, row.day, row.amount, row_id)

    def _match(self, kind: type[Row], claims: list[Claim]) -> Matching:
        if not claims:
            return Matching(self.draft, [])
        rows = self.rows[kind] + [each for each in self.rows[UnreadableRow] if each[1].kind is kind]
        typed = {row.row_id for _, row in rows if row.row_id} | self.submission.other_row_ids
        row_ids = {key(row_id) for row_id in typed}
        earlier = fetch_earlier(self.connection, self.draft, kind.sheet, claims, row_ids)
        matching = Matching(self.draft, earlier)
        # A subscription is known by its member, year and first day, and needs no other test.
        matching.judge(claims, row_ids, by_content=kind is not SubscriptionRow)
        for claim, verdict in matching.verdicts.items():
            self._answer(claim.index, verdict)
        return matching

    def _apply(self, claims: list[Claim], matchings: dict[type[Row], Matching]) -> None:
        accounts, earlier = fetch_accounts(self.connection, self.draft, self._involved(claims))
        subscriptions = Subscriptions(self.register, accounts, earlier)
        methods = Methods(self.draft, load_all(self.connection, records.PaymentMethod))

        def apply(claim: Claim) -> Outcome:
            row, member = claim.row, claim.member
            if isinstance(row, SubscriptionRow):
                return subscriptions.post(row)
            self.draft.authorise(row)
            if isinstance(row, PaymentRow):
                return Outcome(Status.POSTED, receive(row, member, accounts, methods))
            to_member = self.register.member(row.to_member) if row.to_member else member
            return Outcome(Status.POSTED, correct(Request(row, member, to_member, accounts)))

        for claim in claims:
            last_event = self.draft.event_id
            try:
                outcome = apply(claim)
            except RowError as error:
                if self.draft.event_id != last_event:
                    raise AssertionError("a rule refused a row after starting its event") from error
                self._answer(claim.index, error)
                continue
            if outcome.status is Status.POSTED:
                matchings[type(claim.row)].record(claim, outcome.message)
            self._answer(claim.index, outcome)
            self.sitting.store_if_full()
        accounts.project()

    def _involved(self, claims: Iterable[Claim]) -> set[int]:
        ids = set()
        for claim in claims:
            ids.add(claim.member.id)
            typed = claim.row.to_member if isinstance(claim.row, CorrectionRow) else None
            if typed and (other := self.register.members.get(key(typed))):
                ids.add(other.id)
        return ids

    def _answer(self, index: int, verdict: Verdict) -> None:
        if isinstance(verdict, RowError):
            status = Status.HELD if verdict.held else Status.REFUSED
            self._result(index, status, verdict.message, verdict.code)
        else:
            self._result(index, verdict.status, verdict.message, None)

    def _answer_as(self, index: int, first: RowResult) -> None:
        """Answer a row that has the same Row ID and content as an earlier row of this post."""
        status = Status.ALREADY_POSTED if first.status is Status.POSTED else first.status
        message = (
            f"{first.message} This repeats {first.tab} row {first.row}, Row ID and all; "
            "if it is meant as another, clear its Row ID."
        )
        self._result(index, status, message, first.code)

    def _result(self, index: int, status: Status, message: str, code: str | None) -> None:
        rows = self.submission.rows
        row = rows[index]
        sheet = row.kind.sheet if isinstance(row, UnreadableRow) else row.sheet
        amount = getattr(row, "amount", None)
        currency = getattr(row, "currency", None) or self.draft.settings.currency
        if amount is None or abs(amount) > limits.MAX_AMOUNT:
            amount = currency = None
        self.results[index] = RowResult(
            sheet, row.tab, row.number, row.row_id, status, message, code, amount, currency
        )
        done = len(self.results)
        if self.progress and (done % _ROWS_PER_PROGRESS == 0 or done == len(rows)):
            self.progress(done, len(rows))


def _order(claim: Claim) -> tuple[bool, date, bool, int]:
    """Charges first; then by date, with payments before corrections; then as typed."""
    row = claim.row
    return (
        not isinstance(row, SubscriptionRow),
        claim.day,
        isinstance(row, CorrectionRow),
        claim.index,
    )
