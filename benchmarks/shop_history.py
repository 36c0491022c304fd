"""A seeded history of a shop and its courts, in which each row is one event.

Every day has about as many rows, so ten times the events is a history ten times as long.
"""

import random
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from bench import start_book
from history import YEAR, Sheets, write_sheets

PRODUCTS = {f"P{n:03}": Decimal(250 + 75 * n) / 100 for n in range(1, 51)}
COURTS = [f"COURT{n}" for n in range(1, 7)]
LAST_DAY = date(YEAR, 12, 31)

_ROWS_PER_DAY = 280
_ROWS_PER_MEMBER = 10
_HOURS = range(8, 22)
_DELIVERY = 20
_HEADERS = {
    "Stock": ("Product", "Date", "Quantity", "Reference"),
    "Stored Value": ("Member No", "Date", "Action", "Amount", "Method", "Reference"),
    "Orders": ("Order No", "Member No", "Date", "Product", "Quantity"),
    "Order Actions": ("Order No", "Date", "Action", "Product", "Quantity", "Tenders", "Reason"),
    "Bookings": ("Booking No", "Facility", "Member No", "Date", "Start", "End"),
    "Booking Actions": ("Booking No", "Date", "Action", "Tenders"),
}


def prepare(events: int, book: Path, trade: Path) -> None:
    """A book with members, products and courts, and a workbook of that many events for it."""
    members = [f"M{n:06}" for n in range(1, events // _ROWS_PER_MEMBER + 2)]
    shop = _Shop(members)
    shop.trade(events)
    write_sheets({name: (_HEADERS[name], rows) for name, rows in shop.rows.items()}, trade)
    records: Sheets = {
        "Members": (("Member No", "Name"), [(no, f"Customer {no}") for no in members]),
        "Products": (("Product", "Name", "Price"), [(c, c, p) for c, p in PRODUCTS.items()]),
        "Facilities": (("Facility", "Capacity", "Hourly Price"), [(c, 1, 12) for c in COURTS]),
        "Points Rules": (("From", "Points Earned", "Point Value"), [(date(2000, 1, 1), 1, 0.01)]),
    }
    start_book(book, records)


class _Shop:
    def __init__(self, members: list[str]) -> None:
        self.rows: defaultdict[str, list[tuple[object, ...]]] = defaultdict(list)
        self._members = members
        self._random = random.Random(1)
        self._stock = dict.fromkeys(PRODUCTS, 0)
        self._count = 0

    def trade(self, events: int) -> None:
        """The last order is finished, so there may be a few events more."""
        days = -(-events // _ROWS_PER_DAY)
        for number in range(1, days + 1):
            day = LAST_DAY - timedelta(days=days - number)
            slots = [(court, hour) for court in COURTS for hour in _HOURS]
            self._random.shuffle(slots)
            while self._count < events * number // days:
                member = self._random.choice(self._members)
                if slots and self._random.random() < 0.2:
                    self._book(member, day, *slots.pop())
                else:
                    self._order(member, day)

    def _add(self, sheet: str, *cells: object) -> None:
        self.rows[sheet].append(cells)
        self._count += 1

    def _order(self, member: str, day: date) -> None:
        chance, number = self._random.random, f"S{self._count:07}"
        lines = self._random.sample(list(PRODUCTS), self._random.choice((1, 1, 2, 3)))
        for product in lines:
            quantity = self._random.randint(1, 3)
            if self._stock[product] < quantity:
                self._add("Stock", product, day, _DELIVERY, f"D{self._count:07}")
                self._stock[product] += _DELIVERY
            self._stock[product] -= quantity
            self._add("Orders", number, member, day, product, quantity)
        if chance() < 0.05:
            self._add("Order Actions", number, day, "Cancel", None, None, None, "Not wanted")
            return
        tenders = "Card"
        if chance() < 0.15:
            self._add("Stored Value", member, day, "Top Up", 10, "Cash", f"T{self._count:07}")
            tenders = "Balance 2; Card"
        self._add("Order Actions", number, day, "Pay", None, None, tenders)
        for product in lines if chance() < 0.2 else [None]:
            self._add("Order Actions", number, day, "Ship", product)
        self._add("Order Actions", number, day, "Receive")
        if chance() < 0.08:
            self._add("Order Actions", number, day, "Return", lines[0], 1, None, "Wrong size")
            self._add("Order Actions", number, day, "Refund", None, None, None, "Returned")

    def _book(self, member: str, day: date, court: str, hour: int) -> None:
        number = f"K{self._count:07}"
        self._add("Bookings", number, court, member, day, f"{hour}:00", f"{hour + 1}:00")
        self._add("Booking Actions", number, day, "Pay", "Card")
        self._add("Booking Actions", number, day, "Fulfil")
