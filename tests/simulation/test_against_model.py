"""Random workbooks are posted to a real book and to the model, and the two must always agree.

The model knows nothing of corrected rates, nor of a plan's fee that is increased or cut short. Once
a book has had one, late in its run, it need only preview truly, take no row twice, and verify.

A run is the same every time. Set DUESBOOK_SIMULATIONS to the number of books for a longer one.
"""

import os
import tempfile
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import sqlalchemy as sa
from hypothesis import HealthCheck, Phase, event, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from club import NOW, Club, statuses
from duesbook_ledger.core.reporting.catalogue import run_report
from duesbook_ledger.core.storage.schema import allocations, credits, payments
from simulation.model import Model

MEMBERS = ("M1", "M2", "M3", "M4")
NAMES = ("Ada Okafor", "Ben Patel", "Cara Jones", "Dev Singh")
YEARS = (2024, 2025, 2026)
FEES = {
    (name, year): fee + 1000 * (year - 2024)
    for name, fee in [("Full", 10000), ("Junior", 4550), ("Family", 25000)]
    for year in YEARS
}
FIRST_DAY, TODAY, FAR_AHEAD = date(2023, 12, 1), NOW.date(), date(2030, 1, 1)
ROUND_AMOUNTS = (1000, 1000, 2000, 2000, 4550, 5000, 10000, 11000, 25000)

# The model's name for each cell, and the column that it is typed in.
SHEETS = {
    "Opening Balances": {
        "member": "Member No",
        "day": "Date",
        "owing": "Owing",
        "credit": "Credit",
        "year": "Year",
    },
    "Subscriptions": {
        "member": "Member No",
        "year": "Year",
        "membership_type": "Membership Type",
        "start": "From",
        "percent": "Discount",
        "due": "Due Date",
    },
    "Charges": {
        "member": "Member No",
        "day": "Date",
        "amount": "Amount",
        "reason": "Description",
        "due": "Due Date",
    },
    "Payments": {
        "member": "Member No",
        "day": "Date",
        "amount": "Amount",
        "reference": "Reference",
        "year": "For Year",
    },
    "Corrections": {
        "action": "Action",
        "reason": "Reason",
        "member": "Member No",
        "day": "Date",
        "amount": "Amount",
        "reference": "Payment",
        "number": "Correction",
        "charge": "Charge",
        "year": "Year",
        "to_year": "To Year",
        "to_member": "To Member",
    },
}
SHEET_OF = {
    "bring_in": "Opening Balances",
    "subscribe": "Subscriptions",
    "charge": "Charges",
    "pay": "Payments",
}
ACTIONS = {
    "reverse_payment": "Reverse",
    "reverse_correction": "Reverse",
    "refund": "Refund",
    "donate": "Donate",
    "waive": "Waive",
    "write_off": "Write Off",
    "increase": "Increase",
    "reallocate": "Reallocate",
}


@dataclass
class Row:
    rule: str  # the model's method
    cells: dict
    serial: int
    confirm: bool = False

    @property
    def sheet(self):
        return SHEET_OF.get(self.rule, "Corrections")

    def turn(self, model):
        """Opening balances, then charges, then money; each by date, and payers first on a tie."""
        cells, place = self.cells, (list(SHEETS).index(self.sheet), self.serial)
        waits = self.rule in ("bring_in", "subscribe")
        waits &= model.person(cells["member"]) in model.payers
        day = cells.get("day") or cells["start"] or date(cells["year"], model.first_month, 1)
        return {"bring_in": 0, "subscribe": 1, "charge": 1}.get(self.rule, 2), day, waits, place

    def typed(self, with_id):
        cells = {"action": ACTIONS.get(self.rule), "reason": f"Minute {self.serial}", **self.cells}
        forms = {"percent": "{}%".format, "number": "C{}".format}
        forms |= dict.fromkeys(["amount", "owing", "credit"], pounds)
        texts = [forms.get(k, str)(cells[k]) if cells.get(k) else "" for k in SHEETS[self.sheet]]
        confirm = "yes" if cells.get("confirm", self.confirm) else ""
        return " | ".join([*texts, confirm, f"R{self.serial}" if with_id else ""])


def pounds(pence):
    return f"{pence // 100}.{pence % 100:02}"


def named(member):
    return f"{member} | {NAMES[MEMBERS.index(member)]}"


def workbook(rows, with_ids):
    """The rows in the order that their results will come, and the text of their tabs."""
    in_order, lines = [], []
    for sheet, columns in SHEETS.items():
        if on_sheet := [row for row in rows if row.sheet == sheet]:
            lines += [f"# {sheet}", " | ".join([*columns.values(), "Confirm", "Row ID"])]
            lines += [row.typed(with_ids) for row in on_sheet]
            in_order += on_sheet
    return in_order, "\n".join(lines)


