"""Reminders going to a real mail server and a real SMS gateway, both on loopback."""

import json
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from aiosmtpd.smtp import AuthResult

from club import TREASURER
from duesbook_ledger.core.jobs import bank_details, deliveries
from duesbook_ledger.core.jobs.letters import Letter
from duesbook_ledger.core.jobs.options import load_options, set_option
from duesbook_ledger.core.values.errors import DuesbookError
from duesbook_service.jobs import reminding, senders
from duesbook_service.jobs.scheduler import run_due


@pytest.fixture
def club(new_club):
    club = new_club(name="Veslařský klub")
    club.given("""
        # Members
        Member No | Name | Email           | Phone
        M1        | Ada  | ada@example.org | +447700900123
        # Charges
        Member No | Date       | Amount | Description
        M1        | 2026-06-14 | 120    | Mooring
    """)
    return club


def choose(club, **values):
    for name, value in values.items():
        set_option(club.book, getattr(senders, name.upper()), str(value), TREASURER)


def tick(club, **wait):
    club.now += timedelta(**wait)
    list(run_due(club.book, jobs=reminding.JOBS))
    return club.report("reminders", "Status")


@pytest.fixture
def gateway(club):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.calls.append((self.headers["Authorization"], body))
            self.send_response(server.status)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.status = [], 202
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        choose(club, sms_url=f"http://127.0.0.1:{server.server_port}/send")
        yield server
        server.shutdown()


@pytest.mark.parametrize("tls", ["starttls", "tls"])
def test_an_email_goes_once_over_verified_tls(club, mail_server, tls):
    mailbox = mail_server(tls)
    assert tick(club) == tick(club, days=1) == ["email sent"]
    [message] = mailbox.messages
    assert message["From"] == "Veslařský klub <club@example.org>"
    assert message["To"] == "ada@example.org"
    assert "120.00 for Mooring" in message.get_content()


def test_the_mail_password_comes_from_the_environment(club, mail_server, monkeypatch):
    mail_server(
        auth_required=True,
        authenticator=lambda *given: AuthResult(success=given[-1] == (b"club", b"oars")),
    )
    choose(club, smtp_user="club")
    monkeypatch.setenv("DUESBOOK_SMTP_PASSWORD", "oars")
    assert tick(club) == ["email sent"]


@pytest.mark.parametrize(
    "fault",
    [{"trusted": False}, {"tls": "tls", "trusted": False}, {"name": "mail.test"}, {"tls": None}],
)
def test_nothing_goes_to_a_server_that_cannot_prove_who_it_is(club, mail_server, fault):
    mailbox = mail_server(**fault)
    assert tick(club) == ["email queued"]
    assert (mailbox.messages, club.report("to-do", "Kind")) == ([], ["channel down"])


@pytest.mark.parametrize("name", ["Ada\r\nBcc: b@example.org", "=?utf-8?q?A=0D=0ABcc:_b?="])
def test_a_name_with_a_line_break_adds_no_header(club, mail_server, name):
    mailbox = mail_server()
    send = senders.senders(load_options(club.book), name)["email"]
    send("ada@example.org", Letter(f"For {name}", f"Dear {name}", ""))
    assert "Bcc" not in mailbox.messages[0]
    assert mailbox.messages[0]["Auto-Submitted"] == "auto-generated"


def test_a_refused_address_is_not_tried_again_and_needs_a_person(club, mail_server):
    mail_server().refusals["RCPT"] = "550 No such user"
    assert tick(club) == ["email failed"]
    assert club.report("to-do", "Kind", "Where") == ["bounced send | email to M1"]


def test_a_refused_sender_leaves_the_reminder_to_go_once_that_is_mended(club, mail_server):
    mailbox = mail_server()
    mailbox.refusals["MAIL"] = "530 Sign in first"
    assert tick(club) == ["email queued"]
    mailbox.refusals.clear()
    assert tick(club, minutes=10) == ["email sent"]


def test_a_text_message_goes_to_the_gateway_with_its_token(club, gateway, monkeypatch):
    monkeypatch.setenv("DUESBOOK_SMS_TOKEN", "oars")
    assert tick(club) == ["sms sent"]
    [(token, body)] = gateway.calls
    assert (token, body["to"]) == ("Bearer oars", "+447700900123")
    assert "120.00 to pay. Please quote M1." in body["text"]


