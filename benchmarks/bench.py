"""What every part of a run shares: its size, its stopwatch, and its tables and their verdicts."""

import cProfile
import pstats
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from history import Sheets, write_sheets
from measuring import Cost, measure

FULL_SIZE = 10_000

_PROFILE = "profile.pstats"
_PROFILE_LINES = 30


@dataclass(eq=False)
class Bench:
    members: int
    profiled: str | None = None  # the measurement at which to print a profile and stop
    names: list[str] = field(default_factory=list)  # of those taken so far
    missed: bool = False

    def command(self, name: str, program: str, *arguments: str | Path) -> Cost:
        """The cost of a process that runs `duesbook`, or `python` with a script."""
        if self._is_profiled(name):
            module = ["-m", "duesbook_service"] if program == "duesbook" else []
            measure("python", "-m", "cProfile", "-o", _PROFILE, *module, *arguments)
            _show_profile(pstats.Stats(_PROFILE))
        return measure(program, *arguments)

    def call(self, name: str, work: Callable[[], object]) -> float:
        """The CPU seconds of a call in this process."""
        if self._is_profiled(name):
            with cProfile.Profile() as profile:
                work()
            _show_profile(pstats.Stats(profile))
        start = time.process_time()
        work()
        return time.process_time() - start

    def at_most(self, limit: float, found: float, unit: str = "") -> str:
        """A Target cell. Starting Python is most of a small run, so only a full one is judged."""
        target = f"at most {limit:g} {unit}".rstrip()
        if self.members < FULL_SIZE:
            return target
        self.missed |= found > limit
        return f"{target}: {'**missed**' if found > limit else 'met'}"

    def beside(
        self, label: str, cost: Cost, yardstick: Cost, limit: float | None = None
    ) -> list[str]:
        """A row under `COST_COLUMNS`."""
        ratio = cost.cpu_seconds / yardstick.cpu_seconds
        target = self.at_most(limit, ratio) if limit else ""
        return [label, f"{cost.cpu_seconds:.2f}", f"{cost.peak_mib:.0f}", f"{ratio:.2f}", target]

    def _is_profiled(self, name: str) -> bool:
        if name not in self.names:
            self.names.append(name)
        return name == self.profiled


COST_COLUMNS = ("Command", "CPU s", "Peak MiB", "Ratio", "Target")


def show_table(caption: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """In Markdown. Between a row's name and its target come its figures."""
    rule = "|---|" + "---:|" * (len(columns) - 2) + "---|"
    head, *body = (f"| {' | '.join(row)} |".replace("|  |", "| |") for row in (columns, *rows))
    print(f"{caption}:", "", head, rule, *body, "", sep="\n", flush=True)


def start_book(book: Path, sheets: Sheets | None = None) -> None:
    """A new book, with anything that must be in it before the stopwatch starts."""
    measure("duesbook", "init", "--time-zone", "Europe/London", "--db", book)
    if sheets:
        workbook = book.with_suffix(".xlsx")
        write_sheets(sheets, workbook)
        measure("duesbook", "post", workbook, "--db", book)


def _show_profile(stats: pstats.Stats) -> None:
    stats.strip_dirs()
    for order in (pstats.SortKey.CUMULATIVE, pstats.SortKey.TIME):
        stats.sort_stats(order).print_stats(_PROFILE_LINES)
    sys.exit()
