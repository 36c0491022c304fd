"""Every bank line is accounted for, and counts once however it meets what was typed."""

import pytest

from books.accounts import (
    earned,
    entry_in,
    holds,
    move,
    receive,
    reconciled,
    reverse,
    set_up,
    spend,
)
from books.banking import bank, bank_file, billed, line, settle, states
from books.rows import given, pay, row
from club import TREASURER
from duesbook_ledger.core.administration.closing import close_year
from duesbook_ledger.core.values.statements import Statement
from duesbook_ledger.modules.banking.importing import import_statements
from duesbook_ledger.modules.banking.placing import WhichAccount


@pytest.fixture
def club(club):
    return set_up(club)


def current(club, *lines):
    return bank(club, *lines, account="Current")


def with_balance(club, day, text, amount, balance):
    content = f"Date,Description,Amount,Balance\n{day},{text},{amount},{balance}\n".encode()
    return bank_file(club, content, account="Current")


def standing(club):
    return club.report("bank-lines", "State")


def test_a_book_with_several_accounts_asks_whose_statement_it_is(club):
    with pytest.raises(WhichAccount, match="Current, Cash In Hand or Savings"):
        bank(club, line("GAS", -40))
    assert standing(club) == []


def test_an_undecided_line_is_in_the_bank_and_in_no_category(club):
    current(club, line("GAS", -40), line("WHO KNOWS", 15))
    assert (holds(club, "Current"), earned(club, "Utilities")) == (975, 0)
    assert reconciled(club) == ["Current | 975 | 0 | 0 | 975 | 0"]


@pytest.mark.parametrize(("amount", "category"), [(-40, "Utilities"), (40, "Hall hire")])
def test_a_line_is_given_a_category_and_that_can_be_undone(club, amount, category):
    result = current(club, line("SOMETHING", amount))
    assert settle(club, result, category=category).status == "posted"
    assert (earned(club, category), holds(club, "Current")) == (40, 1000 + amount)
    assert settle(club, result, undo="Wrong line").status == "posted"
    assert (earned(club, category), holds(club, "Current")) == (0, 1000 + amount)


def test_a_line_is_split_and_one_part_may_take_the_rest(club):
    result = current(club, line("SUPERSTORE", -100))
    assert "£100.00" in settle(club, result, category="Cleaning=30; Equipment=60").message
    settle(club, result, category="Cleaning=30; Equipment")
    assert (earned(club, "Cleaning"), earned(club, "Equipment")) == (30, 70)


def test_a_line_is_split_between_a_member_and_a_category(club):
    result = current(club, line("SUBS AND HALL", 100))
    assert settle(club, result, members="M1=60", category="Hall hire").status == "posted"
    assert (earned(club, "Hall hire"), holds(club, "Current")) == (40, 1100)


def test_both_sides_of_a_transfer_meet(club):
    settle(club, current(club, line("TO SAVINGS", -300)), category="Savings")
    assert states(bank(club, line("FROM CURRENT", 300, "2025-04-04"), account="Savings")) == [
        "matched"
    ]
    assert reconciled(club) == [
        "Current | 700 | 0 | 0 | 700 | 0",
        "Savings | 5300 | 0 | 0 | 5300 | 0",
    ]


def test_both_sides_of_a_transfer_meet_if_both_were_waiting(club):
    out = current(club, line("TO SAVINGS", -300))
    bank(club, line("FROM CURRENT", 300, "2025-04-04"), account="Savings")
    settle(club, out, category="Savings")
    assert sorted(standing(club)) == ["categorised", "matched"]
    assert (holds(club, "Current"), holds(club, "Savings")) == (700, 5300)


@pytest.mark.parametrize("typed_first", [True, False])
@pytest.mark.parametrize(
    ("typed", "amount"),
    [
        (spend(40, "2025-04-01", payee="Gas Co"), -40),
        (receive(40, "2025-04-01", payer="Gas Co"), 40),
        (move(40, "2025-04-01"), -40),
        (spend(15, "2025-04-01", payee="Gas Co") + "2025-04-01 | 25 | Repairs | Gas Co", -40),
    ],
    ids=["expense", "income", "transfer", "two rows"],
)
def test_typed_money_and_its_line_are_one_in_either_order(club, typed, amount, typed_first):
    if not typed_first:
        current(club, line("GAS CO", amount))
    result = club.given(typed)
    if typed_first:
        current(club, line("GAS CO", amount))
    else:
        assert "1 bank line matched with what was typed" in " ".join(result.notes)
    assert standing(club) == ["matched"]
    assert reconciled(club) == [f"Current | {1000 + amount} | 0 | 0 | {1000 + amount} | 0"]


