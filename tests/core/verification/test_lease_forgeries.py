"""The rules of leases, against someone who recomputes the chain.

In the book being forged (see lettings.py), with £1 stored as 10000:

    events 1-2   L1 signed, with bills 1 (deposit) to 5; L2 signed, with bills 6 to 8
    events 3-5   two opening readings, and £1,100 paid
    events 6-7   L1's £200 lodged; bill 9 takes £30 off bill 6
    events 8-10  notice, handover on 10 March, and reading 3 with bill 10 (charge 9) of £50
    events 11-13 settlement 1 drawn up, approved and paid out
"""

import fnmatch
from datetime import timedelta

import pytest

from books.forging import row
from books.lettings import LET
from club import TREASURER
from duesbook_ledger.core.verification import stored, verify
from duesbook_ledger.modules.leasing.checks import files
from duesbook_ledger.modules.leasing.nightly import run_nightly

FORGERIES = {
    "a state is skipped": (
        row("LeaseSteps", 6, "FromState = 'active'"),
        "Event 9 (*): it takes lease L1 from active, but it was move-out requested.",
    ),
    "a step leads where it can't": (
        row("LeaseSteps", 4, "ToState = 'moved out'"),
        "Event 7 (*): Negative Bill can't take lease L2 from active to moved out.",
    ),
    "a signing has no terms": (
        "DELETE FROM LeaseTerms WHERE LeaseID = 2",
        "Event 2 (*): lease L2 should have its Sign step, its signing and its terms together.",
    ),
    "the rent changes with no step": (
        "UPDATE LeaseTerms SET LeaseTermID = 4 WHERE LeaseTermID = 3; "
        "INSERT INTO LeaseTerms VALUES (3, 7, 2, '2025-07-20', 1, 10000)",
        "Event 7 (*): the terms of lease L2 should change with a step that changes them.",
    ),
    "a draft has a reading": (
        row("MeterReadings", 2, "LeaseID = 3"),
        "Event 5 (*): it posts to lease L3, which was never signed.",
    ),
    "a signed lease is given to another tenant": (
        row("Leases", 1, "MemberID = 2"),
        "Event 1 (*): the MemberID of lease L1 in Leases is not what it signed.",
    ),
    "a signed lease loses its end": (
        row("Leases", 2, "EndDate = NULL"),
        "Event 2 (*): the EndDate of lease L2 in Leases is not what it signed.",
    ),
    "a lease joins another's run": (
        row("SignedLeases", 2, "FirstLeaseID = 1"),
        "Event 2 (*): lease L2 should have lease L2 as the first of its renewals.",
    ),
    "a renewal keeps a run of its own": (
        row("SignedLeases", 2, "RenewsLeaseID = 1") + row("SignedLeases", 1, "RenewsLeaseID = 2"),
        "Event 2 (*): lease L2 should have lease L1 as the first of its renewals.",
    ),
    "a charge goes to another lease": (
        row("Charges", 7, "LeaseID = 1"),
        "Event 2 (*): lease L2 has a bill for charge 7, which is not its own.",
    ),
    "a room is let twice for a day": (
        row("LeaseTerms", 2, "EffectiveFrom = '2025-03-10'"),
        "Event 9 (*): leases L1 and L2 both have room 101 on 2025-03-10.",
    ),
    "a day goes unbilled": (
        row("Bills", 8, "PeriodStart = '2025-07-16'"),
        "Event 2 (*): lease L2 has no rent bill for 2025-07-15.",
    ),
    "a month is billed twice": (
        row("Bills", 7, "PeriodStart = '2025-05-15', PeriodEnd = '2025-06-14'"),
        "Event 2 (*): bills 6 and 7 both charge for 2025-05-15.",
    ),
    "a period drifts": (
        row("Bills", 7, "PeriodEnd = '2025-07-15'"),
        "Event 2 (*): bill 7 runs from 2025-06-15 to 2025-07-15, which is no period of lease L2.",
    ),
    "rent has no period": (
        row("Bills", 7, "PeriodEnd = NULL"),
        "Event 2 (*): bill 7 is for rent, but lacks its period or its rate.",
    ),
    "a short period costs a penny more": (
        row("Bills", 8, "Amount = 1000100") + row("Charges", 8, "Amount = 1000100"),
        "Event 2 (*): bill 8 should be for £100.00, not £100.01.",
    ),
    "a bill follows another rent": (
        row("Bills", 7, "MonthlyRent = 3500000"),
        "Event 2 (*): bill 7 should be priced at £300.00 a month, not £350.00.",
    ),
    "rent falls due early": (
        row("Charges", 7, "DueDate = StartDate"),
        "Event 2 (*): bill 7 should be due on 2025-07-14, not 2025-06-15.",
    ),
    "a charge differs from its bill": (
        row("Charges", 7, "Amount = 10000"),
        "Event 2 (*): Bills does not agree with * charge 7.",
    ),
    "a negative bill differs from its adjustment": (
        row("Bills", 9, "Amount = -10000"),
        "Event 7 (*): Bills does not agree with * charge 6.",
    ),
    "a bill is cut with no step": (
        "DELETE FROM LeaseSteps WHERE EventID = 7",
        "Event 7 (*): it adjusts a bill (negative bill), but is no step of a lease, nor a reading.",
    ),
    "a meter bill is not usage by price": (
        row("MeterReadings", 3, "Reading = 11000001"),
        "Event 10 (*): reading 3 should be billed £50.01, not £50.00.",
    ),
    "a reading starts from nowhere": (
        row("MeterReadings", 1, "Reading = 9000000"),
        "Event 10 (*): reading 3 does not follow on from its meter's last reading.",
    ),
    "electricity is billed as water": (
        row("Charges", 9, "Kind = 'water'"),
        "Event 10 (*): reading 3 is billed as another meter's.",
    ),
    "a meter bill has no reading": (
        "DELETE FROM MeterReadings WHERE EventID = 10",
        "Event 10 (*): bill 10 is for a meter, but comes of no reading.",
    ),
    "another meter's reading is taken back": (
        row("MeterReadings", 3, "ReversesReadingID = 2"),
        "Event 10 (*): reading 3 takes back a reading that is not its meter's last.",
    ),
    "a deposit is booked as income": (
        row("Charges", 1, "Account = 'income:rent'"),
        "Event 1 (*): it books deposit charge 1 to income:rent.",
    ),
    "a deposit is waived": (
        row("ChargeAdjustments", 3, "Kind = 'waiver'"),
        "Event 12 (*): it treats the deposit of lease L1 as income (waiver).",
    ),
    "a deposit is never billed": (
        row("SignedLeases", 2, "Deposit = 500000"),
        "Event 2 (*): lease L2 has a deposit of £50.00, but billed £0.00.",
    ),
    "the scheme pays out before it was paid": (
        row("SchemeMoves", 2, "MoveDate = '2025-01-19'"),
        "Event 13 (*): on 2025-01-19, the scheme gives back £200.00 too much for lease L1.",
    ),
    "the scheme's money is taken as income": (
        row("SchemeMoves", 2, "Account = 'income:rent'"),
        "Event 13 (*): it moves the deposit of lease L1 by way of income:rent, in GBP.",
    ),
    "a lodging misses the journal": (
        "UPDATE Entries SET ToAccount = 'waivers' WHERE EventID = 6",
        "Event 6 (*): the journal should move £200.00 from bank to deposit scheme *",
    ),
    "a settlement's lines don't add up": (
        row("SettlementLines", 2, "Amount = 400000"),
        "Event 11 (*): settlement 1 should have £340.00 as its UnusedRent, not £350.00.",
    ),
    "a line is added afterwards": (
        row("SettlementLines", 4, "EventID = 12"),
        "Event 12 (*): line 4 is no part of settlement 1.",
    ),
    "open bills come out of the rent first": (
        row("Settlements", 1, "DepositRefund = 2000000, RentRefund = 3000000"),
        "Event 11 (*): settlement 1 should have £150.00 as its DepositRefund, not £200.00.",
    ),
    "a settlement goes by another day": (
        row("Settlements", 1, "MovedOutOn = '2025-03-09'"),
        "Event 11 (*): settlement 1 goes by 2025-03-09, which is not the handover's day.",
    ),
    "an approval is of nothing": (
        row("LeaseSteps", 8, "SettlementID = NULL"),
        "Event 12 (*): its Approve is not of the standing settlement of lease L1.",
    ),
    "a settlement is not logged": (
        row("LeaseSteps", 7, "Step = 'Deduct'"),
        "Event 11 (*): settlement 1 comes of no Settle step.",
    ),
    "more is moved than was approved": (
        row("SettlementLines", 2, "Amount = 400000")
        + row("Settlements", 1, "UnusedRent = 3400000, RentRefund = 3400000"),
        "Event 12 (*): approving settlement 1 should free £340.00 of rent, not £350.00.",
    ),
    "an approval leaves a bill unpaid": (
        row("PaymentAllocations", 8, "AllocatedAmount = 400000"),
        "Event 12 (*): approving settlement 1 should pay £50.00 of open bills, not £40.00.",
    ),
    "a refund that is due lies idle beside the lease's bill": (
        row("PaymentAllocations", 8, "AllocatedAmount = 400000"),
        "Event 13 (*): it leaves £10.00 of credit 2 unused while £10.00 of charge 9 is owing.",
    ),
    "money for a lease lies idle beside its rent": (
        row("PaymentAllocations", 2, "AllocatedAmount = 2000000"),
        "Event 12 (*): it leaves £100.00 of credit 1 unused while £100.00 of charge 2 is owing.",
    ),
}


