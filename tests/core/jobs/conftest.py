"""A real mail server on loopback, which can be told to refuse."""

import email
import email.policy
import socket
import ssl

import pytest
import trustme
from aiosmtpd.controller import Controller

from club import TREASURER
from duesbook_ledger.core.jobs.options import set_option
from duesbook_service.jobs import senders


class Mailbox:
    def __init__(self):
        self.messages, self.refusals = [], {}

    async def handle_MAIL(self, server, session, envelope, address, options):
        envelope.mail_from = address
        return self.refusals.get("MAIL", "250 OK")

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.refusals.get("RCPT") == "hang up":
            server.transport.abort()
        envelope.rcpt_tos.append(address)
        return self.refusals.get(address) or self.refusals.get("RCPT", "250 OK")

    async def handle_DATA(self, server, session, envelope):
        if (refusal := self.refusals.get("DATA")) == "hang up":
            server.transport.abort()
        if refusal:
            return refusal
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.SMTP))
        return "250 OK"


@pytest.fixture
def mail_server(club, tmp_path, monkeypatch):
    running = []

    def start(tls="starttls", *, trusted=True, name="127.0.0.1", **more):
        authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(name).configure_cert(context)
        (authority if trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        more |= {"starttls": {"tls_context": context}, "tls": {"ssl_context": context}}.get(tls, {})
        server = Controller(Mailbox(), "127.0.0.1", port, server_hostname="localhost", **more)
        server.start()
        running.append(server)
        for option, value in (
            (senders.SMTP_HOST, "127.0.0.1"),
            (senders.SMTP_PORT, str(port)),
            (senders.SMTP_TLS, tls or "starttls"),
            (senders.EMAIL_FROM, "club@example.org"),
        ):
            set_option(club.book, option, value, TREASURER)
        return server.handler

    yield start
    for server in running:
        server.stop()
