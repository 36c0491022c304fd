"""A change to a balance or to points that is no purchase does just what its row says."""

from collections.abc import Iterator

from duesbook_ledger.core.values.records import ChargeKind
from duesbook_ledger.core.verification.chain import Rows
from duesbook_ledger.modules.shop import accounts
from duesbook_ledger.modules.shop.accounts import Resource
from duesbook_ledger.modules.shop.checks.page import Expected, Page
from duesbook_ledger.modules.shop.records import ValueAction

_OF_POINTS = (ValueAction.GIVE_POINTS, ValueAction.TAKE_POINTS)
_TAKING = (ValueAction.TO_CREDIT, ValueAction.TAKE_POINTS)
_CHARGED = (ValueAction.TOP_UP, ValueAction.FROM_CREDIT)


def check(page: Page, rows: Rows, expected: Expected) -> Iterator[str]:
    moves = rows.get("StoredValueMoves", ())
    stated = [
        (page.person(m.MemberID), m.MoveDate, m.Amount, accounts.STORED_BALANCES)
        for m in moves
        if m.ActionName in _CHARGED
    ]
    charged = [
        (page.person(c.MemberID), c.StartDate, c.Amount, c.Account)
        for c in rows.get("Charges", ())
        if c.Kind == ChargeKind.TOP_UP or c.Account == accounts.STORED_BALANCES
    ]
    if stated != charged:
        yield "StoredValueMoves and Charges do not agree on the balance that it tops up."
    for move in moves:
        action, member = move.ActionName, move.MemberID
        if action not in tuple(ValueAction) or (move.Amount < 0) != (action in _TAKING):
            yield f"stored value move {move[0]} can't {action} {page.spoken(move.Amount)}."
        elif action in _OF_POINTS:
            issuer, holder = (accounts.POINTS_ISSUED, None), (accounts.POINTS_HELD, member)
            expected.move(move.MoveDate, Resource.POINTS, move.Amount, issuer, holder)
        elif (gained := _gained(page, rows, member)) != move.Amount:
            should, does = page.spoken(move.Amount), page.spoken(gained)
            yield f"it should change the balance of MemberID {member} by {should}, not {does}."
        elif action == ValueAction.TOP_UP and move.Amount != sum(
            each.PaymentAmount for each in rows.get("Payments", ())
        ):
            yield f"it tops up {page.spoken(move.Amount)}, but that is not what was paid."


def _gained(page: Page, rows: Rows, member: int) -> int:
    own = accounts.STORED_BALANCES, page.person(member)
    gained = 0
    for e in rows.get("Entries", ()):
        gained += e.Quantity * ((e.FromAccount, page.person(e.FromMemberID)) == own)
        gained -= e.Quantity * ((e.ToAccount, page.person(e.ToMemberID)) == own)
    return gained
