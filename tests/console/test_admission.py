from datetime import timedelta
from io import BytesIO

import pytest

from books.lettings import let_and_leave
from books.trading import ORDERED, STOCKED
from club import TREASURER
from duesbook_ledger.core.administration import access
from duesbook_ledger.core.reporting.catalogue import REPORTS
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.roles import Actor, Role
from duesbook_service.app import create_app
from duesbook_service.console.app import create_console

LEAST_ROLE = {
    ("GET", "/"): Role.AUDITOR,
    ("GET", "/reports"): Role.AUDITOR,
    ("GET", "/reports/<name>"): Role.AUDITOR,
    ("GET", "/reports/<name>/<form>"): Role.AUDITOR,
    ("GET", "/lease"): Role.AUDITOR,
    ("GET", "/lease/settlement.<any(pdf, xlsx):form>"): Role.AUDITOR,
    ("GET", "/order"): Role.AUDITOR,
    ("GET", "/year-end"): Role.AUDITOR,
    ("GET", "/annual-accounts"): Role.AUDITOR,
    ("GET", "/bank"): Role.AUDITOR,
    ("GET", "/bank/strong"): Role.AUDITOR,
    ("GET", "/bank/decided"): Role.AUDITOR,
    ("GET", "/bank/rules"): Role.AUDITOR,
    ("GET", "/reconcile"): Role.AUDITOR,
    ("GET", "/to-do"): Role.AUDITOR,
    ("GET", "/upload"): Role.SECRETARY,
    ("POST", "/upload"): Role.SECRETARY,
    ("POST", "/bank"): Role.SECRETARY,
    ("POST", "/bank/strong"): Role.SECRETARY,
    ("POST", "/bank/decided"): Role.SECRETARY,
    ("POST", "/bank/rules"): Role.SECRETARY,
    ("POST", "/reconcile"): Role.FINANCE,
    ("POST", "/to-do"): Role.FINANCE,
    ("POST", "/sign-out"): Role.AUDITOR,
}
OPEN = {("GET", "/sign-in"), ("POST", "/sign-in"), ("GET", "/static/<path:filename>")}


@pytest.mark.parametrize("role", [None, *Role])
def test_every_route_admits_just_the_roles_that_it_should(club, visit, role):
    rules = create_console(club.book).url_map.iter_rules()
    routes = {
        (method, rule.rule) for rule in rules for method in rule.methods - {"HEAD", "OPTIONS"}
    }
    assert routes == LEAST_ROLE.keys() | OPEN
    let_and_leave(club)
    club.given(STOCKED + ORDERED)
    visitor = visit(role)
    for (method, rule), least in LEAST_ROLE.items():
        path = rule.replace("<name>", "balances").replace("<form>", "csv")
        path = path.replace("<any(pdf, xlsx):form>", "pdf") + "?no=L1" * rule.startswith("/lease")
        path += {
            "/order": "?no=O1",
            "/year-end": "?year=2025",
            "/annual-accounts": "?year=2026",
        }.get(rule, "")
        answer = visitor.get(path) if method == "GET" else visitor.post(path)
        if role is None or rule == "/sign-out":
            assert answer.location == "/console/sign-in", rule
        elif (role, rule) == (Role.SECRETARY, "/annual-accounts"):
            assert answer.status_code == 403
        elif Actor("", role).may(least):  # an empty form gets in, and is then found wanting
            assert answer.status_code == (200 if method == "GET" else 400), rule
        else:
            assert answer.status_code == 403, rule
        assert "default-src 'none'" in answer.headers["Content-Security-Policy"]


@pytest.mark.parametrize("ending", ["revoked", "replaced", "signed out", "old"])
def test_a_session_ends_at_once(club, visit, ending):
    visitor = visit(Role.ADMIN)
    assert visitor.get("/").status_code == 200
    if ending == "revoked":
        access.revoke(club.book, "admin", TREASURER)
    elif ending == "replaced":
        access.replace_token(club.book, "admin", TREASURER)
    elif ending == "signed out":
        visitor.post("/sign-out")
    else:
        club.now += timedelta(hours=limits.SESSION_HOURS)
    assert visitor.get("/").location == "/console/sign-in"


def test_a_session_does_not_outlast_its_token(club, visit):
    club.tokens["brief"] = access.add_user(club.book, "brief", Role.ADMIN, TREASURER, days=1)
    club.now += timedelta(hours=23)
    visitor = visit("brief")
    club.now += timedelta(hours=1)
    assert visitor.get("/").location == "/console/sign-in"


def test_the_cookie_is_new_at_sign_in_works_in_any_process_and_is_no_token(club, visit):
    visitor = visit()
    visitor.get("/sign-in")
    before = visitor.client.get_cookie("duesbook_session", path="/console").value
    visitor.post("/sign-in", {"token": club.tokens[Role.ADMIN]})
    cookie = visitor.client.get_cookie("duesbook_session", path="/console")
    assert cookie.value != before
    assert (cookie.http_only, cookie.same_site) == (True, "Lax")
    other = create_app(club.book).test_client()
    other.set_cookie(cookie.key, cookie.value)
    assert other.get("/console/").status_code == 200
    as_token = {"Authorization": f"Bearer {cookie.value}"}
    assert other.get("/api/v1/book", headers=as_token).status_code == 401


def test_the_cookie_is_secure_except_on_loopback(visit):
    def secure(host):
        answer = visit().client.get("/console/sign-in", headers={"Host": host})
        return "Secure" in answer.headers["Set-Cookie"]

    assert (secure("dues.example.org"), secure("127.0.0.1:8470")) == (True, False)


def test_a_form_without_its_key_or_from_another_site_does_nothing(visit):
    visitor = visit(Role.ADMIN)
    assert visitor.client.post("/console/sign-out").status_code == 403
    assert visitor.post("/sign-out", {"form_key": "é"}).status_code == 403
    visitor.client.environ_base["HTTP_SEC_FETCH_SITE"] = "same-site"
    assert visitor.post("/sign-out").status_code == 403
    assert visitor.get("/").status_code == 200


def test_too_many_failed_sign_ins_must_wait_a_minute(club, visit):
    visitor, right = visit(), {"token": club.tokens[Role.ADMIN]}
    for _ in range(limits.MAX_FAILED_SIGN_INS):
        assert "does not know that token" in visitor.post("/sign-in", {"token": "wrong"}).text
    assert visitor.post("/sign-in", right).status_code == 429
    club.now += timedelta(minutes=1)
    assert visitor.post("/sign-in", right).status_code == 303


def test_a_secretary_sees_no_money_going_out(visit):
    statement = b"Date,Description,Amount\n2026-06-01,WAGES BOATMAN,-812.34\n"
    sent = {"file": (BytesIO(statement), "june.csv"), "statement": "", "post": ""}
    secretary = visit(Role.SECRETARY)
    assert "812.34" not in secretary.post("/upload", sent).text
    for path in ("/reports/bank-lines", "/reports/bank-lines/csv"):
        assert "812.34" in visit(Role.AUDITOR).get(path).text
    for path in ("/bank", "/to-do", *(f"/reports/{n}{f}" for n in REPORTS for f in ("", "/csv"))):
        assert "812.34" not in secretary.get(path).text, path
