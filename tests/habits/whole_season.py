"""A season of a club that keeps its whole accounts in the book.

Its members' money, and the routes by which that is told, are those of the plain season.
"""

from random import Random

from habits import checks, statements
from habits.cash_book import Bookkeeper
from habits.season import GOES_TO_SECOND_TYPIST, TYPED_BY_BOTH, Season
from habits.spending import CASH_BOX, OPENING, SAVINGS, add_spending
from habits.treasurer import Treasurer
from habits.truth import CURRENT, FIRST_DAY, Method, days

# Of clubs
SETS_UP_LATE = 0.25  # after the first evening's payments and statement
HAS_SECOND_BOOKKEEPER = 0.25
SHARE_TYPED = (0.3, 0.8, 1)  # of what a statement shows anyway; the rest is left to the bank


class WholeSeason(Season):
    def __init__(self, folder, seed):
        super().__init__(folder, seed)
        self.own = own = Random(f"accounts {seed}")
        add_spending(self.truth, own)
        self.person = Treasurer(self.office, self.typists, self.random)
        titles = ["cash book", "bills"][: 1 + (own.random() < HAS_SECOND_BOOKKEEPER)]
        self.bookkeepers = [Bookkeeper(each, self.truth, own, self.office.note) for each in titles]
        if own.random() >= SETS_UP_LATE:
            self._set_up()

    def _set_up(self):
        self.office.set_up({CURRENT: "Bank", SAVINGS: "Bank", CASH_BOX: "Cash"}, OPENING, FIRST_DAY)
        share = self.own.choice(SHARE_TYPED)
        for item in self.truth.items:
            lines = [line for line in self.truth.lines if item in line.items]
            if not lines:
                self._plan_items([item])
            elif item is lines[0].items[0] and self.own.random() < share:
                self._plan_items(lines[0].items * self._is_in_the_box(lines[0].money))
        self.typists += self.bookkeepers

    def _is_in_the_box(self, paid_in):
        """Cash that is typed with no Method, or before the box was set up, lands in the bank."""
        rows = [telling for _, telling in self.to_type if telling.money in paid_in]
        is_typed_since = not any(telling.money in paid_in for _, telling in self.typed)
        return is_typed_since and all(each.method == Method.CASH for each in rows)

    def _plan_items(self, items):
        own = self.own
        keepers = self.bookkeepers[:: -1 if own.random() < GOES_TO_SECOND_TYPIST else 1]
        self.to_type += [(keepers[0], keepers[0].tell(item, item.day)) for item in items]
        if len(keepers) > 1 and own.random() < TYPED_BY_BOTH:
            late = days(own.choice((0, 0, 1, 2, 3)))
            self.to_type += [(keepers[1], keepers[1].tell(e, e.day + late)) for e in items]

    def _evening(self, day):
        super()._evening(day)
        if not self.office.is_set_up:
            self._set_up()
            self.person.look_over()

    def _import_lines(self, first, last):
        jobs = [(CURRENT, first)]
        if self.office.is_set_up:  # the savings account's download always starts with the year
            jobs.insert(self.own.randrange(2), (SAVINGS, FIRST_DAY))
        for account, start in jobs:
            about = account, OPENING[account], start, last
            self.person.import_statement(*about, with_balance=self.with_balance)

    def _check_end(self):
        self.person.reconcile()
        checks.check_end(self.office)
        statements.check_against_truth(self.office)
        statements.check_every_date(self.office)
