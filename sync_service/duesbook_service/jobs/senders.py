"""Sending one reminder by email or text message. Nothing goes in the clear beyond this machine."""

import json
import os
import re
import smtplib
import ssl
import urllib.request
from email.message import EmailMessage
from email.utils import formataddr, formatdate, make_msgid
from functools import partial
from http.client import HTTPException
from urllib.error import URLError
from urllib.parse import urlsplit

from duesbook_ledger.core.jobs.deliveries import Sender, SendError
from duesbook_ledger.core.jobs.letters import Letter
from duesbook_ledger.core.jobs.options import Option, Options, one_of, whole_number
from duesbook_ledger.core.values.errors import DuesbookError
from duesbook_workbooks.hosts import is_loopback, opener_for

_TIMEOUT_SECONDS = 30
_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w-]+(\.[\w-]+)*")


def _address(text: str) -> str:
    if not _ADDRESS.fullmatch(text):
        raise ValueError("one email address")
    return text


def _host(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9.:-]+", text):
        raise ValueError("the name of a mail server")
    return text


def _gateway(text: str) -> str:
    url = urlsplit(text)
    secure = url.scheme == "https" or (url.scheme == "http" and is_loopback(url.hostname or ""))
    if not secure or not url.hostname or url.username or not text.isprintable():
        raise ValueError("an https:// address with no password in it")
    return text


SMTP_HOST = Option("smtp-host", "The mail server. With email-from, it turns email on.", _host)
SMTP_PORT = Option("smtp-port", "Its port.", whole_number(1, 65535), "587")
SMTP_TLS = Option(
    "smtp-tls",
    "starttls, tls, or for this machine only, none.",
    one_of("starttls", "tls", "none"),
    "starttls",
)
SMTP_USER = Option("smtp-user", "Who to sign in as. The password is DUESBOOK_SMTP_PASSWORD.", str)
EMAIL_FROM = Option("email-from", "The address that reminders come from.", _address)
SMS_URL = Option(
    "sms-url", "A gateway, which turns SMS on. Its token is DUESBOOK_SMS_TOKEN.", _gateway
)
OPTIONS = (SMTP_HOST, SMTP_PORT, SMTP_TLS, SMTP_USER, EMAIL_FROM, SMS_URL)


def senders(options: Options, club: str) -> dict[str, Sender]:
    """The channels that have been set up."""
    found: dict[str, Sender] = {}
    if options.get(SMTP_HOST) and options.get(EMAIL_FROM):
        found["email"] = partial(_email, options, club)
    if url := options.get(SMS_URL):
        found["sms"] = partial(_text_message, url)
    return found


def check(options: Options) -> None:
    host = options.get(SMTP_HOST)
    if host and options[SMTP_TLS] == "none" and not is_loopback(host):
        raise DuesbookError(f"Email to {host} must be encrypted. Set smtp-tls to starttls or tls.")


def _email(options: Options, club: str, address: str, letter: Letter) -> None:
    if not _ADDRESS.fullmatch(address):
        raise SendError("Their Email is not one email address.", final=True)
    sender = options[EMAIL_FROM]
    message = EmailMessage()
    message["From"] = formataddr((_header_text(club), sender))
    message["To"] = address
    message["Subject"] = _header_text(letter.subject)
    message["Date"] = formatdate()
    message["Message-ID"] = make_msgid(domain=sender.partition("@")[2])
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(letter.text, cte="quoted-printable")

    try:
        server = _signed_in(options)
    except (OSError, ValueError) as error:  # smtplib's and ssl's errors are OSErrors
        answered = getattr(error, "smtp_code", type(error).__name__)
        cause = getattr(error, "verify_message", None) or answered
        raise SendError(
            f"The mail server could not be used ({cause}).", channel_down=True
        ) from None
    try:
        server.send_message(message, sender, [address])
    except smtplib.SMTPRecipientsRefused as error:
        [(code, _)] = error.recipients.values()
        raise SendError(
            f"The mail server refused the address ({code}).", final=code >= 500
        ) from None
    except smtplib.SMTPSenderRefused as error:  # the club's set-up is at fault, not this address
        raise SendError(
            f"The mail server refused email-from ({error.smtp_code}).", channel_down=True
        ) from None
    except smtplib.SMTPNotSupportedError:
        raise SendError("The mail server takes only ASCII addresses.", final=True) from None
    except smtplib.SMTPResponseException as error:
        code = error.smtp_code
        raise SendError(f"The mail server refused it ({code}).", final=code >= 500) from None
    except OSError:
        raise SendError("The mail server did not say whether it took it.", final=True) from None
    finally:
        server.close()


def _header_text(text: str) -> str:
    """`=?` would open an encoded word, which can spell a line break."""
    return " ".join(text.split()).replace("=?", "= ?")


def _signed_in(options: Options) -> smtplib.SMTP:
    place, tls = (options[SMTP_HOST], options[SMTP_PORT]), options[SMTP_TLS]
    verified = ssl.create_default_context()
    if tls == "tls":
        server: smtplib.SMTP = smtplib.SMTP_SSL(*place, timeout=_TIMEOUT_SECONDS, context=verified)
    else:
        server = smtplib.SMTP(*place, timeout=_TIMEOUT_SECONDS)
    try:
        if tls == "starttls":
            server.starttls(context=verified)
        if user := options.get(SMTP_USER):
            server.login(user, os.environ.get("DUESBOOK_SMTP_PASSWORD", ""))
    except BaseException:
        server.close()
        raise
    return server


def _text_message(url: str, phone: str, letter: Letter) -> None:
    headers = {"Content-Type": "application/json"}
    if token := os.environ.get("DUESBOOK_SMS_TOKEN"):
        headers["Authorization"] = f"Bearer {token}"
    body = json.dumps({"to": phone, "text": letter.short_text}).encode()
    opener = opener_for(urlsplit(url).hostname or "")
    try:
        request = urllib.request.Request(url, body, headers)
        with opener.open(request, timeout=_TIMEOUT_SECONDS) as answer:
            status = answer.status
    except (URLError, ValueError):  # it was never sent
        raise SendError("The SMS gateway could not be reached.", channel_down=True) from None
    except (OSError, HTTPException):
        raise SendError("The SMS gateway did not say whether it took it.", final=True) from None
    if not 200 <= status < 300:
        down = status in (401, 403, 429) or status >= 500
        raise SendError(f"The SMS gateway answered {status}.", final=not down, channel_down=down)