@pytest.mark.parametrize(("script", "expected"), FORGERIES.values(), ids=FORGERIES)
def test_a_forgery_with_a_sound_chain_is_found(letting, script, expected):
    letting.forge(script)
    faults = letting.faults()
    assert fnmatch.filter(faults, expected), faults
    assert not fnmatch.filter(faults, "*not as it was posted*")


def test_a_nightly_bill_that_a_fall_in_rent_straddles_is_sound(club):
    club.given(f"""{LET}
        L3 | 2025-07-01 | Sign
    """)
    club.given("""
        # Lease Actions
        Lease No | Date       | Action      | Monthly Rent
        L3       | 2026-07-22 | Change Rent | 320
    """)
    club.now += timedelta(days=16)
    run_nightly(club.book, club.now.date(), TREASURER)
    assert club.report("bills", "Amount", member="T2")[-2:] == ["350", "-10"]
    assert club.faults() == []


def test_an_increase_of_a_bill_that_was_taken_back_is_no_overlap(club):
    steps = "# Lease Actions\nLease No | Date | Action | Reason\n"
    club.given(LET)
    club.given(f"{steps}L2 | 2025-07-25 | Request Move-out\nL2 | 2025-07-25 | Handover")
    club.given("# Payments\nMember No | Date | Amount\nT2 | 2025-07-25 | 710")
    club.given(f"{steps}L2 | 2025-07-26 | Undo Handover | Still here")
    club.post("""
        # Corrections
        Action   | Member No | Date       | Reason | Charge | Amount
        Increase | T2        | 2025-07-26 | Keys   | 9      | 5
    """)
    club.given(f"{steps}L2 | 2025-07-27 | Handover")
    assert club.faults() == []


def test_the_size_of_a_page_changes_no_verdict(letting, monkeypatch):
    letting.forge(row("LeaseTerms", 2, "EffectiveFrom = '2025-03-10'"))
    damaged = verify(letting.book)
    monkeypatch.setattr(stored, "PAGE_ROWS", 2)
    monkeypatch.setattr(files, "PAGE_LEASES", 1)
    assert verify(letting.book) == damaged
    letting.restore()
    assert letting.faults() == []
