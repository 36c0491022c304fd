from datetime import date
from decimal import Decimal

import pytest

from club import TREASURER, statuses
from duesbook_ledger.bank.deciding import decide
from duesbook_ledger.bank.importing import import_statements, match_again
from duesbook_ledger.bank.statements import Line, Statement
from duesbook_ledger.closing import close_year
from duesbook_ledger.roles import Actor, Role
from duesbook_ledger.rows import BankDecisionRow

PAY = "# Payments\nMember No | Date | Amount | Method | Reference | Confirm\n"


@pytest.fixture
def club(club):
    club.given("""
        # Rates
        Membership Type | Year | Annual Fee
        Full            | 2025 | 120
        # Members
        Member No | Name         | Membership Type
        M001      | Ada Okafor   | Full
        M002      | Ben Okafor   | Full
        25        | Jane Smith   | Full
        40        | John Smith   | Full
        77        | Siân O'Neill | Full
    """)
    club.renew(2025)
    return club


def line(text, amount=10, day="2025-04-03", **more):
    return Line(date.fromisoformat(day), Decimal(amount), "GBP", text, **more)


def bank(club, *lines, layout="csv", actor=TREASURER, discrepancy=None, **options):
    statement = Statement(layout, None, lines, discrepancy)
    return import_statements(club.book, [statement], actor, source="bank.csv", **options)


def states(result):
    return [each.line.state + " again" * each.repeat for each in result.lines]


def settle(club, result, at=0, **cells):
    found = result.lines[at].line
    row = BankDecisionRow(
        tab="Bank Lines", number=2, line=found.id, day=found.day, amount=found.amount, **cells
    )
    return decide(club.book, [row], TREASURER, source=None)[0]


def paid(club):
    return club.report("payments", "Member No", "Amount")


def account(club, name, day=None):
    rows = club.report("trial-balance", "Account", "Debit", "Credit", as_of=day)
    return next((row.partition(" | ")[2] for row in rows if row.startswith(name)), None)


@pytest.mark.parametrize(
    ("text", "whose"),
    [
        ("SUBS M001", "M001"),
        ("subs/m001", "M001"),
        ("MRS S ONEILL SUBS 77", "77"),
        ("SUBS M0011", None),
        ("SUBS APR 25", None),
        ("JANE SMITH SUBS APR 25", None),
        ("SUBS 77", None),
        ("ADA OKAFOR", None),
        ("M001 M002", None),
        ("SIAN ONEILL M001", None),
    ],
)
def test_a_credit_posts_by_itself_only_on_certain_evidence(club, text, whose):
    bank(club, line(text))
    assert paid(club) == ([f"{whose} | 10"] if whose else [])


def test_twins_are_two_receipts_however_often_and_in_whatever_format_they_come(club):
    twins = [line("SUBS M001", 15)] * 2
    assert states(bank(club, *twins)) == ["posted"] * 2
    assert states(bank(club, *twins, line("M002"))) == ["posted again", "posted again", "posted"]
    in_ofx = [line("SUBS M001", 15, payer="A OKAFOR", bank_id=number) for number in "12"]
    assert states(bank(club, *in_ofx, layout="ofx")) == ["posted again"] * 2
    assert states(bank(club, line("FPS M002 REF 9"), layout="mt940")) == ["doubtful"]


def test_unmatched_money_is_in_suspense_and_in_its_own_year_when_found_after_the_close(club):
    result = bank(club, line("M001", 50), line("GIRO", 30), line("RENT", -400))
    assert states(result) == ["posted", "doubtful", "debit"]
    close_year(club.book, 2025, TREASURER)
    assert settle(club, result, 1, members="M002").status == "posted"
    assert (account(club, "Bank", "2025-12-31"), account(club, "Suspense", "2025-12-31")) == (
        "80 | 0",
        "0 | 30",
    )
    assert (account(club, "Bank"), account(club, "Suspense")) == ("80 | 0", None)
    assert settle(club, result, 1, members="M002").status == "already_posted"
    assert settle(club, result, 1, members="M001").code == "settled_otherwise"


def test_a_confirmed_payer_and_their_split_are_remembered_but_a_counter_credit_is_nobody(club):
    result = bank(club, line("MRS C OKAFOR APRIL", 30), line("COUNTER CREDIT"))
    assert settle(club, result, members="M001=20; M002=9").code == "bad_split"
    settle(club, result, members="M001=20; M002=10")
    settle(club, result, 1, members="77")
    later = [line("MRS C OKAFOR MAY", x, "2025-05-03") for x in (30, 31)] + [
        line("COUNTER CREDIT", day="2025-05-03")
    ]
    assert states(bank(club, *later)) == ["posted", "doubtful", "doubtful"]
    assert paid(club)[-2:] == ["M001 | 20", "M002 | 10"]


