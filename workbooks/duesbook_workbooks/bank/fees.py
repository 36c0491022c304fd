"""Each line's amount and fee. Whether a fee has already come off is proved, or asked."""

from collections.abc import Sequence
from decimal import Decimal

from duesbook_ledger.core.values.money import ZERO
from duesbook_workbooks.bank import balances
from duesbook_workbooks.bank.entries import StatementError
from duesbook_workbooks.bank.questions import Choice
from duesbook_workbooks.bank.sorting import Row
from duesbook_workbooks.bank.table import Table
from duesbook_workbooks.bank.vocabulary import Field
from duesbook_workbooks.cells import quoted

_CHOICES = (Choice.FEE_APART, Choice.FEE_INCLUDED)
_BY_NET = "By Net"
_AFTER = "After"  # the amount is what arrived at the other end


def settle_amounts(table: Table, rows: Sequence[Row]) -> None:
    for row in rows:
        row.amount = abs(row.figure) if row.way == Choice.MONEY_IN else -abs(row.figure)
    costs = _costs(table, rows)
    if table.layout.fee == _BY_NET:
        costs = {row.number: _kept(table, row, costs[row.number]) for row in rows}
    charged = [row for row in rows if costs[row.number]]
    usual = _usual_way(table, rows, costs) if charged else None
    for row in charged:
        cost, way = costs[row.number], usual
        if (shown := _cost_by_net(table, row, cost)) is not None:
            cost, way = shown, Choice.FEE_APART
        elif way is None:
            at = table.columns.of(Field.FEE)[0]
            prompt = (
                f"Does {quoted(table.columns.name(at))} come out of the account apart from the "
                "amount, or does the amount allow for it already?"
            )
            table.ask(row.number, at, "fee", prompt, _CHOICES)
        if shown is None and cost < 0 and row.balance is None:
            cost = -cost if _is_charged(table, row) else cost
        included = way == Choice.FEE_INCLUDED or (way == _AFTER and row.amount > 0)
        change = row.amount if included else row.amount - cost
        # What a provider takes back is known by its payment's amount, so its fee is kept apart too.
        is_apart = (cost > 0 and row.amount > 0) or (table.layout.provider and row.amount < 0)
        row.fee = cost if is_apart else ZERO
        row.amount = change + row.fee
    table.stop_if_asked()


def _kept(table: Table, row: Row, listed: Decimal) -> Decimal:
    """All that lies between the amount and the net, such as tax on the fee."""
    if (net := table.figure(row.number, Field.NET)) is None:
        return listed
    cost = row.amount - net.number
    if row.amount * net.number < 0 and abs(cost) != abs(listed):
        raise StatementError(
            f"in row {row.number}, the net amount has the wrong sign; download it again"
        )
    return cost


def _is_charged(table: Table, row: Row) -> bool:
    at, ways = table.columns.of(Field.FEE)[0], (Choice.MONEY_IN, Choice.MONEY_OUT)
    if (answer := table.answer(at, "other sign", ways)) is None:
        prompt = "This fee has the other sign than the rest. Was it given back (in), or paid (out)?"
        table.ask(row.number, at, "other sign", prompt, ways)
    return answer == Choice.MONEY_OUT


def _costs(table: Table, rows: Sequence[Row]) -> dict[int, Decimal]:
    """Above zero for a fee that was charged, and below for one that was given back."""
    fees = {
        row.number: sum((each.number for each in table.figures(row.number, Field.FEE)), ZERO)
        for row in rows
    }
    charged = [row for row in rows if fees[row.number]]
    first = next((row for row in charged if row.amount > 0), next(iter(charged), None))
    return {n: -fee for n, fee in fees.items()} if first and fees[first.number] < 0 else fees


def _cost_by_net(table: Table, row: Row, cost: Decimal) -> Decimal | None:
    if (net := table.figure(row.number, Field.NET)) is None:
        return None
    shown = row.amount - (-net.number if row.amount * row.figure < 0 else net.number)
    return shown if abs(shown) == abs(cost) else None


def _usual_way(table: Table, rows: Sequence[Row], costs: dict[int, Decimal]) -> str | None:
    columns = table.columns
    if table.layout.fee:
        return table.layout.fee
    if columns.of(Field.NET) and columns.of(Field.NET) == columns.of(Field.AMOUNT):
        return Choice.FEE_INCLUDED
    moves = balances.changes(
        rows, lambda row, change: change in (row.amount, row.amount - costs[row.number])
    )
    shown = {moves[r.number] == r.amount for r in rows if costs[r.number] and r.number in moves}
    if len(shown) == 1:
        return Choice.FEE_INCLUDED if shown.pop() else Choice.FEE_APART
    return table.answer(columns.of(Field.FEE)[0], "fee", _CHOICES)
