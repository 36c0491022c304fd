"""The Lease Actions sheet: for each step, its rule, its columns and who may take it."""

from collections.abc import Callable
from typing import NamedTuple

from duesbook_ledger.core.journal.batch import Batch
from duesbook_ledger.core.receivables.accounts import Accounts
from duesbook_ledger.core.receivables.methods import Methods
from duesbook_ledger.core.receivables.openings import Openings
from duesbook_ledger.core.values import limits
from duesbook_ledger.core.values.amounts import check_amount, check_positive, require_currency
from duesbook_ledger.core.values.records import ChargeKind
from duesbook_ledger.core.values.refusals import Refusal
from duesbook_ledger.core.values.results import Outcome, Status
from duesbook_ledger.core.values.text import listed, spoken_date
from duesbook_ledger.modules.leasing import (
    changes,
    deposits,
    move_out,
    services,
    settlement,
    signing,
    staying_on,
    voiding,
)
from duesbook_ledger.modules.leasing.act import Act
from duesbook_ledger.modules.leasing.estate import Estate
from duesbook_ledger.modules.leasing.fees import DAY
from duesbook_ledger.modules.leasing.refusals import LeaseHold, LeaseRefusal
from duesbook_ledger.modules.leasing.rows import LeaseActionRow
from duesbook_ledger.modules.leasing.states import Step

_COLUMNS = {
    "reason": "Reason",
    "amount": "Amount",
    "monthly_rent": "Monthly Rent",
    "room": "Room",
    "new_lease_no": "New Lease No",
    "bill": "Bill",
    "method": "Method",
    "leaving_on": "Leaving On",
}


class _Rule(NamedTuple):
    take: Callable[[Act], str]
    needs: str = ""  # fields of the row
    uses: str = ""
    finance: bool = False
    ahead: bool = False  # it may be dated in the future


_RULES = {
    Step.SIGN: _Rule(signing.sign, ahead=True),
    Step.RENEW: _Rule(signing.renew, uses="new_lease_no monthly_rent", ahead=True),
    Step.WITHDRAW_RENEWAL: _Rule(voiding.withdraw_renewal, "reason", finance=True),
    Step.STAY_ON: _Rule(staying_on.stay_on),
    Step.CHANGE_ROOM: _Rule(changes.change_room, "room", "monthly_rent", ahead=True),
    Step.CHANGE_RENT: _Rule(changes.change_rent, "monthly_rent", finance=True, ahead=True),
    Step.CONCESSION: _Rule(
        changes.negative_bill, "amount reason", "bill", finance=True, ahead=True
    ),
    Step.CHARGE: _Rule(changes.charge, "amount reason", ahead=True),
    Step.SERVICE_CHARGE: _Rule(services.change, "amount reason", finance=True, ahead=True),
    Step.STOP_SERVICE_CHARGE: _Rule(services.change, "reason", finance=True, ahead=True),
    Step.VOID_BILL: _Rule(changes.void_bill, "bill reason", finance=True),
    Step.NEGATIVE_BILL: _Rule(changes.negative_bill, "bill reason", "amount", finance=True),
    Step.LODGE_DEPOSIT: _Rule(deposits.lodge, uses="amount", finance=True),
    Step.RELEASE_DEPOSIT: _Rule(deposits.release, uses="amount", finance=True),
    Step.REQUEST_MOVE_OUT: _Rule(move_out.request, uses="leaving_on"),
    Step.WITHDRAW_REQUEST: _Rule(move_out.withdraw),
    Step.HANDOVER: _Rule(move_out.hand_over),
    Step.UNDO_HANDOVER: _Rule(move_out.undo_handover, "reason", finance=True),
    Step.DEDUCT: _Rule(changes.charge, "amount reason"),
    Step.SETTLE: _Rule(settlement.draw_up),
    Step.APPROVE: _Rule(settlement.approve, finance=True),
    Step.MOVE_OUT: _Rule(settlement.move_out_at_once, uses="amount", finance=True),
    Step.VOID: _Rule(voiding.void, "reason"),
    Step.PAY_REFUND: _Rule(settlement.pay_refund, uses="amount method", finance=True),
}