@pytest.mark.parametrize(
    ("step", "reply"),
    [
        ("MAIL", "553 5.7.1 Sender address rejected: not owned by user"),
        ("RCPT", "554 5.7.1 Relay access denied"),
        ("RCPT", "550 relay not permitted"),
        ("RCPT", "550 5.1.8 Domain of that address does not exist"),
        ("RCPT", "550 5.4.5 Daily quota exceeded"),
        ("RCPT", "452 4.5.3 Too many recipients"),
        ("RCPT", "421 Shutting down"),
        ("DATA", "554 Message rejected: Email address is not verified"),
        ("DATA", "550 5.4.5 Daily user sending limit exceeded"),
        ("DATA", "554 5.2.2 mailbox full"),
        ("DATA", "451 4.3.0 Try later"),
    ],
)
def test_a_fault_of_the_account_uses_up_no_try_and_shows_the_servers_words(
    club, mail_server, step, reply
):
    mailbox = mail_server()
    mailbox.refusals[step] = reply
    for _ in range(6):
        assert tick(club, days=1) == ["email queued"]
    [item] = club.report("to-do", "Kind", "What")
    assert item.startswith("channel down | ")
    assert item.endswith(reply)
    mailbox.refusals.clear()
    assert tick(club, minutes=10) == ["email sent"]
    assert (len(mailbox.messages), club.report("to-do", "Kind")) == (1, [])


@pytest.mark.parametrize(
    ("step", "reply"),
    [
        ("RCPT", "550 5.1.1 <ada@example.org>: User unknown in relay recipient table"),
        ("RCPT", "550 5.4.1 Recipient address rejected: Access denied"),
        ("RCPT", "552 5.2.2 ada is over quota"),
        ("DATA", "550 5.1.1 Ada@example.org does not exist"),
    ],
)
def test_a_fault_of_one_address_is_final_and_its_words_keep_no_address(
    club, mail_server, step, reply
):
    mail_server().refusals[step] = reply
    assert tick(club) == ["email failed"]
    [what] = club.report("to-do", "What")
    assert reply[:9] in what
    assert "ada" not in what.lower()


def test_a_full_mailbox_is_tried_five_times_at_growing_intervals(club, mail_server):
    mail_server().refusals["RCPT"] = "452 4.2.2 Mailbox full"
    tick(club)
    tick(club, minutes=5)
    assert club.query("SELECT Attempts FROM Deliveries") == [(1,)]
    assert [tick(club, days=1) for _ in range(4)] == [["email queued"]] * 3 + [["email failed"]]


def test_a_wrong_password_is_named_and_loses_nothing(club, mail_server, monkeypatch):
    mail_server(
        auth_required=True,
        authenticator=lambda *given: AuthResult(success=given[-1][1] == b"oars", handled=False),
    )
    choose(club, smtp_user="club")
    assert tick(club) == ["email queued"]
    assert "smtp-user or its password: 535" in club.report("to-do", "What")[0]
    monkeypatch.setenv("DUESBOOK_SMTP_PASSWORD", "oars")
    assert tick(club, minutes=10) == ["email sent"]


@pytest.mark.parametrize(("step", "status"), [("RCPT", "sent"), ("DATA", "unconfirmed")])
def test_a_dropped_line_is_retried_only_if_the_message_had_not_gone(
    club, mail_server, step, status
):
    mailbox = mail_server()
    mailbox.refusals[step] = "hang up"
    tick(club)
    mailbox.refusals.clear()
    assert tick(club, days=1) == [f"email {status}"]
    assert club.report("to-do", "Kind") == ["bounced send"] * (step == "DATA")


@pytest.mark.parametrize("status", [402, 404, 503])
def test_a_gateway_that_is_down_or_out_of_credit_loses_nothing(club, gateway, status):
    gateway.status = status
    for _ in range(7):
        tick(club, days=1)
    assert club.report("to-do", "What") == [f"The SMS gateway answered {status}."]
    gateway.status = 202
    assert tick(club, days=1) == ["sms sent"]


def test_a_reminder_gives_the_bank_details(club, mail_server):
    mailbox = mail_server()
    set_option(club.book, bank_details.IBAN, "gb82west12345698765432", TREASURER)
    tick(club)
    assert "IBAN: GB82 WEST 1234 5698 7654 32" in mailbox.messages[0].get_content()


def test_a_send_cut_short_is_left_for_a_person_and_never_repeated(club, gateway):
    def die(address, letter):
        raise SystemExit

    list(run_due(club.book, jobs=reminding.JOBS[:1]))
    with pytest.raises(SystemExit):
        deliveries.send_due(club.book, load_options(club.book), {"sms": die})
    assert tick(club, days=1) == ["sms sending"]
    assert (gateway.calls, club.report("to-do", "Kind")) == ([], ["bounced send"])


def test_another_machine_cannot_be_set_up_without_encryption(club):
    with pytest.raises(DuesbookError, match="https://"):
        choose(club, sms_url="http://sms.invalid/send")
    choose(club, smtp_host="mail.invalid", smtp_tls="none")
    with pytest.raises(DuesbookError, match="must be encrypted"):
        senders.check(load_options(club.book))