def test_a_line_that_may_be_typed_money_counts_once_while_it_waits(club):
    entry = entry_in(given(club, spend(40, "2025-03-10")))
    result = current(club, line("GAS CO", -40))
    assert (states(result), holds(club, "Current")) == (["doubtful"], 960)
    assert settle(club, result, category="Utilities").status == "held"
    assert settle(club, result, link_to=entry).status == "posted"
    assert reconciled(club) == ["Current | 960 | 0 | 0 | 960 | 0"]


def test_a_line_that_only_looked_like_typed_money_counts_beside_it(club):
    given(club, spend(40, "2025-03-10"))
    settle(club, current(club, line("GAS CO", -40)), category="Utilities", confirm=True)
    assert reconciled(club) == ["Current | 960 | 0 | 40 | 920 | 0"]


def test_money_typed_after_its_line_was_categorised_counts_once(club):
    settle(club, current(club, line("GAS CO", -40)), category="Utilities")
    given(club, spend(40, "2025-04-02", "Utilities", payee="Gas Co"))
    assert (earned(club, "Utilities"), holds(club, "Current")) == (40, 960)


def test_typed_money_that_disagrees_with_a_lines_category_stays_a_question(club):
    result = current(club, line("GAS CO", -40))
    settle(club, result, category="Utilities")
    given(club, spend(40, "2025-04-02", "Repairs"), spend(7, "2025-04-09", "Travel"))
    assert (standing(club), holds(club, "Current")) == (["doubtful"], 953)
    settle(club, result, category="Utilities", confirm=True)
    assert (earned(club, "Utilities"), earned(club, "Repairs")) == (40, 40)


def test_a_line_waits_again_when_its_entry_is_reversed(club):
    entry = entry_in(given(club, spend(40, "2025-04-02")))
    current(club, line("GAS CO", -40))
    given(club, reverse(entry, "2025-04-20"))
    assert (standing(club), holds(club, "Current")) == (["doubtful"], 960)


def test_a_regular_line_is_categorised_once_a_person_has_done_it_twice(club):
    for day in ("2025-01-05", "2025-02-05"):
        settle(club, current(club, line("GAS CO 1234", -40, day)), category="Utilities")
    later = line("GAS CO 1234", -44, "2025-03-05"), line("GAS CO 1234", -900, "2025-04-05")
    assert states(current(club, *later)) == ["categorised", "debit"]
    assert earned(club, "Utilities") == 124


def test_two_purchases_of_different_sizes_make_no_shop_regular(club):
    for day, amount in ("2025-01-05", -40), ("2025-02-05", -9):
        settle(club, current(club, line("SUPERSTORE", amount, day)), category="Cleaning")
    assert states(current(club, line("SUPERSTORE", -38, "2025-04-05"))) == ["debit"]


def test_a_payee_who_has_had_two_categories_teaches_no_rule(club):
    for day, category in ("01", "Cleaning"), ("02", "Equipment"), ("03", "Equipment"):
        settle(club, current(club, line("SUPERSTORE", -40, f"2025-{day}-05")), category=category)
    assert states(current(club, line("SUPERSTORE", -40, "2025-04-05"))) == ["debit"]


def test_cash_paid_in_is_a_transfer_and_is_not_taken_for_income(club):
    given(
        club, pay(20, "2025-03-20", "M1", method="Cash"), pay(35, "2025-03-21", "M2", method="Cash")
    )
    result = current(club, line("COUNTER CREDIT 000123", 100))
    assert settle(club, result, category="Fundraising").status == "held"
    settle(club, result, category="Cash In Hand")
    assert (holds(club, "Cash In Hand"), holds(club, "Current")) == (5, 1100)


def test_a_line_linked_to_cheques_moves_them_to_the_bank(club):
    given(
        club,
        pay(20, "2025-03-20", "M1", method="Cheque"),
        pay(35, "2025-03-21", "M2", method="Cheque"),
    )
    result = current(club, line("PAID IN 000123", 55))
    if states(result) == ["doubtful"]:
        settle(club, result, link_to="P1, P2")
    assert (holds(club, "Cash In Hand"), holds(club, "Current")) == (50, 1055)
    settle(club, result, undo="Another paying-in")
    assert holds(club, "Cash In Hand") == 105


