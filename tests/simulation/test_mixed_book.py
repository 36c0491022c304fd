"""Dues, a lease and the shop in one book, row by row against the model of the shop.

A run is the same every time. Set DUESBOOK_SIMULATIONS to the number of books for a longer one.
"""

import os
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import partial
from random import Random
from typing import NamedTuple

import pytest
import sqlalchemy as sa

from club import TREASURER
from duesbook_ledger.core.administration.closing import close_year
from duesbook_ledger.core.reporting.catalogue import run_report
from duesbook_ledger.core.storage import catalogue, schema
from duesbook_ledger.core.verification import rebuild
from duesbook_ledger.modules.leasing.nightly import run_nightly
from duesbook_ledger.modules.shop import tables
from duesbook_ledger.modules.shop.expiry import release_expired
from simulation.model import Refused
from simulation.shop_model import Share, ShopModel, Standing, has_expired
from simulation.shopkeeper import (
    BUNDLES,
    FACILITIES,
    MEMBERS,
    PRICES,
    Shopkeeper,
    Typed,
    pounds,
)

BOOKS = int(os.environ.get("DUESBOOK_SIMULATIONS", 1))
DAYS_OPEN = 14 if BOOKS == 1 else 45
FIRST_DAY = date(2025, 10, 1)
IN_BATCHES = ("Order Actions", "Booking Actions", "Stored Value", "Stock", "Orders")
WITH_REASONS = (
    "Order Actions",
    "Booking Actions",
    "Stored Value",
    "Stock",
    "Coupons",
    "Corrections",
)
LAST_NUMBERS = sa.select(
    *(sa.select(sa.func.max(t.c[0])).scalar_subquery() for t in catalogue.POSTED)
)
NO_CHARGE = Standing(0, 0, {})

OPENING = """
    # Rates
    Membership Type | Year | Annual Fee
    Full            | 2025 | 60
    Full            | 2026 | 65
    # Rooms
    Room | Monthly Rent
    101  | 30
    # Leases
    Lease No | Room | Member No | Start      | Deposit
    L1       | 101  | M3        | 2025-10-01 | 20
    # Stock
    Product | Date       | Quantity | Location
    TIE     | 2025-01-01 | 60       | Main
    PIN     | 2025-01-02 | 60       | Bar
    # Points Rules
    From       | Points Earned | Point Value
    2024-01-01 | 2             | 0.05
"""


class Seen(NamedTuple):
    """What the model may learn of a row that was posted."""

    after: Standing
    day: date  # on which its money moved, which is never before the money was there
    points_taken: Fraction
    is_back_dated: bool


def tab(sheet, rows):
    titles = list(dict.fromkeys(title for cells in rows for title in cells))
    given = [{title: cell for title, cell in cells.items() if cell is not None} for cells in rows]
    lines = [" | ".join(str(cells.get(title, "")) for title in titles) for cells in given]
    return "\n".join([f"# {sheet}", " | ".join(titles), *lines, ""])


def pence(amount):
    return int(amount * 100)


