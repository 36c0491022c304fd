"""Random leases, the same on every run. Set DUESBOOK_SIMULATIONS to the number for a longer one."""

import calendar
import os
import random
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from itertools import pairwise

import pytest
import sqlalchemy as sa

from club import TREASURER
from duesbook_ledger.core.administration.closing import close_year
from duesbook_ledger.core.storage import schema
from duesbook_ledger.modules.leasing import tables
from duesbook_ledger.modules.leasing.nightly import run_nightly
from duesbook_ledger.modules.leasing.states import Step
from simulation.tenancy import DAY, STEPS, Tenancy, months_after, up

RUNS = int(os.environ.get("DUESBOOK_SIMULATIONS", "0"))


def pounds(pence):
    return Decimal(pence).scaleb(-2)


def in_pence(amount):
    return int(amount * 100)


class Story:
    """A book with one tenant, a clock that the story moves, and dice."""

    def __init__(self, club, seed, *, may_bring_in=False):
        self.club, self.dice, self.serial = club, random.Random(seed), 0
        dice = self.dice
        year, month = dice.choice([2023, 2024]), dice.choice([1, 1, 2, 12, dice.randint(1, 12)])
        day = dice.choice([1, 28, 29, 30, 31, dice.randint(1, 31)])
        start = date(year, month, min(day, calendar.monthrange(year, month)[1]))
        months = dice.choice([1, 1, 3, 12])
        whole = months_after(start, months * dice.randint(1, 24 // (months + 3) + 1)) - DAY
        end = dice.choice([None, whole, whole, start + dice.randint(0, 420) * DAY])
        rent = dice.choice([300000, 99999, dice.randint(100, 500000)])
        deposit = dice.choice([0, 200000, dice.randint(1, 500000)])
        rent_day = dice.choice([None, None, 1, 28, dice.randint(1, 28)])
        self.model = Tenancy(start, end, months, rent, deposit, dice.random() < 0.5, rent_day)
        self.go_to(start - dice.randint(0, 20) * DAY)
        advance, brought_in = "yes" if self.model.in_advance else "no", ""
        if may_bring_in and dice.random() < 0.25:
            self.go_to(min(start + dice.randint(1, 70) * DAY, end or date.max))
            brought_in = self.today
        terms = f"{start} | {end or ''} | {pounds(deposit)} | {months} | {rent_day or ''}"
        titles = "Start | End | Deposit | Pay Every | Rent Day"
        club.given(f"""
            # Members
            Member No | Name   | Paid By
            N1        | Neighbour
            P1        | Parent
            T1        | Tenant | {dice.choice(["", "P1"])}
            # Rooms
            Room | Monthly Rent
            R1   | {pounds(rent)}
            R2   | {pounds(rent + 1234)}
            # Leases
            Lease No | Room | Member No | {titles} | In Advance | Bill From
            L1 | R1 | T1 | {terms} | {advance} | {brought_in}
        """)

    def go_to(self, day):
        self.today, self.club.now = day, datetime.combine(day, time(12), UTC)

    def run_nightly(self):
        run_nightly(self.club.book, self.today, TREASURER)

    def type(self, sheet, *, must=False, **cells):
        """Post one row. If it doesn't go in, it must have written nothing."""
        self.serial += 1
        cells = {"Date": self.today, **cells, "Row ID": f"row{self.serial}", "Confirm": "yes"}
        cells = {title.replace("_", " "): str(cell) for title, cell in cells.items() if cell}
        text = f"# {sheet}\n{' | '.join(cells)}\n{' | '.join(cells.values())}"
        before = self.club.query("SELECT LastEventID FROM LedgerHead")
        others = [f"row{number}" for number in range(self.serial)]
        [row] = self.club.post(text, other_row_ids=others).rows
        print(self.today, sheet, cells, row.status, row.message)
        posted = row.status == "posted"
        assert posted or not must, row.message
        assert posted == (self.club.query("SELECT LastEventID FROM LedgerHead") != before)
        return posted

    def act(self, step, lease="L1", **cells):
        return self.type("Lease Actions", Lease_No=lease, Action=step, Reason="Agreed", **cells)

    def some_money(self):
        rent = self.model.rent
        usual = [rent, rent * self.model.months, self.model.deposit + 3 * rent, rent // 2]
        return self.dice.choice([*usual, self.dice.randint(1, 4 * rent)])

    def rows(self, table, *conditions):
        with self.club.book.reading() as connection:
            return connection.execute(table.select().where(*conditions).order_by(table.c[0])).all()

    def total(self, column, *conditions):
        with self.club.book.reading() as connection:
            query = sa.select(sa.func.sum(column)).where(*conditions)
            return in_pence(connection.scalar(query) or 0)

    def paid_back(self):
        adjustments = schema.credit_adjustments.c
        return -self.total(adjustments.Amount, adjustments.Kind == "refund")

    def settlement(self):
        last = self.rows(tables.settlements)[-1]
        figures = last.OpenBills, last.DepositRefund, last.RentRefund, last.StillOwing
        return tuple(map(in_pence, figures))


@pytest.mark.parametrize("seed", range(RUNS or 12))
def test_a_move_out_on_any_day_comes_to_what_the_tenant_works_out(club, seed):
    story = Story(club, seed)
    model, dice = story.model, story.dice
    story.act("Sign", must=True)
    model.sign(story.today)

    lease = "L1"
    if dice.random() < 0.4 and len(model.rent_bills) > 1 and model.months < 12:
        since, rent = dice.choice(model.rent_bills[1:4]).first, model.rent + dice.randint(1, 9999)
        story.act("Change Rent", Date=since, Monthly_Rent=pounds(rent), must=True)
        model.change_rent(since, rent)
    if model.end and dice.random() < 0.4:
        if dice.random() < 0.5:
            story.act("Renew", New_Lease_No="Slip", Monthly_Rent=1, must=True)
            story.act("Withdraw Renewal", must=True)
        lease, rent = "L2", model.rent + dice.randint(1, 9999)
        story.act("Renew", New_Lease_No=lease, Monthly_Rent=pounds(rent), must=True)
        model.renew(story.today, story.rows(tables.signings)[-1].EndDate, rent)
    runs_the_service = dice.random() < 0.5

    def wait_until(day):
        story.go_to(day)
        if runs_the_service:
            story.run_nightly()
        else:  # any post will do
            story.type("Payments", Member_No="N1", Amount=1, must=True)
        if model.end and day > model.end and not model.deposit:
            story.act("Stay On", lease, must=True)
        model.wait_until(day)

    span = ((model.end or model.start + 400 * DAY) - story.today).days
    out = story.today + dice.randint(0, span + 120) * DAY
    if dice.random() < 0.3:
        edge = months_after(model.start, dice.randint(1, 4)) - dice.randint(0, 2) * DAY
        out = dice.choice([edge, model.end or edge])
    out, paid_in = max(out, model.start - DAY) if lease == "L2" else out, 0
    for days in sorted(
        dice.randint(0, (out - story.today).days) for _ in range(dice.randint(0, 5))
    ):
        wait_until(max(story.today, out - timedelta(days)) if dice.random() < 0.5 else story.today)
        pence, named = story.some_money(), dice.random() < 0.6
        story.type(
            "Payments", Member_No="T1", Amount=pounds(pence), For_Lease=named and "L1", must=True
        )
        model.pay(story.today, pence, named=named)
        paid_in += pence

    wait_until(out)
    story.act("Request Move-out", lease, must=True)
    story.act("Handover", lease, must=True)
    model.hand_over(out, out)
    if out >= model.start and dice.random() < 0.5:
        units, price = dice.randint(0, 900), dice.randint(1, 9999)
        meter = {"Lease_No": lease, "Meter": "Water", "must": True}
        story.type("Readings", Reading=5, **meter)
        story.type("Readings", Reading=5 + units, Unit_Price=Decimal(price).scaleb(-4), **meter)
        model.charge(out, "water", up(units * price, 100))
    if dice.random() < 0.5:
        story.act("Deduct", lease, Amount=pounds(pence := dice.randint(1, 300000)), must=True)
        model.charge(out, "other", pence)
    for step in dice.choice([[], ["Settle", "Void"], ["Settle", "Approve", "Void"]]):
        story.act(step, lease, must=True)
    story.act("Settle", lease, must=True)
    story.act("Approve", lease, must=True)

    # A period's last bill is the one that counts. The withdrawn renewal was at 1 a month.
    latest = {b.PeriodStart: b for b in story.rows(tables.bills) if (b.MonthlyRent or 0) > 1}
    billed = [latest[day] for day in sorted(latest)]
    assert [(b.PeriodStart, b.PeriodEnd, in_pence(b.Amount)) for b in billed] == [
        (bill.first, bill.last, bill.amount) for bill in model.rent_bills
    ]
    assert all(one.PeriodEnd + DAY == other.PeriodStart for one, other in pairwise(billed))
    figures, charged = model.settlement()
    assert story.settlement() == figures

    _, deposit_back, rent_back, still_owing = figures
    assert story.act("Pay Refund", lease, Method="Cheque") == bool(deposit_back + rent_back)
    assert story.paid_back() == deposit_back + rent_back <= paid_in
    never_used = model.named + model.unnamed
    assert paid_in - story.paid_back() - never_used == charged - still_owing
    assert charged == story.total(schema.charges.c.Amount) + story.total(
        schema.charge_adjustments.c.Amount
    )


class Chaos(Story):
    """Anything that can be typed, legal or not, and some of it late."""

    def __init__(self, club, seed):
        super().__init__(club, seed, may_bring_in=True)
        self.leases, self.made, self.reading = ["L1"], 1, 0

    def state(self, lease):
        [record] = self.rows(tables.leases, tables.leases.c.LeaseNo == lease)
        steps = self.rows(tables.steps, tables.steps.c.LeaseID == record.LeaseID)
        return record, steps[-1].ToState if steps else "draft"

    def some_day(self):
        return self.today - self.dice.choice([0, 0, 0, 0, self.dice.randint(0, 60)]) * DAY

    def some_bill(self):
        return f"B{self.dice.randint(1, len(self.rows(tables.bills)) or 1):06}"

    def some_amount(self):
        return pounds(self.dice.choice([self.some_money(), self.model.rent // 10]))

    def step(self, step=None):
        dice = self.dice
        lease = dice.choice([self.leases[-1]] * 5 + self.leases) if not step else self.leases[-1]
        record, state = self.state(lease)
        day = self.today if step else self.some_day()
        if state == "active" and record.EndDate and day > record.EndDate:
            state = "expired"
        possible = STEPS[state]
        if state == "active" and record.EndDate:  # a renewal may be agreed before the end
            possible = possible | {"Renew": "renewed"}
        if state in ("active", "move-out requested", "expired"):
            possible = possible | dict.fromkeys(("Service Charge", "Stop Service Charge"), state)
        if state in ("active", "move-out requested", "expired", "closed"):
            possible = possible | {"Move Out and Settle": "moved out"}
        onward = [each for each in ("Sign", "Handover", "Settle") if each in possible]
        onward += ["Void", "Approve"] * (state in ("settling", "moved out"))
        step = step or dice.choice([*Step, *possible, *possible, *onward * 3])
        is_final = possible.get(step) == "void" or step == "Move Out and Settle"
        if is_final and dice.random() < 0.9:
            return False
        amount, new = self.some_amount(), f"L{self.made + 1}"
        cells = {
            "Change Rent": {"Monthly_Rent": pounds(self.model.rent * dice.randint(5, 15) // 10)},
            "Change Room": {"Room": dice.choice(["R1", "R2"])},
            "Renew": {"New_Lease_No": new},
            "Void Bill": {"Bill": self.some_bill()},
            "Negative Bill": {"Bill": self.some_bill(), "Amount": dice.choice([amount, None])},
            "Concession": {"Bill": dice.choice([self.some_bill(), None]), "Amount": amount},
            "Charge": {"Amount": amount},
            "Deduct": {"Amount": amount},
            "Service Charge": {"Amount": pounds(dice.randint(1, 9000))},
            "Pay Refund": {"Method": "Cheque"},
            "Request Move-out": {"Leaving_On": dice.choice([None, day + 30 * DAY])},
        }.get(step, {})
        if step in ("Change Rent", "Change Room", "Concession", "Charge") and day == self.today:
            day += dice.choice([0, dice.randint(1, 90)]) * DAY
        posted = self.act(step, lease, Date=day, **cells)
        if posted:
            assert step in possible, state
            by_time = (
                ("expired", "closed") if record.EndDate and record.EndDate < self.today else ()
            )
            assert self.state(lease)[1] in (possible[step], *by_time) or state == "expired"
            self.leases += [new] * (step == "Renew")
            self.made += step == "Renew"
            self.leases = [e for e in self.leases if self.state(e)[1] != "void"] or ["L1"]
            if step in ("Approve", "Move Out and Settle"):
                self.check_approval(record)
                if dice.random() < 0.4:
                    self.check_redrawing(lease)
        return posted

    def check_approval(self, lease):
        """The tenant is left owing what its settlement says, with no deposit or later rent."""
        [signed] = self.rows(tables.signings, tables.signings.c.LeaseID == lease[0])
        charges = self.rows(schema.charges, schema.charges.c.FirstLeaseID == signed.FirstLeaseID)
        kept = {each.ChargeID: each for each in self.rows(schema.charge_balances)}
        net = {each.ChargeID: each.Amount + kept[each.ChargeID].Adjusted for each in charges}
        owing = sum(amount - kept[number].Paid for number, amount in net.items())
        outside = schema.charges.c.LeaseID.is_(None), schema.charges.c.MemberID == signed.MemberID
        day = self.rows(tables.steps, tables.steps.c.Step == "Approve")[-1].StepDate
        for each in self.rows(schema.charges, *outside, schema.charges.c.StartDate <= day):
            owing += each.Amount + kept[each.ChargeID].Adjusted - kept[each.ChargeID].Paid
        assert in_pence(owing) == self.settlement()[-1]
        assert not any(net[each.ChargeID] for each in charges if each.Kind == "deposit")
        out = self.rows(tables.settlements)[-1].MovedOutOn
        later = self.rows(tables.bills, tables.bills.c.PeriodStart > out)
        assert not any(net[bill.ChargeID] for bill in later if (bill.MonthlyRent or 0) > 0)

    def check_redrawing(self, lease):
        """Voided and drawn up again at once, a settlement comes to the same."""
        before = self.settlement(), [each[:3] for each in self.rows(schema.charge_balances)]
        for step in ("Void", "Settle", "Approve"):
            self.act(step, lease, must=True)
        assert before == (self.settlement(), [e[:3] for e in self.rows(schema.charge_balances)])

    def pay(self):
        dice = self.dice
        names = [{}, {"For_Lease": dice.choice(self.leases)}, {"For_Bill": self.some_bill()}]
        payer = dice.choice(["T1", "T1", "P1"])
        cells = {"Date": self.some_day(), "Amount": pounds(self.some_money())}
        self.type("Payments", Member_No=payer, **cells, **dice.choice(names))

    def read_meter(self):
        dice = self.dice
        self.reading = max(1, self.reading + dice.randint(-20, 200))
        odd = dice.choice([{}, {}, {}, {"New_Meter": "yes"}, {"Corrects": "Misread"}])
        cells = {"Reading": self.reading, "Unit_Price": "0.3337", "Date": self.some_day(), **odd}
        self.type("Readings", Lease_No=self.leases[-1], Meter="Water", **cells)

    def correct(self):
        dice = self.dice
        payments, corrections = (len(self.rows(t)) for t in (schema.payments, schema.corrections))
        started = self.rows(schema.charges, schema.charges.c.StartDate <= self.today)
        kept = {each.ChargeID: each for each in self.rows(schema.charge_balances)}
        unpaid = [c for c in started if c.Amount + kept[c[0]].Adjusted > kept[c[0]].Paid]
        charge = dice.choice(unpaid + started[-1:]).ChargeID if started else 1
        payment = f"P{dice.randint(1, payments or 1)}"
        action, cells = dice.choice(
            [
                ("Reverse", {"Payment": payment}),
                ("Reverse", {"Correction": f"C{dice.randint(1, corrections or 1)}"}),
                ("Write Off", {"Charge": charge}),
                ("Write Off", {"Charge": charge, "Amount": self.some_amount()}),
                ("Reallocate", {"Payment": payment, "To_Member": dice.choice(["T1", "P1"])}),
                ("Waive", {"Charge": charge, "Amount": self.some_amount()}),
                ("Increase", {"Charge": charge, "Amount": self.some_amount()}),
                ("Refund", {"Amount": self.some_amount()}),
            ]
        )
        cells |= {"Member_No": dice.choice(["T1"] * 6 + ["P1"]), "Date": self.some_day()}
        self.type("Corrections", Action=action, Reason="Agreed", **cells)

    def charge_something_else(self):
        self.type("Charges", Member_No="T1", Amount=self.some_amount(), Description="Locker")

    def close_last_year(self):
        close_year(self.club.book, self.today.year - 1, TREASURER, confirm=True)

    def wait(self):
        self.go_to(self.today + self.dice.choice([1, 9, 30, 75]) * DAY)
        if self.dice.random() < 0.7:
            self.run_nightly()


@pytest.mark.parametrize("seed", range(RUNS or 2))
def test_whatever_is_typed_only_legal_steps_post_and_the_money_adds_up(club, seed):
    story = Chaos(club, seed)
    moves = {
        story.step: 10,
        story.pay: 5,
        story.wait: 5,
        story.correct: 5,
        story.read_meter: 2,
        story.charge_something_else: 0.5,
        story.close_last_year: 0.3,
    }
    leaving = ("Request Move-out", "Handover", "Settle", "Approve")
    for count, steps in [(3, ["Sign"]), (25, leaving), (15, [*leaving, "Pay Refund"])]:
        for move in story.dice.choices(list(moves), moves.values(), k=count):
            move()
        story.go_to(max(story.today, story.state(story.leases[-1])[0].StartDate - DAY))
        for step in steps:
            story.step(step)

    assert story.state(story.leases[-1])[1] in ("moved out", "void")
    assert story.paid_back() <= story.total(schema.payments.c.PaymentAmount)
