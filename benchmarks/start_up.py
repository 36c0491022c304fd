"""How long the command takes to answer, beside a Python that does nothing."""

from bench import Bench, show_table
from measuring import measure

_ROUNDS = 20


def run(bench: Bench) -> None:
    rounds = [
        (measure("python", "-c", "pass"), bench.command("help", "duesbook", "--help"))
        for _ in range(_ROUNDS)
    ]
    bare, ours = (1000 * min(each).cpu_seconds for each in zip(*rounds, strict=True))
    rows = [
        ("`python -c pass`", f"{bare:.1f}", "1.00", ""),
        ("`duesbook --help`", f"{ours:.1f}", f"{ours / bare:.2f}", bench.at_most(5, ours / bare)),
    ]
    show_table("Starting", ("Command", "CPU ms", "Ratio", "Target"), rows)
