"""What a renewal notice, a statement and a receipt each have to tell a payer.

Each is made of items. An item has figures that change only when there is something new to say:
paying changes a statement, and does not change a notice.
"""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from enum import StrEnum
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import sqlalchemy as sa

from duesbook_ledger.core.jobs.amounts_owed import charge_name, in_all, with_renewals
from duesbook_ledger.core.jobs.papers import Line, Section
from duesbook_ledger.core.receivables.methods import UNSPECIFIED
from duesbook_ledger.core.reporting.declaration import View
from duesbook_ledger.core.reporting.positions import charge_positions
from duesbook_ledger.core.reporting.receipts import MOVED_AWAY, receipts
from duesbook_ledger.core.reporting.reports import statement
from duesbook_ledger.core.storage.schema import charge_adjustments, members
from duesbook_ledger.core.values.money import ZERO, spoken
from duesbook_ledger.core.values.records import AdjustmentKind, ChargeKind
from duesbook_ledger.core.values.text import spoken_date


class Kind(StrEnum):
    NOTICE = "renewal notice"
    STATEMENT = "statement"
    RECEIPT = "receipt"


class Mailing(NamedTuple):
    kind: Kind
    year: int = 0  # of notices
    first_day: date | None = None  # of the payments that get receipts


class Item(NamedTuple):
    payer_id: int
    about: int
    figures: str
    sections: Sequence[Section]
    only_as_revision: bool = False  # it is news only to someone who was told otherwise
    left_out: str | None = None  # why it does not go


def items_of(view: View, mailing: Mailing) -> Iterator[Item]:
    return _ITEMS[mailing.kind](view, mailing)


def _notices(view: View, mailing: Mailing) -> Iterator[Item]:
    position, adjusted = charge_positions(with_renewals(view)), charge_adjustments.c
    # A write-off is the club's own affair, and changes no fee.
    written_off = sa.select(sa.func.sum(adjusted.Amount)).where(
        adjusted.ChargeID == position.c.ChargeID,
        adjusted.Kind.in_((AdjustmentKind.WRITE_OFF.value, AdjustmentKind.RECOVERY.value)),
    )
    query = (
        sa.select(position, written_off.scalar_subquery().label("WrittenOff"))
        .add_columns(members.c.LeftOn)
        .join_from(position, members, members.c.MemberID == position.c.PersonID)
        .where(position.c.MembershipYear == mailing.year)
        .where(position.c.Kind == ChargeKind.SUBSCRIPTION.value)
        .order_by(position.c.HeadID, position.c.ChargeID)
    )
    for payer_id, group in groupby(view.connection.execute(query).all(), lambda c: c.HeadID):
        yield _notice(view, mailing.year, payer_id, list(group))


def _notice(view: View, year: int, payer_id: int, billed: list[sa.Row[Any]]) -> Item:
    def fee(charge: sa.Row[Any]) -> tuple[str, Decimal]:
        return charge.CurrencyCode, charge.Amount + charge.Adjusted - (charge.WrittenOff or ZERO)

    total = in_all(map(fee, billed))
    lines = [Line(None, charge_name(c), in_all([fee(c)])) for c in billed]
    if len(lines) > 1:
        lines.append(Line(None, "Total", total, is_total=True))
    if paid := [(c.CurrencyCode, c.Paid) for c in billed if c.Paid]:
        lines.append(Line(None, "Paid so far", in_all(paid)))
    years = view.settings.years
    period = f"{spoken_date(years.start(year))} to {spoken_date(years.end(year))}"
    sections = [Section(f"Membership for {years.label(year)} ({period})", lines)]
    item = Item(payer_id, year, total, sections, not any(fee(c)[1] for c in billed))

    have_left = all(c.LeftOn and c.LeftOn <= max(view.as_of, c.StartDate) for c in billed)
    return item._replace(left_out="They have left.") if have_left else item


def _statements(view: View, _mailing: Mailing) -> Iterator[Item]:
    payers = _payers_by_number(view)
    for payer_no, own in groupby(statement.REPORT.records(view), itemgetter("Payer No")):
        accounts = [list(rows) for _, rows in groupby(own, itemgetter("Currency"))]
        live = [a for a in accounts if a[-1]["Balance"] or a[-1]["Date"] >= view.year_start]
        if live:
            figures = [f"{len(a)} {spoken(a[-1]['Balance'], a[-1]['Currency'])}" for a in accounts]
            yield Item(payers[payer_no], 0, ", ".join(figures), [_account(view, a) for a in live])


def _account(view: View, rows: list[dict[str, Any]]) -> Section:
    """This year's lines, after the balance that the earlier ones left."""
    currency, lines = rows[0]["Currency"], []
    earlier = [row for row in rows if row["Date"] < view.year_start]
    if earlier and (balance := earlier[-1]["Balance"]):
        lines.append(Line(view.year_start, "Brought forward", spoken(balance, currency)))
    for row in rows[len(earlier) :]:
        whose = "" if row["Member No"] == row["Payer No"] else f" for {row['Name']}"
        quoted = f", reference {row['Reference']}" if row["Reference"] else ""
        amount = spoken((row["Charged"] or ZERO) - (row["Credited"] or ZERO), currency)
        lines.append(Line(row["Date"], f"{row['Details']}{whose}{quoted}", amount))
    balance = rows[-1]["Balance"]
    words = "In credit" if balance < 0 else "Balance"
    lines.append(Line(None, words, spoken(abs(balance), currency), is_total=True))
    return Section(f"Your account from {spoken_date(view.year_start)}", lines)


def _receipts(view: View, mailing: Mailing) -> Iterator[Item]:
    payers = _payers_by_number(view)
    for each in receipts(view, mailing.first_day or date.min, None):
        amount, day = spoken(each.amount, each.currency), spoken_date(each.day)
        stands = any(words != MOVED_AWAY for words, _ in each.uses)
        if stands:
            lines = [Line(None, words, spoken(part, each.currency)) for words, part in each.uses]
            how = [f"Method: {each.method}"] * (each.method != UNSPECIFIED)
            how += [f"Your reference: {each.reference}"] * bool(each.reference)
            section = Section(f"Receipt {each.payment_no}: {amount} received on {day}", lines, how)
        else:
            fate = "reversed" if each.is_reversed else "moved to another member"
            words = f"The payment of {amount} dated {day} was {fate}."
            section = Section(f"Receipt {each.payment_no} no longer stands", words=[words])
        figures = "received" if stands else "withdrawn"
        yield Item(payers[each.member_no], each.payment_no, figures, [section], not stands)


def _payers_by_number(view: View) -> dict[str, int]:
    who = view.people()
    query = sa.select(*who.c["MemberNo", "HeadID"]).where(view.covers(who.c.MemberID))
    return {each.MemberNo: each.HeadID for each in view.connection.execute(query)}


_ITEMS: dict[Kind, Callable[[View, Mailing], Iterator[Item]]] = {
    Kind.NOTICE: _notices,
    Kind.STATEMENT: _statements,
    Kind.RECEIPT: _receipts,
}
