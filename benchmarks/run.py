"""Time duesbook beside `bean-check` on one generated history: `python benchmarks/run.py`.

Seconds depend on the machine, so targets are ratios to a yardstick timed in the same run. To
measure something more, add a `Measurement` to `MEASUREMENTS`. They run in order.
"""

import argparse
import csv
import io
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from contextlib import chdir
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import history
import lookups
import plain_cells
from beancount import loader
from beancount.core.data import Transaction
from measuring import measure

import lettings
import trading

FULL_SIZE = 10_000
WORKBOOK, JOURNAL = Path("club.xlsx"), Path("club.beancount")
YEAR_END = Path("year-end.xlsx")
SIGNINGS, RENTS = Path("signings.xlsx"), Path("rents.xlsx")
LETTINGS = Path("lettings.db")
TRADE, TAKINGS = Path("trade.xlsx"), Path("takings.xlsx")
SHOP, SMALL_SHOP, DUES = Path("shop.db"), Path("small-shop.db"), Path("dues.db")


class Measurement(NamedTuple):
    name: str
    command: str
    yardstick: str = "bean-check"  # the name of a measurement
    max_ratio: float | None = None
    max_mib: int | None = None
    arguments: Callable[[], list[str]] = list  # more, known only once earlier ones have run


MEASUREMENTS = (
    Measurement("bean-check", f"bean-check --no-cache {JOURNAL}"),
    Measurement("post", f"duesbook post {WORKBOOK}", max_ratio=3, max_mib=600),
    Measurement("post again", f"duesbook post {WORKBOOK}"),
    Measurement("verify", "duesbook verify"),
    Measurement("balances report", "duesbook report balances --format csv"),
    Measurement(
        "year-end",
        f"duesbook year-end {history.YEAR} -o {YEAR_END}",
        "XlsxWriter",
        max_ratio=2,
        max_mib=400,
    ),
    Measurement(
        "XlsxWriter",
        "python",
        "XlsxWriter",
        arguments=lambda: [plain_cells.__file__, *map(str, plain_cells.count(YEAR_END))],
    ),
    Measurement("verify --against", f"duesbook verify --against {YEAR_END}"),
    Measurement(
        "sign leases", f"duesbook post {SIGNINGS} --db {LETTINGS}", "pay bills", max_ratio=2
    ),
    Measurement("pay bills", f"duesbook post {RENTS} --db {LETTINGS}", "pay bills"),
    Measurement("shop events", f"duesbook post {TRADE} --db {SHOP}", "payments", max_ratio=2),
    Measurement("payments", f"duesbook post {TAKINGS} --db {DUES}", "payments"),
)


def main() -> int:
    parser = argparse.ArgumentParser(description="Time duesbook beside bean-check.")
    parser.add_argument(
        "--members",
        type=int,
        default=FULL_SIZE,
        help="each makes 10 payments and 10 shop events; half as many sign a lease",
    )
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder for the files")
    options = parser.parse_args()
    if options.members < 1:
        parser.error("--members must be 1 or more")
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} is already there; name a new folder")

    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        with chdir(folder):
            club = history.generate(options.members)
            history.write_workbook(club, WORKBOOK)
            history.write_beancount(club, JOURNAL)
            print(f"{len(club.members):,} members, {len(club.payments):,} payments\n")
            measure("duesbook", "init", "--time-zone", "Europe/London")
            lettings.prepare(max(options.members // 2, 1), LETTINGS, SIGNINGS, RENTS)
            events = len(club.payments)
            trading.prepare(events, SHOP, TRADE)
            trading.prepare_payments(club, DUES, TAKINGS)
            trading.prepare_posted(events // 10, SMALL_SHOP)
            # Starting Python is most of a small run, so only a full one is held to the targets.
            judged = options.members >= FULL_SIZE
            met = _measure_all(judged=judged)
            met &= lookups.compare(SMALL_SHOP, SHOP, judged=judged)
            return 0 if _totals_agree() and met else 1


def _measure_all(*, judged: bool) -> bool:
    print(f"{'':18}{'CPU s':>8}{'Peak MiB':>10}{'Ratio':>8}")
    costs = {each.name: measure(*each.command.split(), *each.arguments()) for each in MEASUREMENTS}
    all_met = True
    for each in MEASUREMENTS:
        cost = costs[each.name]
        ratio = cost.cpu_seconds / costs[each.yardstick].cpu_seconds
        targets = {}
        if judged and each.max_ratio:
            targets[f"at most {each.max_ratio:g}x {each.yardstick}"] = ratio <= each.max_ratio
        if judged and each.max_mib:
            targets[f"under {each.max_mib} MiB"] = cost.peak_mib < each.max_mib
        all_met &= all(targets.values())
        verdicts = "; ".join(f"{aim}: {'met' if met else 'MISSED'}" for aim, met in targets.items())
        figures = f"{cost.cpu_seconds:8.2f}{cost.peak_mib:10.0f}{ratio:7.2f}x"
        print(f"{each.name:18}{figures}  {verdicts}".rstrip(), flush=True)
    return all_met


def _totals_agree() -> bool:
    """Whether both programs find the same money in the bank, and owing from every member."""
    theirs: dict[str, Decimal] = defaultdict(Decimal)
    loader.initialize(use_cache=False)
    for entry in loader.load_file(JOURNAL.absolute())[0]:
        if isinstance(entry, Transaction):
            for posting in entry.postings:
                assert posting.units and posting.units.number is not None
                theirs[posting.account] += posting.units.number

    ours: dict[str, Decimal] = defaultdict(Decimal)
    for row in _report("balances"):
        ours[f"Assets:Members:{row['Member No']}"] += Decimal(row["Outstanding"])
        ours["Income:Subscriptions"] -= Decimal(row["Due"])
    for row in _report("credits"):
        ours[f"Assets:Members:{row['Member No']}"] -= Decimal(row["Credit"])
    for row in _report("payments"):
        ours["Assets:Bank"] += Decimal(row["Amount"])

    differing = sorted(account for account in {*ours, *theirs} if ours[account] != theirs[account])
    for account in differing[:10]:
        print(f"{account}: duesbook has {ours[account]}, beancount has {theirs[account]}")
    if not differing:
        print(f"\nAll {len(theirs):,} balances agree; the bank holds {ours['Assets:Bank']:,} GBP.")
    return not differing


def _report(name: str) -> list[dict[str, str]]:
    text = measure("duesbook", "report", name, "--format", "csv").output
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


if __name__ == "__main__":
    sys.exit(main())
