"""Undo returns any line to the doubtful ones, and leaves every balance as it was."""

import random
from datetime import date, timedelta

import pytest

from books.banking import balance, bank, billed, line, settle, standing, states, suggested
from books.rows import given, pay, row
from club import TREASURER
from duesbook_ledger.core.administration.closing import close_year
from duesbook_ledger.core.reporting.catalogue import run_report
from duesbook_ledger.core.values.roles import Actor, Role
from duesbook_ledger.modules.banking.teaching import taught

BALANCES = "trial-balance", "balances", "arrears", "credit-held"
SEEDS = ["0", *(pytest.param(each, marks=pytest.mark.long_only) for each in "123")]


@pytest.fixture
def club(club):
    return billed(club)


def figures(club, days):
    tables = ((e, day, run_report(club.book, e, as_of=day)) for e in BALANCES for day in days)
    return {(e, day, *row) for e, day, table in tables for row in table.rows}


def decisions(amount, part):
    """By kind: the method of a payment typed before, the line, and what is decided."""
    credit, unpaid = ("GIRO", amount), ("UNPAID M1", -amount)
    return {
        "member": (None, credit, {"members": "M1"}),
        "split": (None, credit, {"members": f"M2={part}; M3={amount - part}"}),
        "link": ("Cheque", credit, {"link_to": "P1"}),
        "link less a fee": ("Card", ("PAYOUT", amount - part), {"link_to": "P1", "confirm": True}),
        "reverse": ("Direct Debit", unpaid, {"reverse": "P1"}),
        "reverse and a fee": ("Direct Debit", ("UNPAID M1", -amount - part), {"reverse": "P1"}),
        "set aside": (None, credit, {"set_aside": "A grant"}),
        "set a debit aside": (None, unpaid, {"set_aside": "Not ours"}),
        "the same money": (None, credit, {"link_to": "L1"}),
    }


def chosen(seed):
    """The amount may be more than the year's dues, and the days may cross the year's end."""
    pick = random.Random(seed)
    day = pick.choice([date(2025, 12, 30), date(2025, pick.randint(2, 11), 9)])
    days = [day + timedelta(each) for each in (-1, 0, 120)]
    typed = day + timedelta(pick.randint(-3, 3))
    return pick.randint(40, 400), pick.randint(1, 9), day, typed, days


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", decisions(2, 1))
def test_deciding_and_undoing_leaves_every_balance_and_can_be_done_again(club, kind, seed):
    amount, part, day, typed, days = chosen(kind + seed)
    method, shown, cells = decisions(amount, part)[kind]
    if method:
        given(club, pay(amount, typed, "M1", method=method))
    result = bank(club, line("COUNTER", amount, str(day)), line(*shown, str(day)))
    before = figures(club, days)

    assert settle(club, result, 1, **cells).status == "posted"
    decided = figures(club, days)
    assert decided != before or kind == "set a debit aside"
    assert settle(club, result, 1, undo="A slip").status == "posted"
    assert figures(club, days) == before
    assert (club.faults(), len(suggested(club))) == ([], 2)
    assert settle(club, result, 1, **cells).status == "posted"
    assert figures(club, days) == decided
    assert settle(club, result, 1, undo="Another").status == "posted"
    assert figures(club, days[-1:]) <= before


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("state", "fee"), [("posted", 0), ("posted", 2), ("linked", 0), ("linked", 2)]
)
def test_a_line_that_settled_by_itself_is_undone_as_if_it_had_waited(new_club, state, fee, seed):
    amount, _, day, typed, days = chosen(state + seed)
    amount = amount // 2
    club, waited = billed(new_club()), billed(new_club())
    for each in (club, waited) if state == "linked" else ():
        given(each, pay(amount, typed, "M1"))
    more = {"day": str(day), "fee": line("", fee).amount}
    bank(waited, line("GIRO", amount, **more))
    result = bank(club, line("SUBS M1", amount, **more))
    assert states(result) == [state]
    settled = figures(club, days[-1:])

    settle(club, result, undo="Not hers")
    assert states(bank(club, line("SUBS M1", amount, **more))) == ["doubtful again"]
    assert (figures(club, days) ^ figures(waited, days), club.faults()) == (set(), [])
    settle(club, result, **{"link_to": "P1"} if state == "linked" else {"members": "M1"})
    assert figures(club, days[-1:]) == settled


def test_a_line_for_the_wrong_member_is_undone_and_given_to_the_right_one(club):
    result = bank(club, line("B BAKER SUBS", 20))
    settle(club, result, members="M2"), settle(club, result, undo="It is Eve's")
    assert taught(club.book, sees_debits=True) == []
    settle(club, result, members="M3")
    bank(club, line("B BAKER SUBS", 20, "2025-05-03"))
    assert standing(club) == ["M3 | 20"] * 2


