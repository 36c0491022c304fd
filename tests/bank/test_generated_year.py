import runpy
from pathlib import Path

import pytest

GENERATOR = Path(__file__).parents[2] / "benchmarks" / "bank_year.py"


@pytest.mark.parametrize(("accounts", "share"), [(True, 0.9), (False, 0.8)])
def test_a_generated_year_is_mostly_automatic_and_has_no_wrong_match(tmp_path, accounts, share):
    run = runpy.run_path(str(GENERATOR))["run"]
    january, *later = run(tmp_path / "book.db", 1, 200, accounts=accounts)
    assert sum(month.misled + month.wrong for month in (january, *later)) == 0
    assert sum(month.automatic for month in later) >= share * sum(month.lines for month in later)
