"""Random deliveries, sales, returns and losses, typed in any order, against a queue of items."""

from datetime import date, timedelta
from decimal import Decimal
from random import Random

import pytest

from books.rows import row


@pytest.mark.parametrize("seed", range(2))
def test_stock_is_worth_what_the_items_left_in_the_queue_cost(club, seed):
    random, posted = Random(seed), []
    club.given(row("Products", product="ALE", name="Ale", price=4))
    days = [date(2025, 12, 1) + timedelta(days=n) for n in range(60)]
    for day in sorted(days, key=lambda each: each + timedelta(days=random.randint(0, 12))):
        kind = random.choice(["buy", "buy", "sell", "sell", "sell", "return", "lose"])
        count, cost = random.randint(1, 9), Decimal(random.randint(50, 300)) / 100
        cells = {"date": day, "product": "ALE"}
        typed = {
            "buy": row("Stock", **cells, quantity=count, unit_cost=cost),
            "lose": row("Stock", **cells, quantity=-count),
            "sell": row("Sales", **cells, quantity=count),
            "return": row("Sales", **cells, quantity=-1),
        }[kind]
        if club.post(typed, None).rows[0].status == "posted":
            posted.append((day, kind, count, cost))

    shelf, sold, lost, latest, bought = [], [], [], 0, 0  # each item is its day and its cost
    for day, kind, count, cost in sorted(posted):
        if kind == "buy":
            shelf, latest, bought = shelf + [(day, cost)] * count, cost, bought + count * cost
        elif kind == "return" and sold:
            shelf = sorted([*shelf, sold.pop()])
        elif kind == "return":
            shelf.append((day, latest))
            lost.append((day, -latest))
        else:
            (sold if kind == "sell" else lost).extend(shelf[:count])
            shelf = shelf[count:]
        worth = sum(cost for _, cost in shelf)
        assert bought == worth + sum(cost for _, cost in sold + lost)
        [closing] = club.report("stock-value", "Closing", as_of=str(day))
        assert Decimal(closing) == worth
    assert len(posted) > 25 and not club.faults()
