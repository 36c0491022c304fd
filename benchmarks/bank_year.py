"""A generated year of bank lines, matched month by month: `python benchmarks/bank_year.py`.

`bank_year_lines.py` makes the lines and knows what each is. After each statement a simulated
person, who is always right, decides the doubtful credits and then the debits. Nobody corrects a
credit that posted wrongly.
"""

import argparse
import re
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import partial
from pathlib import Path

import sqlalchemy as sa
from bank_year_lines import GIVEN, SURNAMES, YEAR, Entry, Kind, Month, Shares, year

from duesbook_ledger.core.posting.post import post, post_and_follow_up
from duesbook_ledger.core.reporting.catalogue import view_of
from duesbook_ledger.core.storage import schema
from duesbook_ledger.core.storage.book import Book
from duesbook_ledger.core.values.records import BankLine, LineState
from duesbook_ledger.core.values.roles import Actor, Role
from duesbook_ledger.core.values.rows import Submission
from duesbook_ledger.core.values.settings import Settings
from duesbook_ledger.core.values.statements import Statement
from duesbook_ledger.modules.banking.importing import import_statements
from duesbook_ledger.modules.banking.records import Suggestion
from duesbook_ledger.modules.banking.rows import BankDecisionRow
from duesbook_ledger.modules.banking.suggestions import doubtful_lines

TREASURER = Actor("treasurer", Role.ADMIN)
FAMILIES = 120
AUTOMATIC_TARGET, SUGGESTION_TARGET = 0.8, 0.95


@dataclass
class Outcome:
    """What became of one line."""

    seed: int
    entry: Entry
    line: BankLine  # as the import left it
    wrong: str | None = None  # what the book wrongly did by itself
    suggested: str | None = None  # the top suggestion
    suggested_rightly: bool = False
    strong: bool = False
    refused: str | None = None  # why the book would not take the person's decision

    @property
    def doubtful(self) -> bool:
        return self.line.state == LineState.DOUBTFUL


def run(seed: int, families: int = FAMILIES, *, accounts: bool) -> list[Outcome]:
    now = datetime(YEAR, 1, 1, 12, tzinfo=UTC)
    with (
        tempfile.TemporaryDirectory() as folder,
        Book.create(str(Path(folder, "book.db")), Settings(), lambda: now) as book,
    ):
        simulation = _Simulation(book, seed, accounts=accounts)
        for month in year(seed, families):
            if month.rows:
                post(book, Submission(None, month.rows), TREASURER)
            now = (now + timedelta(31)).replace(day=1)
            simulation.take(month)
        return list(simulation.outcomes.values())