def test_a_debit_given_to_a_member_repays_their_claim(club):
    given(club, spend(60, "2025-03-01", "Equipment", claimed_by="M1"))
    settle(club, current(club, line("ANN ARCHER EXPENSES", -60)), members="M1")
    assert (earned(club, "Equipment"), holds(club, "Current")) == (60, 940)


def test_the_reconciliation_lists_what_the_bank_has_yet_to_see(club):
    given(club, spend(200, "2025-03-30", reference="Cheque 100231"), receive(35, "2025-03-31"))
    with_balance(club, "2025-07-02", "CHEQUE 100231", -200, 800)
    assert reconciled(club, "2025-03-31") == ["Current | 1000 | 35 | 200 | 835 | 0"]
    assert reconciled(club, "2025-07-31") == ["Current | 800 | 35 | 0 | 835 | 0"]
    assert len(club.report("uncleared", "Date", as_of="2025-03-31")) == 2
    assert [each for each in to_do(club) if "uncleared" in each] == ["long uncleared | 35"]


def to_do(club):
    return club.report("to-do", "Kind", "Amount")


def test_a_missing_statement_is_a_difference_and_is_on_the_to_do_list(club):
    given(club, spend(40, "2025-01-05"), spend(50, "2025-03-05"))
    with_balance(club, "2025-01-05", "RENT", -40, 960)
    with_balance(club, "2025-03-05", "RENT", -50, 880)
    assert reconciled(club) == ["Current | 880 | 0 | 0 | 910 | 30"]
    assert {"statement gap | -30", "bank difference | 30"} <= set(to_do(club))


def test_a_year_is_not_closed_while_lines_are_undecided(club):
    result = current(club, line("GAS CO", -40))
    assert "1 bank line" in close_year(club.book, 2025, TREASURER).message
    settle(club, result, category="Utilities")
    close_year(club.book, 2025, TREASURER)
    assert "closed" in club.post(spend(9, "2025-06-01")).rows[0].message


def test_a_year_is_not_closed_while_an_account_does_not_reconcile(club):
    given(club, spend(40, "2025-01-05"))
    with_balance(club, "2025-01-05", "RENT", -40, 950)
    assert "differ by £10.00" in close_year(club.book, 2025, TREASURER).message
    assert club.post(spend(9, "2025-06-01")).rows[0].status == "posted"
    close_year(club.book, 2025, TREASURER, confirm=True)
    assert "closed" in club.post(spend(70, "2025-09-01"), None).rows[0].message


@pytest.mark.parametrize(
    ("day", "category", "code"),
    [
        ("2024-12-30", "Utilities", "before_opening"),
        ("2025-04-03", "Current", "own_account"),
        ("2025-04-03", "Electricity", "not_an_expense"),
    ],
)
def test_a_category_that_cannot_be_the_lines_is_refused(club, day, category, code):
    assert settle(club, current(club, line("POWER CO", -40, day)), category=category).code == code


def test_lines_from_before_the_accounts_were_set_up_come_up_from_the_opening_date(new_club):
    club = billed(new_club())
    lines = line("GAS", -7, "2024-12-03"), line("GAS", -40), line("A GRANT", 500)
    result = bank(club, *lines)
    settle(club, result, 2, set_aside="A grant")
    given(
        club,
        row(
            "Accounts", account="Current", type="Bank", opening_balance=9, opening_date="2025-01-01"
        ),
    )
    assert club.report("bank-reconciliation", "Book Balance", "Undecided Lines") == ["469 | 2"]
    settle(club, result, 1, category="Utilities")
    settle(club, result, 2, category="Grants")
    assert (earned(club, "Utilities"), earned(club, "Grants"), holds(club, "Current")) == (
        40,
        500,
        469,
    )


def test_a_line_of_an_account_that_the_book_lacks_takes_no_category(new_club):
    club = new_club()
    statement = Statement("csv", "11112222", [line("GAS", -40)])
    result = import_statements(club.book, [statement], TREASURER, source=None)
    given(club, row("Accounts", account="Current", type="Bank", account_number="33334444"))
    assert settle(club, result, category="Utilities").code == "no_account"
