"""The API of a till or web shop."""

import re
from datetime import timedelta

import jsonschema
import pytest

from books.till import SHOP, Till, lines

A_TIE = {"member_no": "M1", "lines": lines(TIE=1)}
EVENING = {"starts": "2026-07-01T18:00+01:00", "ends": "2026-07-01T19:30+01:00"}
COURT = {"facility": "C1", "member_no": "M1", **EVENING}
PLACES = "facilities/C1/places?starts=2026-07-01T17:00Z&ends=2026-07-01T19:00%2B01:00"
CASH = [{"method": "Cash"}]


@pytest.fixture
def till(club):
    club.given(SHOP)
    return Till(club)


def written(club):
    return club.query("SELECT (SELECT COUNT(*) FROM Events), (SELECT COUNT(*) FROM RequestKeys)")


def test_every_route_is_guarded_and_answers_as_its_description_says(till, club):
    club.given("# Coupons\nCoupon | Date | Value\nTEN | 2026-01-01 | 10")
    calls = [
        ("POST products", {"product": "MUG", "name": "Mug", "price": "6.50"}),
        ("PUT products/MUG", {"name": "Mug", "price": "7", "version": 1}),
        ("POST stock-moves", {"product": "MUG", "action": "receive", "quantity": 3}),
        ("GET products", None),
        ("GET products/MUG", None),
        ("POST wallets/M1/top-up", {"amount": "10", "method": "Cash"}),
        ("GET wallets/M1", None),
        ("GET coupons/TEN", None),
        ("POST orders", {"order_no": "26/1", "member_no": "M1", "lines": lines(TIE=2)}),
        ("POST orders/26/1/pay", {"tenders": CASH}),
        ("POST orders/26/1/ship", {"lines": lines(TIE=1)}),
        ("POST orders/26/1/receive", {}),
        ("POST orders/26/1/return", {"reason": "Torn"}),
        ("POST orders/26/1/cancel", {}),
        ("POST orders/26/1/refund", {"method": "Cash"}),
        ("GET orders/26/1", None),
        ("GET facilities", None),
        ("POST bookings", COURT | {"booking_no": "K1", "hold_minutes": 10}),
        (f"GET {PLACES}", None),
        ("POST bookings/K1/confirm", {}),
        ("POST bookings/K1/pay", {"tenders": CASH}),
        ("POST bookings/K1/cancel", {}),
        ("POST bookings/K1/refund", {"method": "Cash"}),
        ("POST bookings", COURT | {"starts": "2026-06-15T12:00Z", "ends": "2026-06-15T13:00Z"}),
        ("POST bookings/BKG000002/fulfil", {}),
        ("GET bookings/K1", None),
    ]
    spec = till.client.get("/openapi.json").json
    described = {
        f"{method.upper()} " + re.sub("{.*}", ".+", path.removeprefix("/api/v1/")): operation
        for path, operations in spec["paths"].items()
        for method, operation in operations.items()
        if operation["tags"] == ["Till"]
    }

    def fits(value, part):
        schema = part["content"]["application/json"]["schema"]
        jsonschema.Draft202012Validator(schema | {"components": spec["components"]}).validate(value)

    used = set()
    for route, body in calls:
        [pattern] = [each for each in described if re.fullmatch(each, route.partition("?")[0])]
        used.add(pattern)
        assert till.failure(route, body, role=None) == (401, "not_signed_in")
        if body is not None:
            fits(body, described[pattern]["requestBody"])
            assert described[pattern]["parameters"][-1]["name"] == "Idempotency-Key"
            assert till.failure(route, body, role="auditor") == (403, "not_allowed")
            assert till.failure(route, body, role="finance", key="") == (400, "key_needed")
        answer = till.call(route, body, role="auditor" if body is None else "finance")
        assert answer.status_code == 200, (route, answer.json)
        fits(answer.json, described[pattern]["responses"]["200"])
    assert used == set(described)
    # They are kept for good, and an erasure doesn't look in them.
    assert not [text for (text,) in club.query("SELECT Answer FROM RequestKeys") if "Ada" in text]