class _Simulation:
    def __init__(self, book: Book, seed: int, *, accounts: bool) -> None:
        self.book, self.seed, self.accounts = book, seed, accounts
        self.outcomes: dict[Entry, Outcome] = {}

    def take(self, month: Month) -> None:
        lines = [entry.as_sent(accounts=self.accounts) for entry in month.entries]
        sent = [Statement("csv", None, lines)]
        result = import_statements(self.book, sent, TREASURER, source=f"{month.number}.csv")
        for entry, imported in zip(month.entries, result.lines, strict=True):
            self.outcomes[entry] = Outcome(self.seed, entry, imported.line)
        outcomes = [self.outcomes[entry] for entry in month.entries]
        self._credits([each for each in outcomes if each.line.amount > 0])
        self._debits([each for each in outcomes if each.line.amount < 0])

    def _credits(self, outcomes: list[Outcome]) -> None:
        """Lines that are alike in every way can't be told apart, so either may be either's."""
        unclaimed = defaultdict(list)
        for each in outcomes:
            unclaimed[each.entry.line].append(each.entry.shares)
        for each in (each for each in outcomes if not each.doubtful):
            posted: Shares = defaultdict(Decimal)
            for _, member_no, amount in self._payments(each.line):
                posted[member_no] += amount
            if posted in unclaimed[each.entry.line]:
                unclaimed[each.entry.line].remove(posted)
            else:
                each.wrong = f"{each.line.state} {_split(posted)}"
        doubtful = [each for each in outcomes if each.doubtful]
        for each, top in self._top_suggestions(doubtful):
            if each.entry.kind == Kind.DUES:
                shares = _shares(top.value, each.line.amount)
                each.suggested_rightly = shares in unclaimed[each.entry.line]
            else:
                each.suggested_rightly = top.column == "Set Aside"
        decisions = []
        for each in doubtful:
            left = unclaimed[each.entry.line]
            shares = left.pop(left.index(each.entry.shares) if each.entry.shares in left else 0)
            choice = {"members": _split(shares)} if shares else {"set_aside": each.entry.habit}
            decisions.append((each, choice))
        self._decide(decisions)

    def _debits(self, outcomes: list[Outcome]) -> None:
        """These come second, since a payment can't be suggested before it is posted."""
        undone = {each.entry: self._undone(each.entry) for each in outcomes}
        for each, top in self._top_suggestions([each for each in outcomes if each.doubtful]):
            if payments := undone[each.entry]:
                named = {int(number) for number in re.findall(r"\d+", top.value)}
                each.suggested_rightly = top.column == "Reverse" and named == payments
            else:
                each.suggested_rightly = top.column == "Set Aside"
        decisions = []
        for each in outcomes:
            payments, state = undone[each.entry], each.line.state
            if state == LineState.RETURNED:
                if not payments or not payments <= self._reversed():
                    each.wrong = "reversed another payment"
                continue
            if each.entry.kind == Kind.RETURN and not each.doubtful:
                each.wrong = f"kept silently ({state})"
            if payments:
                decisions.append((each, {"reverse": ", ".join(f"P{n}" for n in sorted(payments))}))
            elif each.doubtful:
                decisions.append((each, {"set_aside": each.entry.habit}))
        self._decide(decisions)

    def _top_suggestions(self, doubtful: list[Outcome]) -> Iterator[tuple[Outcome, Suggestion]]:
        if not doubtful:
            return
        with self.book.reading() as connection:
            found = doubtful_lines(view_of(self.book, connection, None, None))
        tops = {line.id: suggestions[0] for line, suggestions in found if suggestions}
        for each in doubtful:
            if top := tops.get(each.line.id):
                each.suggested = f"{top.column} {top.value} ({top.reason})"
                each.strong = getattr(top, "strong", False)
                yield each, top

    def _decide(self, decisions: list[tuple[Outcome, dict[str, str]]]) -> None:
        rows = [
            BankDecisionRow(
                tab="Bank Lines",
                number=each.line.id,
                line=each.line.id,
                day=each.line.day,
                amount=each.line.amount,
                **choice,
            )
            for each, choice in decisions
        ]
        results = post_and_follow_up(self.book, Submission(None, rows), TREASURER).rows
        for (each, _), result in zip(decisions, results, strict=True):
            if result.status.needs_attention:
                each.refused = result.message

    def _undone(self, entry: Entry) -> set[int]:
        """The payments that a return or a refund takes back."""
        if entry.undoes is None:
            return set()
        return {number for number, _, _ in self._payments(self.outcomes[entry.undoes].line)}

    def _payments(self, line: BankLine) -> list[tuple[int, str, Decimal]]:
        with self.book.reading() as connection:
            return list(connection.execute(_PAYMENTS, {"line": line.id}))

    def _reversed(self) -> set[int]:
        with self.book.reading() as connection:
            return set(connection.scalars(sa.select(schema.corrections.c.ReversesPaymentID)))


_PAYMENTS = (
    sa.select(
        schema.payments.c.PaymentID, schema.members.c.MemberNo, schema.payments.c.PaymentAmount
    )
    .select_from(schema.bank_links.join(schema.payments).join(schema.members))
    .where(schema.bank_links.c.BankLineID == sa.bindparam("line"))
)


def _split(shares: Shares) -> str:
    return "; ".join(f"{no}={share:.2f}" for no, share in shares.items())


def _shares(suggested: str, amount: Decimal) -> Shares:
    parts = re.findall(r"(\w+)\s*=\s*([\d.]+)", suggested)
    return {no: Decimal(share) for no, share in parts} or {suggested: amount}


def _later_dues(outcomes: list[Outcome]) -> list[Outcome]:
    return [e for e in outcomes if e.entry.kind == Kind.DUES and e.line.day.month > 1]


def _posted_rightly(outcome: Outcome) -> bool:
    return not outcome.doubtful and not outcome.wrong


def missed_targets(outcomes: list[Outcome]) -> Iterator[str]:
    dues, suggested = _later_dues(outcomes), [each for each in outcomes if each.suggested]
    if any(each.wrong for each in outcomes):
        yield "no wrong line posts by itself"
    if sum(map(_posted_rightly, dues)) < AUTOMATIC_TARGET * len(dues):
        yield f"{AUTOMATIC_TARGET:.0%} of dues post by themselves after January"
    right = sum(each.suggested_rightly for each in suggested)
    if not suggested or right < SUGGESTION_TARGET * len(suggested):
        yield f"{SUGGESTION_TARGET:.0%} of top suggestions are right"


