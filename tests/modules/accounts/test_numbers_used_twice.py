"""A cheque's or an invoice's number shows a repeat, whatever has been typed for its payee."""

import pytest

from club import statuses

HEADER = "# Expenses\nDate | Amount | Category | Reference | Payee\n"


def bill(payee, amount=120, category="Repairs"):
    return f"2026-03-13 | {amount} | {category} | INV-4006 | {payee}\n"


@pytest.mark.parametrize("payees", [("", ""), ("", "Tapwell"), ("Tapwell Plumbing", "Tapwell")])
def test_a_number_and_amount_typed_twice_in_one_file_is_held(club, payees):
    assert statuses(club.post(HEADER + "".join(map(bill, payees)))) == ["posted", "held"]


@pytest.mark.parametrize("payees", [("Tapwell", ""), ("", "Tapwell"), ("Tapwel", "Tapwell")])
def test_a_number_and_amount_typed_again_by_someone_else_is_held(club, payees):
    club.post(HEADER + bill(payees[0]))
    [again] = club.post(HEADER + bill(payees[1]), source="other.xlsx").rows
    assert again.code == "serial_used_twice"


def test_two_suppliers_may_use_one_number(club):
    bills = bill("Tapwell") + bill("Oakfield", 45) + bill("Harbour", category="Travel")
    assert statuses(club.post(HEADER + bills)) == ["posted"] * 3
