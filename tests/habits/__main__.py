"""From the tests folder: `python -m habits 1000`. The first seed that fails tells its story."""

import argparse
import os
import sys
from itertools import count, islice

from habits.seeds import MOST_HELD, keeps_accounts, live_all, share_held, summary

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m habits", description=__doc__)
    parser.add_argument("count", type=int, help="how many seeds")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--cores", type=int, default=os.cpu_count())
    parser.add_argument("--accounts", action="store_true", help="only clubs that keep accounts")
    given = parser.parse_args()
    seeds = filter(keeps_accounts if given.accounts else lambda _: True, count(given.first))
    endings = live_all(list(islice(seeds, given.count)), given.cores)
    story = next((each.story for each in endings if each.kind), None)
    print(*filter(None, (story, summary(endings))), sep="\n\n")
    sys.exit(bool(story) or share_held(endings) > MOST_HELD)
