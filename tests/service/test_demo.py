import json
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import openpyxl
import pytest

from duesbook_service.demo import club as sample
from duesbook_service.demo.tour import FILES, run_demo


def test_the_demo_runs_twice_and_touches_nothing_that_was_there(start, duesbook):
    process = start("demo")
    shown, messages = process.communicate()
    assert (process.returncode, messages) == (0, "")
    assert "http://127.0.0.1:" in shown
    assert len(shown.splitlines()) < 70

    folder = Path("duesbook-demo")
    first = {path: path.read_bytes() for path in folder.iterdir()}
    assert {path.name for path in first} == set(FILES)
    for workbook in folder.glob("*.xlsx"):
        assert openpyxl.load_workbook(workbook).sheetnames

    duesbook("demo", "--db", "real.db", DUESBOOK_DB="real.db")
    assert {path: path.read_bytes() for path in first} == first
    assert {path.name for path in (folder / "run-2").iterdir()} == set(FILES)
    assert not Path("real.db").exists()


@pytest.mark.parametrize("today", ["2025-01-01", "2024-02-29", "2024-08-31"])
def test_only_the_three_mistakes_are_refused_whatever_the_day(duesbook, today):
    shown = []
    now = datetime.fromisoformat(today).replace(tzinfo=UTC)
    run_demo(Path(), lambda *lines: shown.extend(lines), lambda: now)
    first, second = (line.split()[1:] for line in shown if line.startswith("Rows "))
    assert (first, second) == (["72", "69", "0", "0", "3"], ["72", "0", "69", "0", "3"])

    call = ["report", "balances", "--db", "riverside.db", "--as-of", today, "--format", "json"]
    owing = {
        r["Member No"] for r in json.loads(duesbook(*call).stdout) if r["Outstanding"] != "0.00"
    }
    assert owing == {"M001", "M002", "M003", "M007", "M008"}


def test_no_sample_row_is_ever_dated_in_the_future():
    for today in (date(2027, 1, 1) + timedelta(days) for days in range(731)):
        cells = [c for rows in sample.rows(today).values() for row in rows for c in row.values()]
        assert max(cell for cell in cells if isinstance(cell, date)) <= today
