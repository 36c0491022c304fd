"""The Bookings and Booking Actions sheets. A booking is a promise of places for a span of time."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction

from duesbook_ledger import limits
from duesbook_ledger.amounts import check_amount
from duesbook_ledger.journal import accounts as journal
from duesbook_ledger.journal.draft import Draft
from duesbook_ledger.journal.resources import Resource
from duesbook_ledger.money import round_half_up
from duesbook_ledger.records import AdjustmentKind, Charge, ChargeKind
from duesbook_ledger.results import Outcome, Status
from duesbook_ledger.shop import checks, tenders
from duesbook_ledger.shop.records import (
    EXPIRE,
    HOLD,
    Booking,
    BookingAction,
    BookingState,
    BookingStep,
)
from duesbook_ledger.shop.refusals import ShopRefusal
from duesbook_ledger.shop.rows import BookingActionRow, BookingRow
from duesbook_ledger.shop.shop import Till
from duesbook_ledger.shop.slots import Booked, instant, peak, start_of
from duesbook_ledger.text import counted, key, listed, spoken_date

_DAY = timedelta(days=1)
_MINUTE = timedelta(minutes=1)
_SECOND = timedelta(seconds=1)
_HELD, _CONFIRMED, _FULFILLED, _CANCELLED, _EXPIRED = BookingState

MACHINE: dict[BookingAction, dict[BookingState, BookingState]] = {
    BookingAction.CONFIRM: {_HELD: _CONFIRMED},
    BookingAction.PAY: {_CONFIRMED: _CONFIRMED, _FULFILLED: _FULFILLED},
    BookingAction.FULFIL: {_CONFIRMED: _FULFILLED},
    BookingAction.CANCEL: {_HELD: _CANCELLED, _CONFIRMED: _CANCELLED},
    BookingAction.REFUND: {_CANCELLED: _CANCELLED},
}
_USES = {BookingAction.PAY: ("tenders",), BookingAction.REFUND: ("method",)}


def check_booking(row: BookingRow, draft: Draft) -> tuple[date, None]:
    checks.whole("Places", 1 if row.places is None else row.places)
    _span(row, draft)
    return row.day, None


def post_booking(row: BookingRow, member_id: int, till: Till) -> Outcome:
    """A booking is known again by its number."""
    shop, draft = till.shop, till.draft
    facility, places = shop.catalogue.facilities.named(row.facility), row.places or 1
    starts, ends = _span(row, draft)
    if known := shop.bookings.get(key(row.booking_no)):
        old, customer = known.booking, till.accounts.households.person(known.booking.member_id)
        if (old.facility_id, customer, *old[6:9]) == (facility.id, member_id, starts, ends, places):
            return Outcome(Status.ALREADY_POSTED, _described(known, till))
        whose = f"{till.member_no(customer)}'s, for {_when(old, draft)}"
        raise ShopRefusal.NUMBER_TAKEN.error(subject=known.name, whose=whose)
    draft.authorise(row)
    day = min(row.day, draft.today)
    others = shop.diary.during(facility.id, starts, ends)
    lapsed = [each for each in others if each.has_lapsed(moment(day, draft))]
    taken = peak((each.booking for each in others if each not in lapsed), starts, ends)
    if taken + places > facility.capacity:
        raise ShopRefusal.FULLY_BOOKED.error(
            facility=facility.code,
            free=max(facility.capacity - taken, 0),
            capacity=counted(facility.capacity, "place"),
            wanted=places,
        )
    hours = Fraction((ends - starts) // _SECOND, 3600)
    price = round_half_up(Fraction(facility.hourly_price) * hours * places, till.currency)
    check_amount("The price", price, till.currency)

    draft.begin_event("booking", day, row)
    for each in lapsed:
        expire(each, day, till)
    named = row.booking_no, key(row.booking_no), facility.id, member_id
    number, until = draft.number(Booking), _held_until(row, draft)
    shop.add(Booking(number, draft.event_id, *named, starts, ends, places, price, until))
    booked = shop.booked(row.booking_no)
    _log(booked, HOLD, _HELD, day, till)
    if row.hold_until is None:
        _confirm(booked, day, till)
    return Outcome(Status.POSTED, _described(booked, till))


def check_action(row: BookingActionRow, draft: Draft) -> tuple[date, None]:
    row.refuse_unused(row.action, "tenders method", _USES.get(row.action, ()))
    draft.require_not_future(row.day)
    return row.day, None


def take_action(row: BookingActionRow, till: Till) -> Outcome:
    booked, draft, action, day = till.shop.booked(row.booking_no), till.draft, row.action, row.day
    draft.authorise(row)
    draft.require_open(day)
    checks.require_version(booked.name, row.version, len(booked.steps))
    state = _EXPIRED if booked.has_lapsed(moment(day, draft)) else booked.state
    if state not in MACHINE[action]:
        steps = [each for each in BookingAction if state in MACHINE[each]]
        advice = f"What can be done: {listed(steps, 'or')}." if steps else "Book it again."
        raise ShopRefusal.ALREADY_OVER.error(
            subject=booked.name, state=state, step=action, advice=advice
        )
    owed = till.accounts.charge(number) if (number := booked.charge_id) else None
    if action is BookingAction.REFUND:
        outcome, _, method_id = tenders.refund(row, owed, booked.name, till)
        _log(booked, action, state, day, till, method_id=method_id)
        return Outcome(Status.POSTED, outcome)
    if action is BookingAction.PAY and not owed:
        raise ShopRefusal.ALREADY_OVER.error(
            subject=booked.name, state="free", step=action, advice="Delete this row."
        )
    if action is BookingAction.FULFIL:
        checks.require_from(day, _local(booked.booking.starts, draft).date(), "the booking")
    planned = (
        tenders.plan(row, owed, booked.name, till) if owed and action is BookingAction.PAY else None
    )

    draft.begin_event(f"booking {action.lower()}", day, row, row.reason)
    outcome = ""
    if action is BookingAction.CONFIRM:
        _confirm(booked, day, till)
    else:
        _log(booked, action, MACHINE[action][state], day, till)
    if owed and planned is not None:
        outcome = f" {tenders.take(planned, owed, day, till)}"
    elif owed and action is BookingAction.CANCEL:
        outcome = tenders.give_back(owed, owed.worth, AdjustmentKind.CANCELLED, day, till)
    elif action is BookingAction.FULFIL:
        _hand_over(booked.booking, day, draft)
    return Outcome(Status.POSTED, _described(booked, till) + outcome)


def moment(day: date, draft: Draft) -> datetime:
    """When something dated that day is taken to happen, for judging whether a hold has lapsed."""
    return draft.now if day == draft.today else start_of(day, draft.settings.zone)


def expire(booked: Booked, day: date, till: Till) -> None:
    _log(booked, EXPIRE, _EXPIRED, day, till)


def _confirm(booked: Booked, day: date, till: Till) -> None:
    booking, draft, charge_id = booked.booking, till.draft, None
    if booking.price:
        charge_id = draft.number(Charge)
        member_id = till.accounts.households.person(booking.member_id)
        charge = Charge(
            charge_id,
            draft.event_id,
            member_id,
            ChargeKind.BOOKING.value,
            f"booking {booking.booking_no}",
            None,
            journal.BOOKINGS,
            booking.price,
            till.currency,
            day,
            max(day, _local(booking.starts, draft).date()),
        )
        till.accounts.raise_charge(charge)
        till.accounts.settle(member_id)
    _log(booked, BookingAction.CONFIRM, _CONFIRMED, day, till, charge_id=charge_id)


def _hand_over(booking: Booking, day: date, draft: Draft) -> None:
    minutes = Decimal(-((booking.starts - booking.ends) // _MINUTE) * booking.places)
    sides = (journal.FACILITIES, None), (journal.CUSTOMERS, booking.member_id)
    draft.enter(day, Resource.SLOT.code(booking.facility_id), minutes, *sides, Resource.SLOT)


def _log(
    booked: Booked,
    step: str,
    state: BookingState,
    day: date,
    till: Till,
    *,
    charge_id: int | None = None,
    method_id: int | None = None,
) -> None:
    """A booking typed after its day is held from that day, so its steps may be dated earlier."""
    draft, day = till.draft, max([day, *(each.day for each in booked.steps[-1:])])
    about = booked.booking.id, day, str(step), state.value, charge_id, method_id
    till.shop.add(BookingStep(draft.number(BookingStep), draft.event_id, *about))


def _span(row: BookingRow, draft: Draft) -> tuple[datetime, datetime]:
    zone, end, last_day = draft.settings.zone, row.end, row.end_day or row.day
    clock = end.replace(tzinfo=None)
    if clock == time.max or (clock == time() and not row.end_day):  # the day's end
        end, last_day = time(tzinfo=end.tzinfo), last_day + _DAY
    starts, ends = instant(row.day, row.start, zone), instant(last_day, end, zone)
    if not starts < ends <= starts + limits.MAX_BOOKING_DAYS * _DAY:
        raise ShopRefusal.BAD_SPAN.error(limit=limits.MAX_BOOKING_DAYS)
    return starts, ends


def _held_until(row: BookingRow, draft: Draft) -> datetime | None:
    until = row.hold_until
    if isinstance(until, datetime):
        return until.replace(microsecond=0)
    return start_of(until + _DAY, draft.settings.zone) if until else None


def _local(at: datetime, draft: Draft) -> datetime:
    return at.astimezone(draft.settings.zone)


def _when(booking: Booking, draft: Draft) -> str:
    starts, ends = _local(booking.starts, draft), _local(booking.ends, draft)
    last = f"{spoken_date(ends)} " if ends.date() != starts.date() else ""
    return f"{spoken_date(starts)} {starts:%H:%M} to {last}{ends:%H:%M}"


def _described(booked: Booked, till: Till) -> str:
    booking = booked.booking
    facility = till.shop.catalogue.facilities.by_id[booking.facility_id]
    price = f", {till.spoken(booking.price)}" if booking.price else ""
    return f"{booked.name} is {booked.state}: {facility.code}, {_when(booking, till.draft)}{price}."