def test_a_counter_sale_by_three_tenders_and_its_partial_return(till, club):
    club.given("""
        # Points Rules
        From       | Points Earned | Point Value
        2026-01-01 | 0             | 1
        # Stored Value
        Member No | Date       | Action      | Amount
        M1        | 2026-01-02 | Give Points | 30
        # Coupons
        Coupon | Date       | Value | Member No
        SAVE30 | 2026-01-01 | 30    | M1
    """)
    wallet = till.post("wallets/M1/top-up", amount="50", method="Cash")["wallet"]
    assert (wallet["balance"], wallet["points"], len(wallet["coupons"])) == ("50.00", "30", 1)
    tenders = [
        {"method": "Balance", "amount": "40"},
        {"method": "Coupon", "code": "SAVE30"},
        {"method": "Points", "amount": "30"},
    ]
    sale = {"member_no": "M1", "lines": lines(TIE=4, PIN=4), "tenders": tenders, "hand_over": True}
    order = till.post("orders", **sale)["order"]
    assert (order["order_no"], order["status"]) == ("ORD000001", "received")
    assert (order["money"]["paid"], order["money"]["outstanding"]) == ("100.00", "0.00")
    assert till.get("coupons/save30")["status"] == "used"

    back = till.post("orders/ORD000001/return", lines=lines(TIE=2, PIN=2), version=order["version"])
    assert (back["order"]["status"], back["order"]["money"]["total"]) == ("part returned", "50.00")
    wallet = till.get("wallets/M1")
    assert (wallet["balance"], wallet["points"]) == ("30.00", "15")
    assert sum(float(each["value"]) for each in wallet["coupons"]) == 15
    assert till.get("products/TIE")["available"] == 8


def test_a_request_with_one_refused_part_writes_nothing_and_leaves_its_key_free(till, club):
    before = written(club)
    short = A_TIE | {"lines": lines(TIE=1, PIN=11)}
    unpaid = A_TIE | {"tenders": [{"method": "Balance"}], "hand_over": True}
    cut_price = A_TIE | {"lines": [{"product": "TIE", "quantity": 1, "unit_price": "1"}]}
    for body, status in ((short, 422), (unpaid, 422), (cut_price, 403)):
        assert till.failure("POST orders", body, key="k")[0] == status
    assert written(club) == before
    assert till.call("POST orders", A_TIE, key="k").json["order"]["order_no"] == "ORD000001"


def test_a_key_gives_its_first_answer_again_and_serves_no_other_request(till, club):
    first = till.call("POST orders", A_TIE, key="k")
    till.post("orders/ORD000001/cancel")
    before = written(club)
    again = till.call("POST orders", dict(reversed(A_TIE.items())), key="k")
    assert (again.data, again.headers["Idempotent-Replayed"]) == (first.data, "true")
    assert till.failure("POST orders", A_TIE | {"member_no": "M2"}, key="k") == (422, "key_reused")
    assert till.failure("POST orders/ORD000001/ship", {}, key="k") == (422, "key_reused")
    assert written(club) == before
    others = till.call("POST orders", A_TIE, key="k", role="finance")
    assert others.json["order"]["order_no"] == "ORD000002"


def test_a_stale_version_or_a_number_in_use_is_a_conflict(till):
    till.post("orders", order_no="W1", member_no="M1", lines=lines(TIE=2))
    till.post("orders/W1/ship", lines=lines(TIE=1), version=1)
    till.post("bookings", booking_no="K1", **COURT)
    tie = {"name": "Tie", "price": "25"}
    assert till.call("PUT products/TIE", tie | {"version": 1}).json["product"]["version"] == 2
    for route, body, code in [
        ("POST orders/W1/ship", {"version": 1}, "stale_version"),
        ("POST bookings/K1/cancel", {"version": 9}, "stale_version"),
        ("PUT products/TIE", tie | {"price": "30", "version": 1}, "stale_version"),
        ("POST orders", A_TIE | {"order_no": "w1"}, "exists"),
        ("POST orders", A_TIE | {"order_no": "K1"}, "exists"),
        ("POST products", tie | {"product": "tie"}, "exists"),
    ]:
        assert till.failure(route, body) == (409, code)
    assert till.get("orders/W1")["lines"][0]["unit_price"] == "20.00"