def _share(answers: Iterable[bool]) -> str:
    count = Counter(answers)
    share = f" ({count[True] / count.total():.1%})" if count else ""
    return f"{count[True]:,} of {count.total():,}{share}"


def _print_totals(outcomes: list[Outcome]) -> None:
    of_kind = {kind: [e for e in outcomes if e.entry.kind == kind] for kind in Kind}
    dues = [each for each in of_kind[Kind.DUES] if each.doubtful]
    wrong = Counter(each.entry.kind for each in outcomes if each.wrong)
    figures = {
        "Lines": ", ".join(f"{kind}: {len(lines):,}" for kind, lines in of_kind.items()),
        "Wrong by themselves": f"{wrong.total():,}"
        + "".join(f", {kind}: {count:,}" for kind, count in wrong.items()),
        "Dues posted by themselves after January": _share(
            map(_posted_rightly, _later_dues(outcomes))
        ),
        "Top suggestion right": _share(e.suggested_rightly for e in outcomes if e.suggested),
        "Doubtful dues with no suggestion": _share(not e.suggested for e in dues),
        "Strong top suggestion right": _share(e.suggested_rightly for e in outcomes if e.strong),
        "Doubtful dues with no strong suggestion": _share(not e.strong for e in dues),
        "Refunds not noticed": _share(
            e.line.state == LineState.DEBIT for e in of_kind[Kind.REFUND]
        ),
        "Ordinary debits asked about": _share(e.doubtful for e in of_kind[Kind.DEBIT]),
        "Right decisions refused": f"{sum(bool(e.refused) for e in outcomes):,}",
    }
    for label, figure in figures.items():
        print(f"  {label:<41}{figure}")


def _print_lines(title: str, found: list[tuple[Outcome, str]]) -> None:
    by_habit = defaultdict(list)
    for each, what in found:
        by_habit[each.entry.habit].append((each, what))
    for habit, group in sorted(by_habit.items(), key=lambda item: -len(item[1])):
        print(f"\n  {title}: {habit} ({len(group)})")
        for each, what in group:
            line, entry = each.line, each.entry
            truth = f"{entry.kind} {_split(entry.shares)}".strip()
            if entry.undoes:
                truth += f" of {entry.undoes.line.day}"
            words = f"{line.payer} | {line.text}" if line.payer else line.text
            print(f"    seed {each.seed} {line.day} {line.amount:.2f} [{words}] is {truth}: {what}")


def _print_details(outcomes: list[Outcome]) -> None:
    _print_lines("Wrong line", [(e, e.wrong) for e in outcomes if e.wrong])
    misleading = [e for e in outcomes if e.suggested and not e.suggested_rightly]
    _print_lines(
        "Wrong suggestion", [(e, f"{'strong ' * e.strong}{e.suggested}") for e in misleading]
    )
    _print_lines("Refused", [(e, e.refused) for e in outcomes if e.refused])
    waiting = [each for each in _later_dues(outcomes) if each.doubtful]
    names = "|".join(f"{GIVEN} {SURNAMES}".split())
    particulars = re.compile(rf"\b(?:{names})\b|[A-Z£]?\d+(?:[.,]\d+)*", re.IGNORECASE)
    for title, reasons in {
        "reason": (particulars.sub("_", each.line.note) for each in waiting),
        "habit": (each.entry.habit for each in waiting),
    }.items():
        print(f"\n  Dues that waited after January, by {title}")
        for reason, count in Counter(reasons).most_common(12):
            print(f"    {count:>6,} {reason}")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--families", type=int, default=FAMILIES)
    parser.add_argument("--seeds", type=int, default=1, help="how many years to run")
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--show", action="store_true", help="list what went wrong, by habit")
    arguments, missed = parser.parse_args(), []
    if arguments.seeds < 1 or not 20 <= arguments.families <= 2500:
        parser.error("Give at least 1 seed, and from 20 to 2,500 families.")
    seeds = range(arguments.first, arguments.first + arguments.seeds)
    with ProcessPoolExecutor() as pool:
        runs = {
            title: pool.map(partial(run, families=arguments.families, accounts=accounts), seeds)
            for title, accounts in (("With", True), ("Without", False))
        }
        for title, years in runs.items():
            outcomes = [each for found in years for each in found]
            print(f"{title} payers' accounts, seeds {seeds[0]} to {seeds[-1]}")
            _print_totals(outcomes)
            if arguments.show:
                _print_details(outcomes)
            missed += [f"Missed {title.lower()} accounts: {t}." for t in missed_targets(outcomes)]
    sys.exit("\n".join(missed) or 0)


if __name__ == "__main__":
    main()