class Secretary:
    """Makes up rows. Most make sense in the book as it stands, and some don't."""

    def __init__(self, random, has_plans=False):
        self.random, self.has_plans = random, has_plans
        self.day = date(2024, 1, 1)
        self.serial = 0
        self.occasions = set()
        self.cut_overs = set()

    def row(self, model):
        self.serial += 1
        self.day = min(self.day + timedelta(days=self.random.randint(0, 25)), TODAY)
        rules = ["subscribe"] * max(2, 12 - 2 * len(model.charges)) + ["pay"] * 6
        rules += ["charge"] + ["bring_in"] * (4 if self.serial < 8 else self.serial % 2)
        rules += ["waive", "waive", "write_off", "write_off", "increase"] * bool(model.charges)
        rules += ["refund", "reallocate", "reallocate", "reverse_payment"] * bool(model.monies)
        rules += ["donate"] * bool(model.monies)
        rules += ["reverse_correction"] * 2 * bool(model.corrections)
        name = self.random.choice(rules)
        if name == "increase" and self.has_plans and self.serial < 70:
            name = "pay"
        row = Row(name, getattr(self, name)(model), self.serial)
        if name == "subscribe" and self.has_plans and self.serial < 70:
            row.cells["start"] = None  # so that it is no change of type
        if row.sheet in ("Corrections", "Charges"):
            # The second of a day may be held as a duplicate until confirmed.
            occasion = row.sheet, row.cells["day"]
            row.confirm = occasion in self.occasions
            self.occasions.add(occasion)
        elif name != "pay":
            row.confirm = True  # the model doesn't say when a year may have been counted twice
        return row

    def bring_in(self, model):
        day = self.maybe(date(2024, model.first_month, 1)) or min(self.date(), date(2024, 6, 1))
        while day in self.cut_overs:  # or it might be an earlier row again
            day -= timedelta(days=1)
        self.cut_overs.add(day)
        owing = self.maybe(self.amount(), 0.6)
        return {
            "member": self.random.choice(MEMBERS),
            "day": day,
            "owing": owing,
            "credit": None if owing else self.maybe(self.amount(), 0.8),
            "year": self.maybe(self.random.choice([2023, 2024, 2025]), 0.5),
        }

    def charge(self, model):
        day = self.date()
        return {
            "member": self.random.choice(MEMBERS),
            "day": day,
            "amount": self.amount(),
            "due": self.maybe(day + timedelta(days=self.random.randint(0, 60))),
        }

    def subscribe(self, model):
        year = self.maybe(self.day.year, 0.5) or self.random.choice(YEARS)
        start = date(year, model.first_month, 1) + timedelta(days=self.random.randint(0, 364))
        return {
            "member": self.random.choice(MEMBERS),
            "year": year,
            "membership_type": self.random.choice(["Full", "Junior", "Family", "Family"]),
            "start": self.maybe(start),
            "percent": self.random.choice([0, 0, 0, 10, 33, 100]),
            "due": self.maybe(start + timedelta(days=self.random.randint(0, 360))),
        }

    def pay(self, model):
        member, day = self.random.choice(MEMBERS), self.date()
        debtors = [each.member for each in model.corrections if each.kind == "write-off"]
        member = self.random.choice(self.maybe(debtors, 0.5) or [member])
        arrears = self.maybe(model.arrears(model.person(member), day), 0.4)
        next_year = self.maybe(model.year_of(day) + 1, 0.6) if arrears else None
        return {
            "member": member,
            "day": day,
            "amount": arrears or self.amount(),
            "reference": f"RCPT-{self.serial}",
            "year": next_year or self.maybe(self.random.choice(YEARS)),
            "confirm": self.maybe(True, 0.4),
        }

    def increase(self, model):
        numbers = range(1, len(model.charges) + 1)
        begun = [number for number in numbers if model.charges[number - 1].start <= self.day]
        number = self.random.choice(self.maybe(begun, 0.9) or numbers)
        member = model.charges[number - 1].member
        return {"member": member, "day": self.date(), "charge": number, "amount": self.amount()}

    def waive(self, model):
        return self.increase(model) | {"amount": self.maybe(self.amount(), 0.7)}

    def write_off(self, model):
        owing = [n for n, c in enumerate(model.charges, 1) if c.left() and c.start <= self.day]
        if not self.maybe(owing, 0.8):
            return self.waive(model)
        number = self.random.choice(owing)
        charge = model.charges[number - 1]
        amount = self.maybe(self.random.randint(1, charge.left()))
        return {"member": charge.member, "day": self.date(), "charge": number, "amount": amount}

    def reverse_payment(self, model):
        money = self.random.choice(model.monies)
        return {"member": money.member, "day": self.date(), "reference": money.reference}

    def refund(self, model):
        cells = self.reverse_payment(model)
        narrowed = self.maybe(cells["reference"])
        return cells | {"reference": narrowed, "amount": self.maybe(self.amount(), 0.6)}

    donate = refund

    def reallocate(self, model):
        return self.refund(model) | {
            "year": self.maybe(self.random.choice(YEARS)),
            "to_year": self.maybe(self.random.choice(YEARS), 0.7),
            "to_member": self.maybe(self.random.choice(MEMBERS), 0.5),
        }

    def reverse_correction(self, model):
        count = len(model.corrections)
        number = self.random.randint(max(1, count - 3), count)
        member = model.corrections[number - 1].member
        return {"member": member, "day": self.date(), "number": number}

    def date(self):
        back = self.maybe(self.random.randint(1, 400), 0.25) or 0
        return max(self.day - timedelta(days=back), FIRST_DAY)

    def amount(self):
        return self.maybe(self.random.randint(1, 4000), 0.5) or self.random.choice(ROUND_AMOUNTS)

    def maybe(self, value, chance=0.3):
        return value if self.random.random() < chance else None