def test_a_bundle_is_as_available_as_its_scarcest_part(till):
    till.post("products", product="SET", name="Set", price="28", parts=lines(TIE=1, PIN=2))
    till.post("products", product="BOX", name="Box", price="60", parts=lines(SET=2, PIN=1))
    till.post("products", product="TEA", name="Tea", price="1", stocked=False)
    till.post("orders", member_no="M1", lines=lines(SET=1))
    till.post("stock-moves", product="PIN", action="transfer", quantity=4, to_location="Bar")
    products = {each["product"]: each for each in till.get("products")["products"]}
    available = {code: each["available"] for code, each in products.items()}
    assert available == {"TIE": 9, "PIN": 8, "SET": 4, "BOX": 1, "TEA": None}
    assert [tuple(each.values()) for each in products["PIN"]["locations"]] == [
        ("Bar", 4),
        ("Main", 6),
    ]


def test_a_hold_keeps_its_place_for_its_minutes_and_no_longer(till, club):
    held = till.post("bookings", **COURT, hold_minutes=10)["booking"]
    assert (held["status"], held["held_until"]) == ("held", "2026-06-15T13:10:00+01:00")
    assert till.get(PLACES)["free"] == 0
    assert till.failure("POST bookings", COURT)[0] == 422
    club.now += timedelta(minutes=10)
    assert (till.get(PLACES)["free"], till.get("bookings/BKG000001")["status"]) == (1, "expired")
    paid = till.post("bookings", **COURT, tenders=CASH)["booking"]
    assert (paid["status"], paid["money"]["paid"]) == ("confirmed", "12.00")
    assert till.post("bookings/BKG000002/cancel")["booking"]["money"]["refund_due"] == "12.00"


def test_instants_keep_their_meaning_over_a_clock_change_and_midnight(till):
    for starts, ends, price in [
        ("2026-10-24T23:00:00+01:00", "2026-10-25T00:00:00+01:00", "8.00"),
        ("2026-10-25T01:00:00+01:00", "2026-10-25T01:00:00+00:00", "8.00"),
        ("2026-10-25T01:00:00+00:00", "2026-10-25T01:30:00+00:00", "4.00"),
    ]:
        made = till.post("bookings", **COURT | {"starts": starts, "ends": ends})["booking"]
        assert (made["starts"], made["ends"], made["price"]) == (starts, ends, price)
    from_abroad = {"starts": "2026-10-24T20:15-04:00", "ends": "2026-10-24T20:45-04:00"}
    assert till.failure("POST bookings", COURT | from_abroad)[0] == 422


def test_bad_input_is_named_and_writes_nothing(till, club):
    before = written(club)
    top_up = {"amount": "5", "method": "Cash"}
    for path, body, field in [
        ("wallets/M1/top-up", top_up | {"amount": 5.5}, "amount"),
        ("wallets/M1/top-up", top_up | {"amount": "NaN"}, "amount"),
        ("wallets/M1/top-up", top_up | {"reference": "a\ud800"}, "reference"),
        ("wallets/M1/top-up", top_up | {"date": 20260101}, "date"),
        ("orders", A_TIE | {"lines": []}, "lines"),
        ("orders", A_TIE | {"lines": lines(TIE=True)}, "quantity"),
        ("orders", A_TIE | {"member_no": " "}, "member_no"),
        ("orders", A_TIE | {"handover": True}, "handover"),
        ("orders", A_TIE | {"location": "Bar"}, "location"),
        ("bookings", COURT | {"starts": "2026-07-01T18:00"}, "starts"),
        ("bookings", COURT | {"ends": "9999-12-31T23:59-01:00"}, "ends"),
    ]:
        error = till.call(f"POST {path}", body).json["error"]
        assert (error["code"], f"{field}`" in error["message"]) == ("invalid_request", True), error
    backwards = {"starts": EVENING["ends"], "ends": EVENING["starts"]}
    assert till.failure("POST bookings", COURT | backwards)[0] == 422
    assert till.failure("POST wallets/M1/top-up", top_up | {"amount": "0.001"})[0] == 422
    for path in ("products", "orders", "bookings", "wallets", "coupons"):
        assert till.failure(f"GET {path}/X9") == (404, "not_found")
    assert till.failure("POST orders/X9/ship", {}) == (404, "not_found")
    assert written(club) == before
