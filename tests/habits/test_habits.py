"""The habit simulation: its first few seeds, or a thousand with --long."""

import os

import pytest

from habits.seeds import MOST_HELD, live, live_all, share_held, summary

pytestmark = pytest.mark.sqlite_only


@pytest.mark.parametrize("seed", range(8))
def test_no_habit_doubles_or_loses_money(seed):
    ending = live(seed)
    assert not ending.kind, ending.story


@pytest.mark.long_only
def test_a_thousand_clubs_end_right_with_few_true_rows_held():
    endings = live_all(range(1000), os.cpu_count())
    print(summary(endings))
    assert [each.seed for each in endings if each.kind] == []
    assert share_held(endings) <= MOST_HELD
