"""Payment callbacks: stored first, exactly as they came, and applied to the ledger afterwards.

Applying one posts rows whose Row IDs come from the provider's own numbers, so it is safe to do any
number of times. One that can't be applied waits, with the reason, and is never dropped.
"""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from duesbook_ledger import limits
from duesbook_ledger.book import Book
from duesbook_ledger.errors import DuesbookError, NotFoundError
from duesbook_ledger.posted import Posted, find_posted
from duesbook_ledger.posting.post import post
from duesbook_ledger.results import RowResult
from duesbook_ledger.roles import Actor
from duesbook_ledger.rows import Action, CorrectionRow, PaymentRow, ProviderFeeRow, Row, Submission
from duesbook_ledger.store import schema
from duesbook_ledger.store.appending import append_numbered
from duesbook_ledger.store.job_tables import callbacks
from duesbook_ledger.store.loading import locked_to
from duesbook_ledger.text import key

_METHOD = "Card"


class State(StrEnum):
    RECEIVED = "received"
    WAITING = "waiting"
    APPLIED = "applied"
    DISMISSED = "dismissed"


@dataclass(frozen=True, slots=True)
class Paid:
    transaction: str
    member_no: str | None
    day: date
    amount: Decimal
    currency: str
    fee: Decimal | None = None
    for_year: int | None = None


@dataclass(frozen=True, slots=True)
class Refunded:
    transaction: str
    payment: str  # the transaction that is refunded
    day: date
    amount: Decimal
    currency: str
    to_date: bool = False  # the amount is all that has been refunded of the payment so far


def store(book: Book, provider: str, transaction: str, body: str) -> int:
    """Keep a message, unless it is a repeat, and give its number."""

    def work(connection: sa.Connection) -> int:
        same = callbacks.c.Provider == provider, callbacks.c.TransactionNo == transaction
        number: int | None = connection.scalar(sa.select(callbacks.c.CallbackID).where(*same))
        row = provider, transaction, book.now(), body, State.RECEIVED.value, None, None
        return number or append_numbered(connection, callbacks, [row])

    return book.write(work)


def unapplied(book: Book, after: int = 0, most: int = 1) -> list[sa.Row[Any]]:
    states = State.RECEIVED.value, State.WAITING.value
    query = callbacks.select().where(callbacks.c.Status.in_(states), callbacks.c.CallbackID > after)
    with book.reading() as connection:
        return list(connection.execute(query.order_by(callbacks.c.CallbackID).limit(most)))


def record(
    book: Book, number: int, state: State, outcome: str, member_no: str | None = None
) -> None:
    """Say how a callback stands. One that is finished with stays so."""
    members = schema.members.c
    whose = sa.select(members.MemberID).where(members.MemberKey == key(member_no or ""))
    change = (
        callbacks.update()
        .where(callbacks.c.CallbackID == number)
        .where(callbacks.c.Status.in_((State.RECEIVED.value, State.WAITING.value)))
        .values(Status=state.value, Outcome=outcome[: limits.REASON_LENGTH // 2])
        .values(MemberID=whose.scalar_subquery())
    )
    book.write(lambda connection: connection.execute(change))


def apply(
    book: Book, provider: str, news: Paid | Refunded, actor: Actor, *, confirm: bool = False
) -> Posted:
    """Post what a callback says, and give the payment concerned. Raises with why it must wait."""
    with book.reading() as connection:
        locked = locked_to(connection)
    # The provider's clock and a closed year don't stop real money being booked.
    day = max(
        min(news.day, book.today()),
        date.fromordinal(locked.toordinal() + 1) if locked else date.min,
    )
    place: dict[str, Any] = {"tab": f"{provider} callback", "number": 1, "currency": news.currency}

    def send(row: Row, *done: str) -> RowResult:
        [result] = post(book, Submission(None, [row]), actor).rows
        if result.status.needs_attention and result.code not in ("row_changed", *done):
            raise _Stopped(result)
        return result

    row_id = f"{provider} {news.transaction}"
    if isinstance(news, Refunded):
        if not (paid := _payment(book, provider, news.payment)):
            raise DuesbookError(f"It refunds {news.payment}, which has not been posted yet.")
        refund = CorrectionRow(
            **place,
            row_id=row_id,
            confirm=True,  # its number says that it is not another refund of the same sum
            action=Action.REFUND,
            member_no=paid.member_no,
            day=max(day, paid.day),
            reason=f"Refunded through {provider}: {news.transaction}",
            payment=f"P{paid.payment_no}",
            amount=news.amount,
            already_paid=True,
            to_date=news.to_date,
        )
        try:
            send(refund, "refunded_already")
        except _Stopped as stopped:
            if stopped.code != "correction_too_early":
                raise
            refund.day = book.today()
            send(refund, "refunded_already")
        return paid

    if not (paid := _payment(book, provider, news.transaction)):
        if news.member_no is None:
            raise DuesbookError("It names no member.")
        about: dict[str, Any] = {
            "member_no": news.member_no,
            "day": day,
            "amount": news.amount,
            "for_year": news.for_year,
        }
        send(
            PaymentRow(
                **place,
                **about,
                row_id=row_id,
                confirm=confirm,
                method=_METHOD,
                reference=news.transaction,
            )
        )
        paid = find_posted(book, PaymentRow.sheet, row_id)
    if news.fee:
        fee: dict[str, Any] = {
            "member_no": paid.member_no,
            "day": max(day, paid.day),
            "amount": news.fee,
        }
        send(ProviderFeeRow(**place, **fee, row_id=row_id, reference=news.transaction))
    return paid


class _Stopped(DuesbookError):
    def __init__(self, result: RowResult) -> None:
        # A suggestion names a member, and what is kept here must not.
        super().__init__(result.message.partition(" Did you mean")[0])
        self.code = result.code or ""


def _payment(book: Book, provider: str, transaction: str) -> Posted | None:
    try:
        return find_posted(book, PaymentRow.sheet, f"{provider} {transaction}")
    except NotFoundError:
        return None
