"""The CPU time and peak memory of one command, as the operating system counted them.

A child's peak memory starts from its parent's, which here holds a whole generated history. So this
file is also run as a script: a small go-between that starts the command and reports on it.
"""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

_RSS_UNITS_PER_MIB = 2**20 if sys.platform == "darwin" else 2**10
_LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"  # hledger reads by it


class CommandError(Exception):
    """It ends one part of the benchmark."""


class Cost(NamedTuple):
    cpu_seconds: float
    peak_mib: float
    output: str


def installed(name: str) -> str | None:
    """Where a program is: beside this Python, or else on the path."""
    return shutil.which(name, path=Path(sys.executable).parent) or shutil.which(name)


def measure(name: str, *arguments: str | Path) -> Cost:
    if not (program := installed(name)):
        raise CommandError(f"{name} is not installed. Run: pip install -e '.[bench]'")
    environment = {k: v for k, v in os.environ.items() if not k.startswith("DUESBOOK_")}
    with tempfile.TemporaryDirectory() as folder:
        figures = Path(folder, "figures.json")
        done = subprocess.run(
            [sys.executable, __file__, figures, program, *arguments],
            capture_output=True,
            encoding="utf-8",
            env=environment | {"LC_ALL": _LOCALE},
        )
        if done.returncode:
            raise CommandError(f"{name} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        cpu_seconds, peak_mib = json.loads(figures.read_text())
    return Cost(cpu_seconds, peak_mib, done.stdout)


if __name__ == "__main__":
    status = subprocess.call(sys.argv[2:])
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    cost = [used.ru_utime + used.ru_stime, used.ru_maxrss / _RSS_UNITS_PER_MIB]
    Path(sys.argv[1]).write_text(json.dumps(cost))
    sys.exit(status)