def test_undoing_a_line_removes_the_rule_that_it_made(club):
    result = bank(club, line("GRANT"))
    settle(club, result, set_aside="Council", always="grant"), settle(club, result, undo="A slip")
    assert states(bank(club, line("GRANT", day="2025-05-03"))) == ["doubtful"]


def test_a_line_whose_payment_was_returned_is_undone_only_after_its_return(club):
    result = bank(club, line("SUBS M1"), line("UNPAID M1", -10, "2025-04-07"))
    settle(club, result, 1, reverse="P1")
    refused = settle(club, result, undo="A slip")
    assert (refused.code, "bank line 2" in refused.message) == ("returned_since", True)
    assert [settle(club, result, at, undo="A slip").status for at in (1, 0)] == ["posted"] * 2
    assert (standing(club), balance(club, "Suspense")) == ([], -10)


@pytest.mark.parametrize(
    "how", [{"action": "Reverse"}, {"action": "Reallocate", "to_member": "M2"}]
)
def test_a_line_whose_payment_was_corrected_by_hand_is_undone_once(club, how):
    result = bank(club, line("SUBS M1"))
    cells = {"member_no": "M1", "date": "2025-04-10", "payment": "P1", "reason": "Not hers"}
    given(club, row("Corrections", **cells, **how))
    assert settle(club, result, undo="A slip").status == "posted"
    assert set(club.report("balances", "Paid")) == {"0"}
    assert [balance(club, "Bank", day) for day in ("2025-04-03", "2025-04-10", None)] == [10] * 3


def test_undoing_a_closed_years_line_leaves_that_year_as_it_was(club):
    result, days = bank(club, line("SUBS M1", 40)), [date(2025, 12, 31)]
    close_year(club.book, 2025, TREASURER)
    before = figures(club, days)
    settle(club, result, undo="Not hers")
    assert (balance(club, "Bank"), balance(club, "Suspense")) == (40, -40)
    settle(club, result, members="M2")
    assert (balance(club, "Bank"), balance(club, "Suspense")) == (40, 0)
    assert figures(club, days) == before


def test_a_secretary_cannot_undo_a_line_that_posted_money(club):
    result = bank(club, line("SUBS M1"))
    said = settle(club, result, undo="A slip", actor=Actor("sam", Role.SECRETARY))
    assert (said.status, standing(club)) == ("refused", ["M1 | 10"])


@pytest.mark.parametrize(
    ("cells", "in_bank"),
    [({"action": "Reallocate", "to_member": "M3"}, 120), ({"action": "Refund", "amount": 50}, 70)],
)
def test_a_payment_that_was_corrected_before_its_line_is_undone_never_counts_twice(
    club, cells, in_bank
):
    result = bank(club, line("GIRO", 120, "2025-03-03"))
    given(club, row("Members", member_no="M9", name="Never Billed"))
    settle(club, result, members="M9")
    given(
        club,
        row("Corrections", member_no="M9", date="2025-03-05", payment="P1", reason="Slip", **cells),
    )
    settle(club, result, undo="Wrong member", members="M1")
    assert standing(club) == ["M1 | 120"]
    days = "2025-03-04", "2025-03-05", "2025-12-31"
    assert [balance(club, "Bank", day) for day in days] == [120, in_bank, in_bank]


def as_it_stands(club):
    return bank(club, line("GIRO", 120)).lines[0].line.standing


def test_a_fresh_sheet_can_undo_a_line_again_for_the_same_reason(club):
    result = bank(club, line("GIRO", 120))
    for member in ("M1", "M2"):
        settle(club, result, members=member)
        settle(club, result, source="s.xlsx", undo="Wrong member", standing=as_it_stands(club))
        assert standing(club) == []


def test_an_undo_that_comes_late_leaves_a_later_decision_alone(club):
    result = bank(club, line("GIRO", 120))
    settle(club, result, members="M1")
    seen = as_it_stands(club)
    settle(club, result, undo="Wrong member", members="M2", standing=seen)
    assert settle(club, result, undo="Not Ann's", standing=seen).code == "decided_since"
    assert standing(club) == ["M2 | 120"]


def test_undoing_a_wrong_link_asks_about_the_line_that_may_be_the_right_one(club):
    given(club, pay(20, "2025-04-01", "M1"))
    result = bank(club, line("SUBS M1", 20), line("CHEQUE SUBS M1", 20, "2025-04-09"))
    if states(result)[1] == "doubtful":
        settle(club, result, 1, members="M1", confirm=True)
    settle(club, result, undo="That was a transfer")
    assert (club.report("bank-lines", "State"), standing(club)) == (["doubtful"] * 2, ["M1 | 20"])
