"""Which book a request is for, who is making it, and whether they may."""

from collections.abc import Callable
from functools import wraps
from typing import NoReturn, ParamSpec, TypeVar

from apiflask import HTTPTokenAuth
from flask import current_app

from duesbook_ledger import access
from duesbook_ledger.book import Book
from duesbook_ledger.roles import Actor, Role

P = ParamSpec("P")
T = TypeVar("T")

BOOK = "duesbook.book"

auth = HTTPTokenAuth(description="A token from `duesbook user add`.")


def book() -> Book:
    served: Book = current_app.extensions[BOOK]
    return served


def actor() -> Actor:
    signed_in = auth.current_user
    assert isinstance(signed_in, Actor)
    return signed_in


def _ask_for_token(_status: int) -> NoReturn:
    raise access.SignInError("Sign in by sending the header `Authorization: Bearer TOKEN`.")


auth.verify_token(lambda token: access.sign_in(book(), token) if token else None)
auth.error_handler(_ask_for_token)


def needs(role: Role, doing: str) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Turn away a lesser role. It goes above `input`, so that their request is never parsed."""

    def guard(view: Callable[P, T]) -> Callable[P, T]:
        @wraps(view)
        def guarded(*args: P.args, **kwargs: P.kwargs) -> T:
            actor().require(role, doing)
            return view(*args, **kwargs)

        return guarded

    return guard
