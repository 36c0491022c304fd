"""Many seeds, on several cores, and what they add up to."""

import tempfile
import traceback
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import compiled_once  # noqa: F401  # or each new book would compile every statement again
from habits import checks
from habits.season import Season
from habits.whole_season import WholeSeason

MOST_HELD = 0.02  # of true, new rows
_ROWS = ("payment rows", "cash book rows")


def keeps_accounts(seed):
    return seed % 3 == 2


@dataclass(frozen=True)
class Ending:
    seed: int
    tally: Counter
    kind: str | None = None  # of fault
    story: str = ""


def live(seed):
    with tempfile.TemporaryDirectory() as folder:
        season = (WholeSeason if keeps_accounts(seed) else Season)(Path(folder), seed)
        office = season.office
        try:
            season.run()
        except checks.Fault as fault:
            kind, last = fault.kind, str(fault)
        except Exception as error:
            kind, last = type(error).__name__, traceback.format_exc()
        else:
            return Ending(seed, office.tally)
        finally:
            office.book.close()
    return Ending(seed, office.tally, kind, "\n".join([*office.story, f"Seed {seed}: {last}"]))


def live_all(seeds, cores):
    if cores == 1:
        return list(map(live, seeds))
    with ProcessPoolExecutor(cores) as pool:
        return list(pool.map(live, seeds, chunksize=5))


def share_held(endings):
    """Of the rows that rightly told of money which the book had not heard of by any route."""
    tally = sum((each.tally for each in endings), Counter())
    held = (n for (route, what), n in tally.items() if route in _ROWS and what.startswith("held"))
    return sum(held) / sum(tally[route, "new"] for route in _ROWS)


def summary(endings):
    tally = sum((each.tally for each in endings), Counter())
    failed = defaultdict(list)
    for each in endings:
        if each.kind:
            failed[each.kind].append(str(each.seed))
    lines = [f"Seeds: {len(endings):,}. Failed: {sum(map(len, failed.values())):,}."]
    lines += [f"  {kind}: {' '.join(seeds)}" for kind, seeds in failed.items()]
    for route in (*_ROWS, "callbacks"):
        lines.append(f"True, new {route}: {tally[route, 'new']:,}.")
        lines += [
            f"  {what}: {count:,} ({count / tally[route, 'new']:.2%})"
            for (own, what), count in tally.most_common()
            if own == route and what != "new"
        ]
    lines.append(f"Wrong pairings that the person undid: {tally['pairings', 'undone']:,}.")
    lines.append(f"Wrong links to a row with no Method, undone: {tally['links', 'undone']:,}.")
    lines.append(f"Lines matched with the wrong entry, undone: {tally['matches', 'undone']:,}.")
    lines.append(f"Lines that a rule took wrongly, undone: {tally['rules', 'undone']:,}.")
    lines.append(f"Lines left linked to a reversed slip, undone: {tally['slips', 'undone']:,}.")
    lines.append(f"Slips reversed as long uncleared: {tally['long uncleared', 'reversed']:,}.")
    lines.append(f"Share of true, new rows held: {share_held(endings):.2%}.")
    return "\n".join(lines)
