"""Microsoft's own T-SQL parser with the 2019 grammar, by way of the maxdop formatter."""

import re
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path


def syntax_errors(batches):
    """What the parser says of each batch that it rejects. One call parses them all."""
    if not batches:
        return {}
    maxdop = shutil.which("maxdop", path=sysconfig.get_path("scripts")) or shutil.which("maxdop")
    if not maxdop:
        raise RuntimeError("maxdop is missing: install duesbook with its `test` extra.")
    with tempfile.TemporaryDirectory() as folder:
        for number, batch in enumerate(batches):
            Path(folder, f"{number}.sql").write_text(batch, encoding="utf-8")
        # Copies are rewritten, because --check also fails on a file that is merely untidy.
        run = subprocess.run(
            [maxdop, "--parser-version", "2019", "--write", folder],
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    found = re.findall(r"(\d+)\.sql: could not be parsed[^.]*\. (.*)", run.stderr)
    if run.returncode != (1 if found else 0):
        raise RuntimeError(f"maxdop ended with {run.returncode}: {run.stderr}")
    return {batches[int(number)]: said for number, said in found}