class BookAndModel(RuleBasedStateMachine):
    club = None

    @initialize(first_month=st.sampled_from([1, 4]), random=st.randoms(use_true_random=True))
    def open_a_book(self, first_month, random):
        self.folder = tempfile.TemporaryDirectory()
        self.club = Club(str(Path(self.folder.name, "book.db")), first_month=first_month)
        rates = [f"{name} | {year} | {pounds(fee)}" for (name, year), fee in FEES.items()]
        self.club.given("\n".join(["# Rates", "Membership Type | Year | Annual Fee", *rates]))
        self.club.given("\n".join(["# Members", "Member No | Name", *map(named, MEMBERS)]))
        self.model = Model(FEES, {"Family"}, first_month)
        self.is_modelled, self.has_plans = True, random.random() < 0.5
        self.random = random
        self.secretary = Secretary(random, self.has_plans)
        self.files = []  # (name, whether it has Row IDs, the rows that posted)
        self.set_payer("M2", "M1")

    @rule()
    def do_some_work(self):
        """One rule, since Hypothesis leaves some rules out of each run and books need them all."""
        chance = self.random.random()
        if chance < 0.35:
            self.change_a_household_or_merge_two_records()
        elif chance < 0.5 and self.files:
            self.post_an_old_workbook_again_in_another_order(renamed=self.random.random() < 0.5)
        elif chance < 0.8 and self.secretary.serial > 85:
            self.correct_a_rate_and_its_subscriptions(self.random.choice([1200, 9999, 30000]))
        if self.has_plans and self.random.random() < 0.3:
            self.start_a_plan()
        self.post_a_new_workbook(self.random.choice([1, 3, 6, 10, 15]), self.random.random() < 0.5)

    def post_a_new_workbook(self, count, with_ids):
        rows, text = workbook([self.secretary.row(self.model) for _ in range(count)], with_ids)
        name = f"book{self.secretary.serial}.xlsx"
        answers = list(zip(rows, self.preview_and_post(text, name).rows, strict=True))
        for row, result in sorted(answers, key=lambda pair: pair[0].turn(self.model)):
            self.follow(result, row.rule, **row.cells)
        if posted := [row for row, result in answers if result.status == "posted"]:
            self.files.append((name, with_ids, posted))

    def change_a_household_or_merge_two_records(self):
        people = [each for each in MEMBERS if each not in self.model.merged]
        member, other = self.random.sample(people, 2)
        if len(people) > 2 and self.files and self.random.random() < 0.3:
            text = f"# Merges\nMember No | Into | Reason\n{member} | {other} | Typed twice"
            [result] = self.preview_and_post(text, None).rows
            self.follow(result, "merge", member=member, into=other)
        else:
            payer = self.model.payers.get(member)
            leaves = payer == other or (payer and self.random.random() < 0.6)
            self.set_payer(member, None if leaves else other)

    def start_a_plan(self):
        member, months = self.random.choice(MEMBERS), self.random.choice([1, 1, 1, 3, 12])
        start = self.secretary.day + timedelta(days=self.random.randint(-200, 60))
        while any(abs(each.start - start).days < 63 for each in self.model.plans):
            start += timedelta(days=7)
        text = "# Plans\nMember No | From | Pay Every | Method | Confirm\n"
        text += f"{member} | {start} | {months} | Cash | yes"
        [result] = self.preview_and_post(text, None).rows
        self.follow(result, "plan", member=member, start=start, months=months, today=TODAY)

    def correct_a_rate_and_its_subscriptions(self, fee):
        name, year = self.random.choice(list(FEES))
        self.is_modelled = False
        [result] = self.preview_and_post(
            "# Rate Corrections\n"
            "Membership Type | Year | Annual Fee | Reason | Adjust Subscriptions | Confirm\n"
            f"{name} | {year} | {pounds(fee)} | Minute {self.secretary.serial} | yes | yes",
            None,
        ).rows
        event(f"correct a rate: {result.status}")
        assert result.status in ("posted", "already_posted"), result.message

    def set_payer(self, member, payer):
        text = "# Members\nMember No | Name | Paid By | Confirm\n"
        text += f"{named(member)} | {payer or '(clear)'} | yes"
        [result] = self.preview_and_post(text, None).rows
        self.follow(result, "set_payer", member=member, payer=payer)

    def follow(self, result, rule, **cells):
        """Give the model a row that the book has answered."""
        status, self.model = self.model.attempt(rule, **cells)
        self.is_modelled &= self.model.knows_every_due_date()
        event(f"{rule}: {result.status}")
        # The model refuses any second subscription; the book knows an exact repeat.
        repeated = (rule, result.status) == ("subscribe", "already_posted")
        answer = "refused" if repeated else result.status
        assert status == answer or not self.is_modelled, (rule, cells, result.message)

    def post_an_old_workbook_again_in_another_order(self, renamed):
        name, with_ids, rows = self.random.choice(self.files)
        rows, text = workbook(self.random.sample(rows, len(rows)), with_ids)
        result = self.preview_and_post(text, f"Copy of {name}" if renamed else name)
        assert statuses(result) == ["already_posted"] * len(rows)

    def preview_and_post(self, text, name):
        note(f"{name}:\n{text}")
        preview = self.club.post(text, name, check=True)
        result = self.club.post(text, name)
        assert preview.rows == result.rows
        return result

    @invariant()
    def the_book_verifies_and_agrees_with_the_model(self):
        assert self.club.faults() == []
        if not self.is_modelled:
            return
        # A figure can only be a day out next to a day on which something happened.
        days = [day - timedelta(days=back) for day in self.model.days() for back in (0, 1)]
        for day in [FAR_AHEAD, TODAY, *self.random.sample(days, min(3, len(days)))]:
            positions = self.model.positions(day)
            figures = ("Member No", "Due", "Adjusted", "Paid", "Outstanding")
            assert self.report("charges", day, "Charge No", *figures) == positions, day
            assert self.report("balances", day, *figures) == sorted(
                each[1:] for each in positions if self.model.charges[each[0] - 1].membership_type
            ), day
            assert self.report("credits", day, "Member No", "Credit") == self.model.credits(day), (
                day
            )
            assert self.paid_by(day) == self.model.paid_by(day), day
            overdue = dict(self.report("arrears", day, "Member No", "Overdue"))
            for member in MEMBERS:
                assert self.model.overdue(member, day) in (None, overdue.get(member, 0)), (
                    member,
                    day,
                )

    def paid_by(self, day):
        query = (
            sa.select(payments.c.ReferenceNumber, *allocations.c["ChargeID", "AllocatedAmount"])
            .join_from(allocations, credits)
            .outerjoin_from(credits, payments)
            .where(allocations.c.AllocationDate <= day)
        )
        totals = Counter()
        with self.club.book.reading() as connection:
            for reference, charge, amount in connection.execute(query):
                totals[reference, charge] += amount * 100
        return totals

    def report(self, name, day, *columns):
        table = run_report(self.club.book, name, as_of=day)
        places = [[column.title for column in table.columns].index(title) for title in columns]
        return sorted(
            tuple(row[i] * 100 if isinstance(row[i], Decimal) else row[i] for i in places)
            for row in table.rows
        )

    def teardown(self):
        if self.club:
            self.club.book.close()
            self.folder.cleanup()


TestBookAndModel = BookAndModel.TestCase
TestBookAndModel.settings = settings(
    max_examples=int(os.environ.get("DUESBOOK_SIMULATIONS", 6)),
    stateful_step_count=16,
    phases=[Phase.generate],  # shrinking takes minutes; a failure prints each workbook instead
    report_multiple_bugs=False,
    suppress_health_check=[HealthCheck.too_slow],
)
