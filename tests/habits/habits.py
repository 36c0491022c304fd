"""How a careless secretary keeps her lists. Each rate is a guess at life, and is stated here."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

from habits.files import GRID, Row, Telling, Workbook
from habits.truth import Method, days

# Of secretaries
USES_ROW_IDS = 0.5
TYPES_NO_METHOD_OR_REFERENCE = 0.1
KEEPING = {"one growing file": 60, "cleared each month": 20, "a new file each month": 20}

# Of rows
METHOD_LEFT_BLANK = 0.1
SERIAL_LEFT_OUT = 0.1
TYPED_NET_OF_FEE = 0.3  # of card payments
SLIPS = 0.08
SLIP_IN = {"amount": 35, "date": 30, "member": 15, "reference": 15, "date and amount": 5}

# Of the evenings on which she opens the file
NOTICES_A_SLIP = 0.5
SAVES_AS = 0.15
SORTS = 0.15
SORTS_WITHOUT_ROW_IDS = 0.05
PASTES = 0.06
MAKES_A_BACKUP_TAB = 0.06
POSTS_AN_OLD_COPY = 0.05
CLEARS_AROUND_ROW_IDS = 0.15  # of clearings

_CHEQUE_SPELLINGS = ("{:06}", "{:06}", "{}", "chq {:06}", "Chq {}", "cheque no. {}", "#{}")


class Typist:
    TABS = ("Payments", "Donations")
    ORDERS = ("member_no", "day", "amount")

    def __init__(self, title, truth, random, note):
        self.title, self.truth, self.random, self.note = title, truth, random, note
        self.is_terse = self._does(TYPES_NO_METHOD_OR_REFERENCE)
        self.keeping = self._one_of(KEEPING)
        self.file = Workbook(f"{title}.xlsx", self._does(USES_ROW_IDS))
        self.old_copies, self.earlier_months = [], []
        self.month = None
        self.tab = self.TABS[0]  # the one that is copied, pasted into and sorted
        self._left_ids = []
        self._ids_given = 0

    @property
    def files(self):
        return [*self.earlier_months, self.file]

    @property
    def slips(self):
        own = (row for tab in self.TABS for row in self.file.tabs.get(tab, ()))
        return [row for row in own if row.telling.slip_of]

    def tell(self, money, day):
        """What she means to type for some money, which she has down as received on `day`."""
        method, reference, amount = str(money.method), money.serial, money.amount
        if money.method is Method.CHEQUE:
            reference = self.spell_cheque(money.serial)
        elif money.method is Method.CARD:
            method = self.random.choice(("Card", "Card", "Stripe"))
            reference = reference if self._does(0.3) else None
            amount -= money.fee * self._does(TYPED_NET_OF_FEE)
        elif money.method is Method.TRANSFER:
            method = self.random.choice(("Bank Transfer", "BACS", "Transfer"))
            reference = self.random.choice((None, None, "subs", f"subs {day.year}"))
        elif money.method is Method.STANDING_ORDER:
            method = self.random.choice(("Standing Order", "Standing Order", "SO"))
            reference = self.random.choice((None, None, money.member.number))
        if self.is_terse or self._does(METHOD_LEFT_BLANK):
            method = None
        if self.is_terse or self._does(SERIAL_LEFT_OUT):
            reference = None
        return Telling(money, money.member.number, day, amount, method, reference)

    def spell_cheque(self, serial):
        return self.random.choice(_CHEQUE_SPELLINGS).format(int(serial))

    def type_in(self, telling):
        tab = self.file.tabs.setdefault(telling.tab, [])
        for _ in range(telling.money.times):
            typed = self._slip(telling) if self._does(SLIPS) else telling
            tab.append(Row(typed, self._left_ids.pop(0) if self._left_ids else None))

    def give_row_ids(self):
        """As the ribbon does before it posts."""
        for row in self.file.rows if self.file.has_row_ids else ():
            if not row.row_id:
                self._ids_given += 1
                row.row_id = f"{self.title[0]}{self._ids_given:04}"

    def starts_afresh(self, today):
        return self.keeping != "one growing file" and self.month not in (None, today.month)

    def start_afresh(self, today):
        if self.keeping == "cleared each month":
            self.note(f"{self.file.name} is cleared")
            if self.file.has_row_ids and self._does(CLEARS_AROUND_ROW_IDS):
                self.note("its Row IDs are left where they were")
                self._left_ids = [row.row_id for row in self.file.tabs.get(self.tab, ())]
            self.file.tabs = {}
        else:
            self.earlier_months.append(self.file)
            self.file = Workbook(f"{self.title} {today:%B}.xlsx", self.file.has_row_ids)

    def before_typing(self):
        if self.file.rows and self._does(SAVES_AS):
            self.old_copies.append(self.file.copy(self.file.name))
            ending = self.random.choice(("v{}", "({})", "final {}", "NEW {}"))
            self.file.name = f"{self.title} {ending.format(len(self.old_copies) + 1)}.xlsx"
            self.note(f"{self.old_copies[-1].name} is saved as {self.file.name}")
        if self.file.tabs.get(self.tab) and self._does(MAKES_A_BACKUP_TAB):
            name = self.random.choice(("{} (2)", "{} backup", "{} old", "Sheet2")).format(self.tab)
            self.file.tabs[name] = [row.copy() for row in self.file.tabs[self.tab]]
            self.note(f"{self.tab} is copied to the tab {name}")
        self.mend([row for row in self.slips if self._does(NOTICES_A_SLIP)])

    def after_typing(self):
        self._left_ids = []
        rows = self.file.tabs.get(self.tab, [])
        if rows and self._does(PASTES):
            self._paste(rows)
        order = self.random.choice(self.ORDERS)
        if self._does(SORTS):
            self.note(f"{self.tab} is sorted by {order}")
            rows.sort(key=lambda row: getattr(row.telling, order))
        elif self.file.has_row_ids and self._does(SORTS_WITHOUT_ROW_IDS):
            self.note(f"the typed columns of {self.tab} are sorted by {order}, and the rest stay")
            moved = sorted(map(Row.copy, rows), key=lambda row: getattr(row.telling, order))
            for row, other in zip(rows, moved, strict=True):
                row.telling, row.mends = other.telling, other.mends

    def old_copy_to_post(self):
        if self.old_copies and self._does(POSTS_AN_OLD_COPY):
            return self.random.choice(self.old_copies)
        return None

    def mend(self, rows):
        """A slip that was pasted is mended in both places."""
        noticed = [str(row.telling) for row in rows]
        for row in [each for each in self.slips if str(each.telling) in noticed]:
            self.note(f"{row.telling} is edited to {row.telling.slip_of}")
            row.mend()

    def _paste(self, rows):
        """A few rows again at the foot. With no serial and no Row ID they'd pass for real ones."""
        start = self.random.randrange(len(rows))
        with_ids = self._does(0.5)
        for row in rows[start : start + self.random.randint(1, 4)]:
            said = row.telling
            if with_ids and row.row_id:
                rows.append(row.copy())
            elif said.money.serial and said.reference:
                rows.append(Row(said, mends=row.mends))
            else:
                continue
            self.note(f"pasted again: {rows[-1]}")

    def _slip(self, right):
        where = self._one_of(SLIP_IN)
        wrong = self._wrong_figures(right, where)
        if where == "member":
            wrong["member_no"] = self._wrong_member(right.money.member)
        slip = replace(right, **wrong, slip_of=right)
        is_true_of_other_money = any(
            (money.member.number, money.day, money.amount)
            == (slip.member_no, slip.day, slip.amount)
            for money in self.truth.money
            if money is not right.money
        )
        return slip if wrong and not is_true_of_other_money else right

    def _wrong_figures(self, right, where):
        wrong = {}
        if "amount" in where:
            amount = right.amount
            choices = (amount * 10, amount + 5, amount + 10, amount / 2, amount - 1)
            wrong["amount"] = self.random.choice(choices).quantize(Decimal("0.01"))
        if "date" in where:
            wrong["day"] = self._wrong_day(right.day)
        if where == "reference" and right.reference and right.reference[-1].isdigit():
            wrong["reference"] = right.reference[:-1] + str((int(right.reference[-1]) + 3) % 10)
        return wrong

    def _wrong_day(self, day):
        choices = [day + days(by) for by in (-10, -7, -2, -1, 1)]
        last_month = day.replace(day=1) - days(1)
        choices.append(last_month.replace(day=min(day.day, last_month.day)))
        if day.day <= 12 and day.day != day.month:
            choices.append(date(day.year, day.day, day.month))
        if day.month == 1:
            choices.append(day.replace(year=day.year - 1))
        return self.random.choice(choices)

    def _wrong_member(self, member):
        """A relative or namesake, or whoever is on the next line of the list."""
        members = self.truth.members
        surname = member.name.split()[-1]
        alike = [each for each in members if each != member and each.name.endswith(surname)]
        return self.random.choice([*alike, members[members.index(member) - 1]]).number

    def _does(self, rate):
        return self.random.random() < rate

    def _one_of(self, weights):
        return self.random.choices(list(weights), list(weights.values()))[0]


def tick_off(grid, money):
    """A standing order goes in its month's cell of a grid."""
    said = Telling(money, money.member.number, money.day.replace(day=1), money.amount)
    grid.tabs.setdefault(GRID, []).append(Row(said))
