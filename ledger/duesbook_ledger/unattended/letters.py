"""The words of a reminder, from templates that the book can edit."""

from datetime import date
from string import Template
from typing import NamedTuple

from duesbook_ledger.money import spoken
from duesbook_ledger.text import listed, spoken_date
from duesbook_ledger.unattended.options import Option, Options
from duesbook_ledger.unattended.reminders import Debt

_FIELDS = ("club", "name", "member_no", "amount", "details")


def _template(text: str) -> Template:
    template = Template(text.replace("\\n", "\n"))
    if (
        not text.strip()
        or not template.is_valid()
        or not set(template.get_identifiers()) <= set(_FIELDS)
    ):
        raise ValueError(
            f"text that may use {listed([f'${each}' for each in _FIELDS])}, and $$ for $"
        )
    return template


SUBJECT = Option("reminder-subject", "An email's subject.", _template, "$club: $amount to pay")
TEXT = Option(
    "reminder-text",
    "An email's text. \\n starts a new line.",
    _template,
    "Dear $name,\\n\\nOur records show $amount to pay:\\n\\n$details\\n\\n"
    "Please quote $member_no when you pay. "
    "If you have paid in the last few days, thank you.\\n\\n$club",
)
SHORT_TEXT = Option(
    "reminder-sms",
    "A text message.",
    _template,
    "$club: you have $amount to pay. Please quote $member_no.",
)


class Letter(NamedTuple):
    subject: str
    text: str
    short_text: str


def letter(debt: Debt, options: Options, club: str, today: date) -> Letter:
    details = (
        f"{spoken(part.amount, part.currency)} for {part.description}"
        + (f" ({part.member_no})" if part.member_no != debt.payer.member_no else "")
        + f", {'overdue since' if part.due_date < today else 'due on'} {spoken_date(part.due_date)}"
        for part in debt.parts
    )
    fields = {
        "club": club,
        "name": " ".join(debt.payer.name.split()),
        "member_no": debt.payer.member_no,
        "amount": listed([spoken(total, currency) for currency, total in debt.totals.items()]),
        "details": "\n".join(details),
    }
    subject, text, short = (
        options[each].substitute(fields) for each in (SUBJECT, TEXT, SHORT_TEXT)
    )
    return Letter(" ".join(subject.split()), text, short)
