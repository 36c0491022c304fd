"""A generated club's history, posted to a book. Each size is made once, and shared by the parts."""

from functools import cache, cached_property
from pathlib import Path

import history
from bench import Bench, start_book
from measuring import Cost


class Club:
    def __init__(self, bench: Bench, members: int) -> None:
        self.members, self.payments = members, members * history.PAYMENTS_PER_MEMBER
        self.book, self.workbook = Path(f"club-{members}.db"), Path(f"club-{members}.xlsx")
        self._bench = bench
        history.write_workbook(history.generate(members), self.workbook)
        start_book(self.book)
        self.post = self.run("post", "post", self.workbook)

    def run(self, name: str, *arguments: str | Path) -> Cost:
        return self._bench.command(self.named(name), "duesbook", *arguments, "--db", self.book)

    def named(self, measurement: str) -> str:
        if self.members == self._bench.members:
            return measurement
        return f"{measurement}-{'large' if self.members > self._bench.members else 'small'}"

    @cached_property
    def verify(self) -> Cost:
        return self.run("verify", "verify")

    @cached_property
    def balances(self) -> Cost:
        return min(self.run("balances", "report", "balances") for _ in range(3))


club_of = cache(Club)