AFTER_MONEY = frozenset(
    (
        Step.VOID_BILL,
        Step.NEGATIVE_BILL,
        Step.LODGE_DEPOSIT,
        Step.SETTLE,
        Step.APPROVE,
        Step.MOVE_OUT,
        Step.PAY_REFUND,
        Step.VOID,
    )
)
"""The steps that are taken after the readings, payments and corrections of their date."""


def check_action(row: LeaseActionRow, batch: Batch) -> None:
    """What can be judged from the row alone. A cell that would be ignored is a misunderstanding."""
    rule = _RULES[row.action]
    needed = rule.needs.split()
    for field, column in _COLUMNS.items():
        if getattr(row, field) is None:
            if field in needed:
                raise Refusal.COLUMN_NEEDED.error(action=row.action, columns=column)
        elif field not in (*needed, *rule.uses.split(), "reason"):
            raise Refusal.COLUMN_UNUSED.error(action=row.action, column=column)
    # Whether they are in whole minor units depends on the lease's currency.
    if any(abs(each) > limits.MAX_AMOUNT for each in (row.amount, row.monthly_rent) if each):
        _check_amounts(row, row.currency or batch.settings.currency)
    if row.action is Step.REQUEST_MOVE_OUT and row.day > batch.today and not row.leaving_on:
        raise LeaseRefusal.LEAVING_AHEAD.error()
    if not rule.ahead:
        batch.require_not_future(row.day)
    batch.require_not_far_ahead(row.day)


def take(
    row: LeaseActionRow, estate: Estate, accounts: Accounts, methods: Methods, openings: Openings
) -> Outcome:
    tenancy, rule = estate.tenancy(row.lease_no), _RULES[row.action]
    act = Act(tenancy, estate, accounts, row, methods, openings)
    act.batch.authorise(row)
    if rule.finance:
        act.require_finance()
    # A renewal is agreed ahead, and follows the expiry.
    end = tenancy.signing and tenancy.signing.end
    day = max(act.day, end + DAY) if end and row.action is Step.RENEW else act.day
    estate.require_possible(tenancy, row.action, day)
    currency = estate.rooms[tenancy.lease.room_id].currency
    require_currency(row.currency, currency, f"lease {tenancy.number}")
    _check_amounts(row, currency)
    _require_open(act)
    if (last := tenancy.milestone) and act.day < last.day:
        if row.action not in (Step.HANDOVER, Step.MOVE_OUT):
            raise LeaseRefusal.STEP_TOO_EARLY.error(step=last.step, day=spoken_date(last.day))
        if not row.confirm:
            raise LeaseHold.HANDOVER_BACK_DATED.error(step=last.step, day=spoken_date(last.day))
    return Outcome(Status.POSTED, rule.take(act))


def _require_open(act: Act) -> None:
    """A move-out that is only dated later would leave the tenant with the rent in between."""
    batch, leaving = act.batch, (Step.REQUEST_MOVE_OUT, Step.HANDOVER, Step.MOVE_OUT)
    if act.row.action in leaving and (
        later := [
            each.number
            for each in act.bills(ChargeKind.RENT)
            if act.day < each.first <= batch.first_open_day and each.owed.worth
        ]
    ):
        batch.require_open(
            act.day,
            "Have an admin reopen the year. Or take back the rent for the time after the tenant "
            f"left ({listed(later)}) with Void Bill, or Negative Bill if it is paid, and date "
            "those rows and then this one {open}.",
        )
    batch.require_open(act.day)


def _check_amounts(row: LeaseActionRow, currency: str) -> None:
    if row.amount is not None:
        check_positive(row.amount, currency, "The Action says which way it goes.")
    if row.monthly_rent is not None:
        check_amount("Monthly Rent", row.monthly_rent, currency)
