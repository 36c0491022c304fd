"""The till's addresses. A view's docstring is its entry in the OpenAPI description."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from apiflask import APIBlueprint
from flask import Response

from duesbook_ledger.core.values.roles import Role
from duesbook_ledger.modules.shop.queries.availability import all_products, find_product
from duesbook_ledger.modules.shop.queries.by_code import named
from duesbook_ledger.modules.shop.records import Booking, BookingAction, Order, OrderAction
from duesbook_ledger.modules.shop.till.counter import Counter
from duesbook_ledger.modules.shop.till.facilities import all_facilities, free_places
from duesbook_ledger.modules.shop.till.sales import find_booking, find_order
from duesbook_ledger.modules.shop.till.wallets import find_coupon, find_wallet
from duesbook_service.api.description import TILL
from duesbook_service.api.signing_in import auth, book, needs
from duesbook_service.api.till import answers, requests
from duesbook_service.api.till.fields import Sent
from duesbook_service.api.till.writing import write

till = APIBlueprint("till", __name__, url_prefix="/api/v1", tag=TILL)
_View = Callable[..., Any]


@till.before_request
@till.auth_required(auth)
def sign_in() -> None:
    """Runs before every view below."""


def _read(answer: type[answers.Answer], find: Callable[..., Any], *arguments: Any) -> Response:
    with book().reading() as connection:
        found = find(connection, *arguments)
    text = answer.of(found, book().settings).model_dump_json()
    return Response(text, mimetype="application/json")


def _writes(body: type[Sent], answer: type[answers.Written]) -> Callable[[_View], _View]:
    """For a view that posts at a counter, and gives the record as it then stands."""

    def decorate(work: _View) -> _View:
        @needs(Role.SECRETARY, "posting")
        @till.input(body, arg_name="sent")
        @till.output(answer)
        @wraps(work)
        def view(**asked: Any) -> Response:
            return write(answer, partial(work, **asked))

        return view

    return decorate


@till.get("/products")
@till.output(answers.Products)
def products() -> Response:
    """List the products, with how many of each can be ordered."""
    return _read(answers.Products, lambda connection: {"products": all_products(connection)})


@till.get("/products/<path:code>")
@till.output(answers.Product)
def product(code: str) -> Response:
    """Give a product, with how many can be ordered."""
    return _read(answers.Product, find_product, code)


@till.post("/products")
@_writes(requests.NewProduct, answers.ProductWritten)
def add_product(counter: Counter, sent: requests.NewProduct) -> Any:
    """Add a product or a bundle."""
    counter.require_new_product(sent.product)
    counter.post([sent.row(counter, sent.product)])
    return find_product(counter.connection, sent.product)


@till.put("/products/<path:code>")
@_writes(requests.ProductEdit, answers.ProductWritten)
def edit_product(counter: Counter, code: str, sent: requests.ProductEdit) -> Any:
    """Change a product. Orders already made keep their prices."""
    known = find_product(counter.connection, code).product
    counter.post([sent.row(counter, known, sent.version)])
    return find_product(counter.connection, known)


@till.post("/stock-moves")
@_writes(requests.StockMove, answers.ProductWritten)
def move_stock(counter: Counter, sent: requests.StockMove) -> Any:
    """Receive, transfer, count or adjust stock."""
    counter.post([sent.row(counter)])
    return find_product(counter.connection, sent.product)


@till.post("/orders")
@_writes(requests.NewOrder, answers.OrderWritten)
def add_order(counter: Counter, sent: requests.NewOrder) -> Any:
    """Make an order and, if asked, pay for it and hand it over, all or nothing."""
    number = counter.new_order_no(sent.order_no)
    counter.post(sent.rows(counter, number))
    return find_order(counter.connection, counter.settings, number)


@till.get("/orders/<path:number>")
@till.output(answers.Order)
def order(number: str) -> Response:
    """Give an order, with its status and what is outstanding."""
    return _read(answers.Order, find_order, book().settings, number)


@till.get("/wallets/<path:member_no>")
@till.output(answers.Wallet)
def wallet(member_no: str) -> Response:
    """Give a member's balance, points and coupons."""
    return _read(answers.Wallet, find_wallet, member_no, book().today())