class Run:
    def __init__(self, club, seed):
        self.club, self.random, self.outcomes = club, Random(seed), Counter()
        self.model = model = ShopModel(PRICES, BUNDLES, {"TALK"}, FACILITIES)
        self.keeper = Shopkeeper(self.random, model, self.standing)
        club.now = datetime(2025, 10, 1, 12, tzinfo=UTC)
        members = [{"Member No": each, "Name": f"Member {each}"} for each in MEMBERS]
        products = [
            {"Product": code, "Name": code, "Price": pounds(price)}
            | {"Stocked": "no" if code == "TALK" else None}
            | {"Parts": "; ".join(f"{p} x {n}" for p, n in BUNDLES.get(code, {}).items())}
            for code, price in PRICES.items()
        ]
        facilities = [
            {"Facility": code, "Name": code, "Capacity": places, "Hourly Price": pounds(price)}
            for code, (places, price) in FACILITIES.items()
        ]
        sheets = {"Members": members, "Products": products, "Facilities": facilities}
        club.given("".join(tab(*each) for each in sheets.items()) + OPENING)
        model.rules.append((date(2024, 1, 1), 2, 5))
        for product, place in (("TIE", "Main"), ("PIN", "Bar")):
            model.move_stock("Receive", product, place, 60, FIRST_DAY)(None)
        for member in MEMBERS[:4]:
            for action, pence in (("Bring In", 4000), ("Give Points", 30000)):
                cells = {"Member No": member, "Date": FIRST_DAY, "Action": action}
                club.given(tab("Stored Value", [cells | {"Amount": pounds(pence)}]))
                model.store(action, member, pence)(None)

    @property
    def today(self):
        return self.club.book.today()

    def rows(self, query):
        with self.club.book.reading() as connection:
            return connection.execute(query).all()

    def open_for_a_day(self):
        self.club.now += timedelta(days=self.random.randint(1, 360 // DAYS_OPEN))
        if self.random.random() < 0.6:
            self.run_the_nightly_jobs()
        if self.random.random() < 0.25:
            self.change_a_household_or_merge_two_records()
        if self.today > date(2026, 1, 20) and not self.outcomes["closed"]:
            self.run_the_nightly_jobs()  # as closing would
            self.outcomes["closed"] = close_year(self.club.book, 2025, TREASURER).changed
        for _ in range(4):
            self.type_some_rows()

    def type_some_rows(self):
        """Posted one at a time, they must fare as they would have in one workbook."""
        make, rows = self.keeper.kind_of_row(), []
        back = self.keeper.maybe(self.random.randint(1, 25), 0.12) or 0
        for _ in range(
            self.random.choice([1, 2, 4] if make == self.keeper.order_action else [1, 2])
        ):
            self.keeper.serial += 1
            rows.append(self.completed(make(self.today - timedelta(days=back), bool(back))))
        sheet = rows[0].sheet
        if sheet not in IN_BATCHES or len(rows) == 1:
            self.post(rows[0], bool(back))
            return
        # A workbook applies a day's cancellations first, and its stocktakes last.
        turns = {"Cancel": -1, "Count": 1}
        rows.sort(key=lambda row: turns.get(row.cells.get("Action"), 0))
        together = self.club.post(tab(sheet, [row.cells for row in rows]), None, check=True)
        for row, foreseen in zip(rows, together.rows, strict=True):
            result = self.post(row, bool(back))
            if result.status == "posted":  # a workbook tries its other rows again at the end
                assert (foreseen.status, foreseen.message) == (result.status, result.message)

    def completed(self, row):
        """With a Row ID, and the numbers that only the book knows."""
        cells = row.cells | {"Confirm": "yes", "Row ID": f"R{self.keeper.serial}"}
        if row.sheet in WITH_REASONS:  # which tell apart rows that are otherwise alike
            cells["Reason"] = f"Minute {self.keeper.serial}"
        for title, table in (("Charge", schema.charges), ("Correction", schema.corrections)):
            if title in cells:
                query = sa.select(table.c[0], schema.members.c.MemberNo).join_from(
                    table, schema.members
                )
                if table is schema.charges:
                    kept = schema.charge_balances.c
                    query = query.join_from(table, kept.Paid.table).where(
                        table.c.Amount + kept.Adjusted > kept.Paid
                    )
                number, member = self.keeper.recent(sorted(self.rows(query)) or [(1, "M1")])
                cells |= {title: f"{'C' * (title != 'Charge')}{number}", "Member No": member}
        return row._replace(cells=cells)

    def post(self, row, is_back_dated=False):
        text, extent, before = tab(row.sheet, [row.cells]), self.extent(), self.standing(row.sale)
        try:
            done = row.judge(before) if row.judge else None
            expected = "posted"
        except Refused:
            expected = "refused"
        [result] = self.club.post(text, None).rows
        print(f"{self.today}\n{text}{result.status}: {result.message}\n")
        self.outcomes[row.sheet, row.cells.get("Action"), str(result.status)] += 1
        is_posted = result.status == "posted"
        if not is_posted:
            assert self.extent() == extent
        if row.judge:
            # The model knows neither dates, nor how much credit is free.
            is_unsure = is_back_dated or row.cells.get("Action") == "From Credit"
            assert result.status == expected or (is_unsure and not is_posted)
        if is_posted and row.judge:
            done(self.seen(row.sale, is_back_dated))
        elif is_posted and row.sheet == "Payments":
            self.model.received += pence(Fraction(row.cells["Amount"]))
        self.keeper.lease_steps += is_posted and row.sheet == "Lease Actions"
        return result

    def run_the_nightly_jobs(self):
        model, today = self.model, self.today
        late = [
            n for n, o in model.orders.items() if (o.expires or today) < today and not o.expired
        ]
        stood = {number: self.standing(number) for number in late}
        lapsed = release_expired(self.club.book, today, TREASURER)
        print(f"{today}: {lapsed}\n")
        steps, orders = tables.order_steps, tables.orders
        query = sa.select(orders.c.OrderNo).join(steps).where(steps.c.Step == "Expire")
        expired = [each for (each,) in self.rows(query.order_by(steps.c[0])) if each in stood]
        for number, before in stood.items():
            order = model.orders[number]
            is_due = before.unpaid + before.written_off and any(e.waiting for e in order.lines)
            # Money that one expiry frees can pay for the next order, and so save it.
            assert bool(is_due) == (number in expired) or (is_due and expired)
        for number in expired:
            model.expire(model.orders[number], self.before_expiry(number), self.seen(number, True))
        holds = [each for each in model.bookings.values() if has_expired(each, today)]
        for each in holds:
            each.state = "expired"
        assert lapsed == (len(expired), len(holds))
        self.outcomes["expired"] += len(expired)
        run_nightly(self.club.book, today, TREASURER)

    def before_expiry(self, number):
        steps, orders = tables.order_steps, tables.orders
        query = sa.select(sa.func.max(steps.c.EventID)).join(orders)
        [(event_id,)] = self.rows(query.where(orders.c.OrderNo == number))
        return self.standing(number, event_id - 1)

    def change_a_household_or_merge_two_records(self):
        people = [each for each in MEMBERS if each not in self.model.merged]
        member, other = self.random.sample(people, 2)
        if len(people) > 3 and self.random.random() < 0.5:
            row = Typed("Merges", {"Member No": member, "Into": other, "Reason": "Twice"})
            if self.post(row).status == "posted":
                self.model.merge(member, other)
        else:
            cells = {"Member No": member, "Name": f"Member {member}", "Confirm": "yes"}
            cells["Paid By"] = self.keeper.maybe(other, 0.7) or "(clear)"
            print(cells, self.club.post(tab("Members", [cells]), None).rows[0].message, "\n")

    def extent(self):
        return self.rows(LAST_NUMBERS), self.rows(schema.holdings.select())

    def charge_of(self, number):
        orders, bookings, steps = (
            tables.orders,
            tables.bookings,
            tables.booking_steps,
        )
        query = sa.select(orders.c.ChargeID).where(orders.c.OrderNo == number)
        if number in self.model.bookings:
            query = sa.select(sa.func.max(steps.c.ChargeID)).join(bookings)
            query = query.where(bookings.c.BookingNo == number)
        return self.rows(query)[0][0]

    def standing(self, number, last_event=2**30):
        if not number or not (charge := self.charge_of(number)):
            return NO_CHARGE

        def of_charge(table, query):
            return self.rows(query.where(table.c.ChargeID == charge, table.c.EventID <= last_event))

        made, changes = schema.allocations, schema.charge_adjustments
        query = sa.select(made, schema.credits.c.Kind, schema.members.c.MemberNo)
        query = query.join_from(made, schema.credits).join_from(schema.credits, schema.members)
        shares = {}
        for each in of_charge(made, query.order_by(made.c[0])):
            first = each.UndoesAllocationID or each.PaymentAllocationID
            stood = shares[first].pence if first in shares else 0
            shares[first] = Share(each.Kind, each.MemberNo, stood + pence(each.AllocatedAmount))
        adjustments = of_charge(changes, changes.select())
        worth = sum(
            e.Amount for e in of_charge(schema.charges, schema.charges.select()) + adjustments
        )
        lost = -sum(e.Amount for e in adjustments if e.Kind in ("write-off", "recovery"))
        return Standing(pence(worth) - sum(e.pence for e in shares.values()), pence(lost), shares)

    def seen(self, number, is_back_dated):
        if not number:
            return None
        tenders, steps = tables.tenders.c, tables.order_steps.c
        query = sa.select(tenders.TenderDate).where(tenders.ChargeID == self.charge_of(number))
        days = self.rows(query.order_by(tenders.TenderID.desc()).limit(1))
        points = self.rows(sa.select(steps.Points).order_by(steps.OrderStepID.desc()).limit(1))
        taken = -Fraction(points[0][0] or 0) if points else 0
        return Seen(self.standing(number), days[0][0] if days else None, taken, is_back_dated)

    def agrees_with_the_model(self):
        """Every agent's share of every resource, added up from the journal alone."""
        model, has = self.model, Counter()
        names = {f"product:{p[0]}": p.ProductCode for p in self.rows(tables.products.select())}
        names |= {f"coupon:{c[0]}": c.CouponCode for c in self.rows(tables.coupons.select())}
        people = {m[0]: model.person(m.MemberNo) for m in self.rows(schema.members.select())}
        for e in self.rows(schema.entries.select()):
            resource = names.get(e.ResourceCode, e.ResourceCode.partition(":")[0])
            for account, member, sign in ((e.FromAccount, e.FromMemberID, -1), (*e[7:9], 1)):
                owner = people[member] if account in ("stored balances", "points held") else None
                account = "suppliers" if account == "stock differences" else account
                has[resource, account, owner] += sign * Fraction(e.Quantity)

        should = {(product, f"stock:{at}", None): n for (product, at), n in model.stock.items()}
        should |= {(p, "suppliers", None): -n for p, n in model.supplied.items()}
        for where, account in (("on_the_way", "in transit"), ("kept", "customers")):
            should |= {(p, account, None): n for p, n in model.goods(where).items()}
        should |= {("points", "points held", who): n for who, n in model.points.items()}
        should |= {
            (code, "coupons held", None): Fraction(each.value * each.live, 100)
            for code, each in model.coupons.items()
        }
        lines = [line for order in model.orders.values() for line in order.lines]
        bookings = model.bookings.values()
        owed = {("stored balances", who): n for who, n in model.balances.items()} | {
            ("orders not shipped", None): sum(line.price * line.waiting for line in lines),
            ("income:sales", None): model.sold,
            ("income:bookings", None): sum(each.worth for each in bookings),
        }
        should |= {("GBP", *agent): Fraction(-n, 100) for agent, n in owed.items()}
        used = (each for each in bookings if each.state == "fulfilled")
        minutes = sum((e.ends - e.starts) // timedelta(minutes=1) * e.places for e in used)
        should["slot", "customers", None] = minutes
        accounts = {account for _, account, _ in should}
        assert {agent: n for agent, n in has.items() if n and agent[1] in accounts} == {
            agent: n for agent, n in should.items() if n
        }

        kept = self.rows(schema.holdings.select().where(schema.holdings.c.Account == "committed"))
        assert Counter({names[e.ResourceCode]: e.Quantity for e in kept}) == model.goods("waiting")
        paid = self.rows(sa.select(schema.payments.c.PaymentAmount))
        assert sum(pence(amount) for (amount,) in paid) == model.received
        self.conserves_the_value_of_stock()

    def conserves_the_value_of_stock(self):
        """All that was paid for is on the shelves, or has been sold or lost."""
        moves, paid, deliveries, on_hand = tables.stock_moves, Counter(), Counter(), Counter()
        query = sa.select(tables.products.c.ProductCode, *moves.c["Quantity", "UnitCost"])
        for code, quantity, cost in self.rows(query.join_from(moves, tables.products)):
            paid[code] += quantity * (cost or 0)
            deliveries[code] += 1  # each is rounded to the penny
        table = run_report(self.club.book, "stock-value", since=date(2025, 1, 1))
        for code, _, opening, *flows, closing, count, _, _ in table.rows:
            assert opening == 0 <= closing == sum(flows)
            assert abs(flows[1] - paid[code]) < Decimal("0.01") * deliveries[code]
            assert count == self.model.on_hand(code)
            on_hand[code] = closing
        for each in self.club.report("stock-batches", "Product", "Value"):
            on_hand[each.split(" | ")[0]] -= Decimal(each.split(" | ")[1] or 0)
        assert not any(on_hand.values())
        sheet = dict(e.split(" | ") for e in self.club.report("balance-sheet", "Account", "Amount"))
        assert Decimal(sheet.get("Stock on hand", 0)) == sum(row[-4] for row in table.rows)

    def give_everything_back(self):
        for number, order in self.model.orders.items():
            for action, place in (("Cancel", None), ("Return", "Main")):
                if any(line.open_to(action) for line in order.lines):
                    terms = number, action, self.today, None, None, place
                    cells = {"Order No": number, "Date": self.today, "Action": action}
                    cells["Location"] = place
                    judge = partial(self.model.move_goods, *terms)
                    self.post(
                        Typed(
                            "Order Actions",
                            cells | {"Confirm": "yes", "Reason": "Closing down"},
                            judge,
                            number,
                        )
                    )
            assert not any(share.pence for share in self.standing(number).shares.values())

    def projections(self):
        holdings = Counter(row[1:] for row in self.rows(schema.holdings.select()))
        return holdings, sorted(self.rows(schema.charge_balances.select()))


@pytest.mark.parametrize("seed", range(BOOKS))
def test_a_mixed_book_conserves_every_resource_and_agrees_with_the_model(club, seed):
    run = Run(club, seed)
    for day in range(DAYS_OPEN):
        run.open_for_a_day()
        if day % 8 == 7:
            run.agrees_with_the_model()
    run.give_everything_back()
    run.agrees_with_the_model()
    print(sorted(run.outcomes.items(), key=str))

    live = run.projections()
    for table in (schema.holdings, schema.charge_balances):
        club.book.write(lambda connection, table=table: connection.execute(table.delete()))
    assert rebuild(club.book, TREASURER) == sum(map(len, live))
    assert run.projections() == live