def test_a_namesake_of_a_confirmed_payer_is_not_taken_for_them(club):
    settle(club, bank(club, line("J SMITH SUBS")), members="25")
    assert states(bank(club, line("J SMITH SUBS", day="2025-04-09"))) == ["doubtful"]


def test_a_line_is_linked_to_a_typed_payment_one_to_one_and_mays_is_not_aprils(club):
    club.given(PAY + "M001 | 2025-04-01 | 10\nM002 | 2025-04-01 | 10\n77 | 2025-04-01 | 10")
    lines = (
        line("M001"),
        line("M001"),
        line("M002", day="2025-05-01"),
        line("S ONEILL 77", day="2025-04-12"),
    )
    assert states(bank(club, *lines)) == ["linked", "posted", "posted", "doubtful"]


def test_a_payment_typed_after_its_bank_line_is_not_posted_again(club):
    bank(club, line("M001"))
    rows = PAY + "M001 | 2025-04-01 | 10 | BACS | April\nM001 | 2025-05-01 | 10"
    assert statuses(club.post(rows)) == ["already_posted", "posted"]
    assert statuses(club.post(rows)) == ["already_posted"] * 2
    assert statuses(club.post(PAY + "M001 | 2025-04-02 | 10 | | More", "other.xlsx")) == ["posted"]


def test_cash_typed_near_a_bank_line_of_the_same_amount_is_held(club):
    bank(club, line("M001"))
    [row] = club.post(PAY + "M001 | 2025-04-03 | 10 | Cash").rows
    assert (row.code, "on 3 Apr 2025 (Payment 1" in row.message) == ("looks_banked", True)


def test_a_line_in_suspense_is_linked_when_its_payment_is_typed(club):
    bank(club, line("CHEQUE 100234", 40))
    club.given(PAY + "M001 | 2025-04-01 | 40 | Cheque | 100234")
    assert match_again(club.book, TREASURER) == 1
    assert (account(club, "Bank", "2025-04-03"), account(club, "Suspense")) == ("40 | 0", None)


def test_several_cheques_match_one_paying_in_line(club):
    club.given(PAY + "M001 | 2025-04-01 | 40 | Cheque\nM002 | 2025-04-01 | 25 | Cheque")
    result = bank(club, line("DEPOSIT 500021", 65))
    assert settle(club, result, link_to="P1").code == "sums_differ"
    assert settle(club, result, link_to="P1, P2").message == "Linked to P1, P2."
    assert account(club, "Bank") == "65 | 0"


def test_a_returned_payment_is_reversed_when_a_person_says_so(club):
    result = bank(club, line("M001"), line("UNPAID M001", -10, "2025-04-07"))
    assert states(result) == ["posted", "doubtful"]
    assert settle(club, result, 1, reverse="P1").status == "posted"
    assert club.report("payments", "Status") == ["reversed"]


def test_lines_can_be_set_aside_by_rule(club):
    settle(
        club,
        bank(club, line("GROSS INTEREST APR")),
        set_aside="The bank's",
        always="gross interest",
    )
    assert states(bank(club, line("GROSS INTEREST MAY", day="2025-05-03"))) == ["set aside"]
    assert account(club, "Bank") is None


def test_a_line_from_before_the_cut_over_is_held_and_not_counted_again(club):
    club.given("# Opening Balances\nMember No | Date | Credit\n77 | 2025-06-01 | 5")
    assert (states(bank(club, line("M001"))), account(club, "Bank")) == (["doubtful"], None)


def test_a_statement_that_disagrees_with_itself_posts_nothing_unasked(club):
    assert bank(club, line("M001"), discrepancy="It is 0.20 out.").needs_attention
    assert paid(club) == []
    bank(club, line("M001"), discrepancy="It is 0.20 out.", despite_balances=True)
    assert paid(club) == ["M001 | 10"]


def test_a_check_gives_the_same_answer_and_a_secretary_sees_no_debit(club):
    lines, sam = (line("M001"), line("GIRO"), line("WAGES", -900)), Actor("sam", Role.SECRETARY)
    preview = bank(club, *lines, actor=sam, check=True)
    assert (states(preview), preview.totals[0].debit_total) == (["posted", "doubtful"], 0)
    assert bank(club, *lines, actor=sam).lines == preview.lines
    assert club.query("SELECT COUNT(*) FROM BankLines") == [(3,)]