@till.post("/wallets/<path:member_no>/top-up")
@_writes(requests.TopUp, answers.WalletWritten)
def top_up(counter: Counter, member_no: str, sent: requests.TopUp) -> Any:
    """Take money for a member's balance."""
    known = find_wallet(counter.connection, member_no, counter.today).member_no
    counter.post([sent.row(counter, known)])
    return find_wallet(counter.connection, known, counter.today)


@till.get("/coupons/<path:code>")
@till.output(answers.Coupon)
def coupon(code: str) -> Response:
    """Say whether a coupon is good."""
    return _read(answers.Coupon, find_coupon, code, book().today())


@till.get("/facilities")
@till.output(answers.Facilities)
def facilities() -> Response:
    """List what can be booked."""
    return _read(answers.Facilities, lambda connection: {"facilities": all_facilities(connection)})


@till.get("/facilities/<path:code>/places")
@till.input(requests.Span, location="query", arg_name="span")
@till.output(answers.Vacancy)
def places(code: str, span: requests.Span) -> Response:
    """Say how many places are free for a span of time."""
    return _read(answers.Vacancy, free_places, code, span.starts, span.ends, book().now())


@till.post("/bookings")
@_writes(requests.NewBooking, answers.BookingWritten)
def add_booking(counter: Counter, sent: requests.NewBooking) -> Any:
    """Hold places for some minutes, or confirm them at once and perhaps pay."""
    number = counter.new_booking_no(sent.booking_no)
    counter.post(sent.rows(counter, number))
    return find_booking(counter.connection, counter.settings, number, counter.now)


@till.get("/bookings/<path:number>")
@till.output(answers.Booking)
def booking(number: str) -> Response:
    """Give a booking, with its status and what is outstanding."""
    return _read(answers.Booking, find_booking, book().settings, number, book().now())


def _order_action(action: OrderAction, body: type[requests.Step], summary: str) -> None:
    @till.post(f"/orders/<path:number>/{action.lower()}", endpoint=f"{action.lower()}_order")
    @_writes(body, answers.OrderWritten)
    @till.doc(summary=summary)
    def act(counter: Counter, number: str, sent: requests.Step) -> Any:
        named(counter.connection, Order, number)
        counter.post(sent.order_rows(counter, number, action))
        return find_order(counter.connection, counter.settings, number)


def _booking_action(action: BookingAction, body: type[requests.Step], summary: str) -> None:
    @till.post(f"/bookings/<path:number>/{action.lower()}", endpoint=f"{action.lower()}_booking")
    @_writes(body, answers.BookingWritten)
    @till.doc(summary=summary)
    def act(counter: Counter, number: str, sent: requests.Step) -> Any:
        named(counter.connection, Booking, number)
        counter.post(sent.booking_rows(counter, number, action))
        return find_booking(counter.connection, counter.settings, number, counter.now)


_order_action(OrderAction.PAY, requests.Payment, "Pay all that is outstanding on an order.")
_order_action(OrderAction.SHIP, requests.Movement, "Ship an order, or part of it.")
_order_action(OrderAction.RECEIVE, requests.GoodsStep, "Record that shipped goods have arrived.")
_order_action(OrderAction.RETURN, requests.Movement, "Take goods back, and give back tenders.")
_order_action(OrderAction.CANCEL, requests.GoodsStep, "Cancel what has not been shipped.")
_order_action(OrderAction.REFUND, requests.Refund, "Pay out the money due back on an order.")

_booking_action(BookingAction.CONFIRM, requests.Step, "Confirm a hold, and charge for it.")
_booking_action(BookingAction.PAY, requests.Payment, "Pay all that is outstanding on a booking.")
_booking_action(BookingAction.FULFIL, requests.Step, "Record that a booking was used.")
_booking_action(BookingAction.CANCEL, requests.Step, "Cancel a booking, and give back tenders.")
_booking_action(BookingAction.REFUND, requests.Refund, "Pay out the money due back on a booking.")
