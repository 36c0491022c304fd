"""The club's files, where each row remembers which true money it was meant to tell of."""

import json
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal

from duesbook_workbooks.cells import Tab
from habits.truth import FIRST_DAY, LAST_DAY, YEAR, Money

ANSWER_COLUMNS = ("Confirm", "Same As", "Replaces")
GRID = "Monthly"


@dataclass(frozen=True, eq=False)
class Telling:
    """What a row or a callback says of some money, rightly or not."""

    money: Money
    member_no: str
    day: date
    amount: Decimal
    method: str | None = None
    reference: str | None = None
    slip_of: "Telling | None" = None  # what should have been typed

    @property
    def is_net(self):
        return not self.slip_of and self.amount != self.money.amount

    @property
    def tab(self):
        return "Donations" if self.money.is_gift else "Payments"

    @property
    def cells(self):
        typed = self.member_no, self.day, self.amount, self.method, self.reference
        return dict(zip(("Member No", "Date", "Amount", "Method", "Reference"), typed, strict=True))

    def __str__(self):
        cells = self.member_no, f"{self.day:%d %b %Y}", self.amount, self.method, self.reference
        said = " | ".join(str(cell or "") for cell in cells)
        return said + (f" (a slip for {self.money})" if self.slip_of else "")


@dataclass(eq=False)
class Row:
    telling: Telling
    row_id: str | None = None
    answers: dict[str, str] = field(default_factory=dict)
    mends: Telling | None = None  # the slip that stood here

    def copy(self):
        return replace(self, answers=dict(self.answers))

    def mend(self):
        self.mends, self.telling = self.telling, self.telling.slip_of

    def __str__(self):
        extras = [self.row_id, *(f"{title}={cell}" for title, cell in self.answers.items())]
        return "  ".join([str(self.telling), *filter(None, extras)])


@dataclass(eq=False)
class Workbook:
    name: str
    has_row_ids: bool = False
    tabs: dict[str, list[Row]] = field(default_factory=dict)

    @property
    def rows(self):
        return [row for rows in self.tabs.values() for row in rows]

    def copy(self, name):
        tabs = {tab: [row.copy() for row in rows] for tab, rows in self.tabs.items()}
        return Workbook(name, self.has_row_ids, tabs)

    def cells(self):
        """Its tabs, and the rows behind each tab's name and row number. A grid's has several."""
        tabs, places = [], {}
        for name, rows in self.tabs.items():
            tab, lines = _grid(rows) if name == GRID else self._list(name, rows)
            tabs.append(tab)
            places |= {(name, number): line for number, line in enumerate(lines, 2)}
        return tabs, places

    def _list(self, name, rows):
        headers = [*rows[0].telling.cells, *ANSWER_COLUMNS]
        cells = [headers + ["Row ID"] * self.has_row_ids]
        for row in rows:
            typed = list(row.telling.cells.values())
            answers = [row.answers.get(title) for title in ANSWER_COLUMNS]
            cells.append(typed + answers + [row.row_id] * self.has_row_ids)
        return Tab(name, cells), [[row] for row in rows]


def _grid(rows):
    months = [date(YEAR, month, 1) for month in range(FIRST_DAY.month, LAST_DAY.month + 1)]
    by_member = {}
    for row in sorted(rows, key=lambda row: row.telling.day):
        by_member.setdefault(row.telling.member_no, []).append(row)
    cells = [["Member No", *(f"{month:%b}" for month in months)]]
    for member_no, own in by_member.items():
        amounts = {row.telling.day: row.telling.amount for row in own}
        cells.append([member_no, *map(amounts.get, months)])
    return Tab(GRID, cells, grid_year=YEAR), list(by_member.values())


def statement(all_lines, balance, first, last, *, with_balance):
    """The bank's download for a period, and the lines in it. `balance` is the year's first."""
    text, shown = ["Date,Type,Description,Amount" + ",Balance" * with_balance], []
    for line in all_lines:
        balance += line.amount
        if first <= line.day <= last:
            cells = f"{line.day:%d/%m/%Y},{line.kind},{line.text},{line.amount:.2f}"
            text.append(cells + f",{balance:.2f}" * with_balance)
            shown.append(line)
    return "\r\n".join([*text, ""]).encode(), shown


def callback(money):
    data = {
        "transaction": money.serial,
        "member_no": money.member.number,
        "amount": f"{money.amount:.2f}",
        "currency": "GBP",
        "fee": f"{money.fee:.2f}",
    }
    sent = f"{money.day}T10:00:00Z"
    return json.dumps({"type": "payment.succeeded", "timestamp": sent, "data": data})
