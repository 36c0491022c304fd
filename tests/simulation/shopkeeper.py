"""Makes up the rows of a club that has dues, rooms and a shop. Most make sense, and some don't."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import NamedTuple
from zoneinfo import ZoneInfo

from simulation.shop_model import PLACES, Booking, Coupon, Order

MEMBERS = ("M1", "M2", "M3", "M4", "M5")
PRICES = {"TIE": 1999, "PIN": 333, "TALK": 500, "FLYER": 0, "KIT": 2500, "BOX": 5001}
BUNDLES = {"KIT": {"TIE": 1, "PIN": 2}, "BOX": {"KIT": 2, "PIN": 1, "TALK": 1}}
STOCKED = ("TIE", "PIN", "FLYER")
FACILITIES = {"COURT": (1, 1225), "HALL": (4, 333), "LAWN": (2, 0)}  # capacity, hourly price
CLOCK_CHANGES = (date(2025, 10, 26), date(2026, 3, 29))
LONDON = ZoneInfo("Europe/London")


class Typed(NamedTuple):
    sheet: str
    cells: dict
    judge: Callable | None = None  # given how its sale stands; None if the model has no opinion
    sale: str | None = None  # the number of the order or booking


def pounds(pence):
    return str(Decimal(pence).scaleb(-2))


class Shopkeeper:
    def __init__(self, random, model, standing):
        self.random, self.model, self.standing = random, model, standing
        self.serial = 0
        self.references = []
        self.lines = set()
        self.lease_steps = 0

    def maybe(self, value, chance=0.3):
        return value if self.random.random() < chance else None

    def member(self):
        return self.random.choice(MEMBERS)

    def amount(self):
        return self.random.choice([500, 1000, 4000, self.random.randint(1, 6000)])

    def recent(self, things):
        return self.random.choice(list(things)[-5:])

    def kind_of_row(self):
        model = self.model
        weights = {
            self.stock: 3,
            self.price: 1,
            self.order: 7,
            self.order_action: 24 * bool(model.orders),
            self.stored_value: 5,
            self.coupon: 3,
            self.points_rule: 0.5,
            self.booking: 5,
            self.capacity: 0.7,
            self.booking_action: 5 * bool(model.bookings),
            self.payment: 4,
            self.correction: 7,
            self.subscription: 1,
            self.lease_action: 1.5,
        }
        return self.random.choices(list(weights), list(weights.values()))[0]

    # The shop.

    def stock(self, day, is_back_dated):
        product, place = self.random.choice(STOCKED), self.random.choice(PLACES)
        action = self.random.choice(["Receive"] * 4 + ["Transfer", "Adjust", "Count"])
        action = "Receive" if is_back_dated and action == "Count" else action
        quantity = self.random.randint(1, 30 if action == "Receive" else 9)
        quantity *= -1 if action == "Adjust" else 1
        cells = {"Product": product, "Date": day, "Quantity": quantity, "Action": action}
        cells["Location"] = place
        cells["To Location"] = PLACES[place == PLACES[0]] if action == "Transfer" else None
        if action == "Receive":
            cells["Unit Cost"] = Decimal(self.serial * 7919 % 30011).scaleb(-4)
        return Typed(
            "Stock", cells, lambda _: self.model.move_stock(action, product, place, quantity, day)
        )

    def price(self, day, _):
        product, price = self.random.choice(["TIE", "TALK"]), 1001 + self.serial
        cells = {"Product": product, "Name": product, "Price": pounds(price)}
        return Typed("Products", cells, _always(self.model.prices.__setitem__, product, price))

    def order(self, day, _):
        todays = [number for number, each in self.model.orders.items() if each.day == day]
        number = self.random.choice(self.maybe(todays, 0.5) or [f"O{self.serial}"])
        expires = self.maybe(day + timedelta(days=self.random.randint(0, 20)))
        order = self.model.orders.get(number) or Order(
            member=self.member(), day=day, expires=expires
        )
        product, quantity = self.random.choice(list(PRICES)), self.random.randint(1, 4)
        if (number, product, quantity) in self.lines:  # it would be taken for the same row again
            return self.order(day, _)
        self.lines.add((number, product, quantity))
        terms = number, order.member, day, product, quantity, order.expires
        titles = "Order No", "Member No", "Date", "Product", "Quantity", "Expires"
        return Typed(
            "Orders", dict(zip(titles, terms, strict=True)), lambda _: self.model.order(*terms)
        )

    def order_action(self, day, is_back_dated):
        open_orders = [number for number, each in self.model.orders.items() if each.worth]
        number = self.recent(self.maybe(open_orders, 0.9) or self.model.orders)
        order, cells = self.model.orders[number], {"Order No": number, "Date": day}
        actions = ["Ship", "Receive", "Return", "Cancel"]
        possible = [each for each in actions if any(line.open_to(each) for line in order.lines)]
        possible += [each for each in possible if each in ("Ship", "Return")]
        standing = self.standing(number)
        possible += ["Pay"] * 12 * bool(standing.unpaid)
        possible += ["Refund"] * any(not share.pence for share in standing.shares.values())
        action = self.random.choice(self.maybe(possible, 0.85) or [*actions, "Refund"])
        cells["Action"] = action
        if action == "Pay":
            return self.tender("Order Actions", cells, number, order)
        if action == "Refund":
            return Typed("Order Actions", cells | {"Method": "Cash"})
        product = self.maybe(self.random.choice(order.lines).product, 0.75)
        quantity = product and self.random.choice([1, 1, 1, 2, 3, None])
        place = None
        if action == "Return" or (action == "Ship" and (is_back_dated or self.maybe(True))):
            place = self.random.choice(PLACES)
        cells |= {"Product": product, "Quantity": quantity, "Location": place}
        terms = number, action, day, product, quantity, place
        return Typed(
            "Order Actions", cells, lambda before: self.model.move_goods(*terms, before), number
        )

    def tender(self, sheet, cells, number, sale):
        model, day, rest = self.model, cells["Date"], self.standing(number).unpaid
        member, value = model.person(sale.member), model.rule(day)[2]
        live = [
            code
            for code, each in model.coupons.items()
            if each.live and model.person(each.member) in (None, member)
            if day <= (each.expires or day) and each.value < 2 * rest
        ]
        code = self.random.choice(self.maybe(list(model.coupons), 0.1) or [None, *live[-3:]])
        rest -= min(rest, model.coupons[code].value) if code else 0
        spare = self.maybe(300, 0.07) or 0
        count = self.random.randint(0, int(min(rest // value, model.points[member] + spare)))
        rest -= (points := count * value)
        balance = self.random.randint(0, min(rest, model.balances[member] + spare))
        cash = rest - balance + (self.maybe(1, 0.05) or 0)
        parts = [
            code and f"Coupon {code}",
            points and f"Points {count}",
            balance and f"Balance {pounds(balance)}",
            cash and f"Cash {pounds(cash)}",
        ]
        typed = self.random.sample(parts, len(parts))
        cells["Tenders"] = "; ".join(filter(None, typed))
        terms = sale, day, balance, points, code, cash
        return Typed(sheet, cells, lambda before: model.pay(*terms, before), number)

    def stored_value(self, day, _):
        giving = ["Top Up", "Top Up", "Give Points", "Give Points", "Bring In", "From Credit"]
        action = self.random.choice([*giving, "To Credit", "Take Points"])
        member, pence = self.member(), self.amount()
        cells = {"Member No": member, "Date": day, "Action": action, "Amount": pounds(pence)}
        if action == "Top Up":
            self.references.append((member, f"REF-{self.serial}"))
            cells |= {"Method": "Cash", "Reference": self.references[-1][1]}
        return Typed("Stored Value", cells, lambda _: self.model.store(action, member, pence))

    def points_rule(self, day, _):
        rule = day, self.serial % 7, self.random.choice([1, 2, 5, 25, 100])
        cells = {"From": day, "Points Earned": rule[1], "Point Value": pounds(rule[2])}
        if rule in self.model.rules:
            return self.price(day, _)
        return Typed("Points Rules", cells, _always(self.model.rules.append, rule))

    def coupon(self, day, _):
        coupons = self.model.coupons
        if live := self.maybe([code for code, each in coupons.items() if each.live], 0.15):
            code = self.random.choice(live)
            cells = {"Coupon": code, "Date": day, "Action": "Void"}
            return Typed("Coupons", cells, _always(setattr, coupons[code], "live", False))
        expires = self.maybe(day + timedelta(days=self.random.randint(0, 40)), 0.5)
        code, new = (
            f"C{self.serial}",
            Coupon(self.amount(), self.maybe(self.member()), day, expires),
        )
        cells = {"Coupon": code, "Date": day, "Value": pounds(new.value), "Expires": expires}
        cells["Member No"] = new.member
        return Typed("Coupons", cells, _always(coupons.__setitem__, code, new))

    def capacity(self, day, _):
        terms = self.model.facilities["HALL"]
        places = self.random.choice([each for each in range(1, 6) if each != terms[0]])
        cells = {"Facility": "HALL", "Capacity": places}
        return Typed("Facilities", cells, _always(terms.__setitem__, 0, places))

    def booking(self, day, is_back_dated):
        if is_back_dated:
            return self.stored_value(day, is_back_dated)
        nights = [each for each in CLOCK_CHANGES if each > day][:1]
        night = self.random.choice(self.maybe(nights, 0.6) or [day + timedelta(days=2)])
        starts = datetime.combine(night, time(), UTC)
        starts += timedelta(minutes=30 * self.random.randint(-3, 5))
        booking = Booking(
            member=self.member(),
            day=day,
            facility=self.random.choice(list(FACILITIES)),
            starts=starts,
            ends=starts + timedelta(minutes=30 * self.random.randint(1, 4)),
            places=self.random.choice([1, 1, 1, 2]),
            price=0,
            until=self.maybe(day + timedelta(days=self.random.randint(0, 20)), 0.4),
        )
        number, first, last = f"B{self.serial}", *map(_on_the_wall, (starts, booking.ends))
        cells = {"Booking No": number, "Facility": booking.facility, "Member No": booking.member}
        cells |= {"Date": first[0], "Start": first[1], "End Date": last[0], "End": last[1]}
        cells |= {"Places": booking.places, "Hold Until": booking.until}
        return Typed("Bookings", cells, lambda _: self.model.book(number, booking))

    def booking_action(self, day, is_back_dated):
        if is_back_dated:
            return self.payment(day, is_back_dated)
        bookings = self.model.bookings
        live = [number for number, each in bookings.items() if each.state in ("held", "confirmed")]
        booking = bookings[number := self.recent(self.maybe(live, 0.8) or bookings)]
        likely = ["Pay", "Pay", "Fulfil", "Cancel"] if booking.state == "confirmed" else ["Confirm"]
        action = self.random.choice(
            self.maybe(likely, 0.7) or ["Pay", "Fulfil", "Cancel", "Refund"]
        )
        cells = {"Booking No": number, "Date": day, "Action": action}
        if action == "Pay":
            return self.tender("Booking Actions", cells, number, booking)
        if action == "Refund":
            return Typed("Booking Actions", cells | {"Method": "Cash"})
        terms = booking, action, day, _on_the_wall(booking.starts)[0]
        return Typed(
            "Booking Actions", cells, lambda before: self.model.step_booking(*terms, before), number
        )

    # Dues and leases, which share the members' money with the shop.

    def payment(self, day, _):
        sales = self.model.orders | self.model.bookings
        number = self.maybe(sales, 0.6) and self.recent(self.maybe(self.model.orders, 0.7) or sales)
        member, pence = sales[number].member if number else self.member(), self.amount()
        self.references.append((member, f"REF-{self.serial}"))
        cells = {"Member No": member, "Date": day, "Amount": pounds(pence)}
        cells |= {"Reference": self.references[-1][1], "For Order": number}
        return Typed("Payments", cells)

    def correction(self, day, _):
        action = self.random.choice(
            ["Reverse"] * 3 + ["Write Off"] * 3 + ["Refund", "Reallocate", "Donate", "Undo"]
        )
        member, reference = self.recent(self.references or [("M1", "REF-0")])
        cells = {"Action": action, "Member No": member, "Date": day}
        if action == "Write Off":
            cells |= {"Member No": None, "Charge": "recent"}
            cells["Amount"] = self.maybe(pounds(self.random.randint(1, 900)), 0.6)
        elif action == "Undo":
            cells |= {"Action": "Reverse", "Member No": None, "Correction": "recent"}
        elif action == "Reallocate":
            cells |= {"Payment": self.maybe(reference, 0.7), "To Member": self.member()}
        elif action == "Reverse":
            cells["Payment"] = reference
        return Typed("Corrections", cells)

    def subscription(self, day, _):
        cells = {"Member No": self.member(), "Year": day.year, "Membership Type": "Full"}
        return Typed("Subscriptions", cells | {"From": day})

    def lease_action(self, day, _):
        steps = ["Sign", "Request Move-out", "Handover", "Settle", "Approve", "Pay Refund"]
        step = steps[min(self.lease_steps, len(steps) - 1)]
        return Typed("Lease Actions", {"Lease No": "L1", "Date": day, "Action": step})


def _always(change, *arguments):
    return lambda _before: lambda _seen: change(*arguments)


def _on_the_wall(instant):
    """The day and time in London, with the offset only where that time comes twice."""
    local = instant.astimezone(LONDON)
    is_clear = local.utcoffset() == local.replace(fold=1 - local.fold).utcoffset()
    return local.date(), f"{local:%H:%M}" + ("" if is_clear else local.isoformat()[-6:])
