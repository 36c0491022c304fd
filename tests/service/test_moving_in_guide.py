"""The guide's own sample files and commands, taken from the page and run in order."""

import json
import re
import shlex
from pathlib import Path

GUIDE = Path(__file__).parents[2] / "docs" / "moving-in.md"


def test_the_guide_moves_a_club_in(duesbook):
    page = GUIDE.read_text(encoding="utf-8")
    for name, content in re.findall(r"`([^`\n]+)`:\n\n```csv\n(.*?)```", page, re.DOTALL):
        Path(name).write_text(content, encoding="utf-8")
    for block in re.findall(r"```sh\n(.*?)```", page, re.DOTALL):
        for line in block.splitlines():
            program, *arguments = shlex.split(line, comments=True)
            assert program == "duesbook"
            duesbook(*arguments, status=int("# exit status 1" in line))

    def answer(*arguments):
        return json.loads(duesbook(*arguments).stdout)

    assert answer("renew", 2025, "--check", "--json")["posted"] == 0
    members = answer("report", "members", "--as-of", "2025-09-30", "--format", "json")
    assert [(each["Name"], each["Status"], each["Outstanding"]) for each in members] == [
        ("Ada Okafor", "in arrears", "150.00"),
        ("Chidi Okafor", "paid up", "0.00"),
        ("Marek Novak", "paid up", "0.00"),
        ("Eva Novak", "paid up", "0.00"),
        ("Tom Reed", "paid up", "0.00"),
    ]

    grid = Path("subs.csv")
    grid.write_text(grid.read_text().replace("3,45,-,", "3,45,45,"))
    again = answer("post", grid, "--grid", 2025, "--json")
    assert (again["posted"], again["already_posted"]) == (1, 5)
