"""The lease sheets' own kinds of cell, and telling those sheets from tabs that resemble them."""

import re
from decimal import Decimal

import pytest

from duesbook_ledger.core.values.errors import DuesbookError
from duesbook_ledger.core.values.settings import Settings
from duesbook_ledger.modules.leasing.meter_names import meter_name

LEASE = "Lease No|Room|Member No|Start"
READING = "Lease No|Date|Meter|Reading|Unit Price"
MEMBERS = ["Member No|Name", "M1|Ada"]


def test_steps_and_meters_may_be_spelt_as_people_say_them(read, outcomes):
    typed = ["request move out", "Move-out request", "HAND OVER", "pay_refund", "Move out"]
    submission = read(Lease_Actions=["Lease No|Date|Action", *(f"L1|3/4/25|{t}" for t in typed)])
    assert outcomes(submission, "action") == [
        *("Request Move-out", "Request Move-out", "Handover", "Pay Refund", "not_a_choice")
    ]
    meters = [f"L1|3/4/25|{meter}|5" for meter in ("electric", "Power", "water", "Gas")]
    named = map(meter_name, outcomes(read(Readings=[READING, *meters]), "meter"))
    assert list(named) == ["Electricity", "Electricity", "Water", "Gas"]


def test_pay_every_is_a_number_of_months_or_a_word_for_one(read, outcomes):
    typed = [
        "3",
        "3.0",
        "Monthly",
        "quarterly",
        "annually",
        "12 months",
        "",
        "1.2 months",
        "weekly",
    ]
    submission = read(
        Leases=[f"{LEASE}|Pay Every (months)", *(f"L1|1|M1|3/4/25|{t}" for t in typed)]
    )
    assert outcomes(submission, "pay_every") == [3, 3, 1, 3, 12, 12, None, *["not_a_choice"] * 2]


@pytest.mark.parametrize(
    ("locale", "field", "cells", "expected"),
    [
        ("en_GB", "unit_price", ["0.245", "12.345", "£0.2451"], ["0.245", "12.345", "0.2451"]),
        ("en_GB", "unit_price", ["1.245"], ["1.245"]),
        ("en_GB", "unit_price", ["0,245", "1,245"], ["0.245", "1.245"]),
        ("en_GB", "unit_price", ["1,245"], ["ambiguous_number"]),
        ("en_GB", "unit_price", ["24.5p", "nil"], ["not_an_amount"] * 2),
        ("de_DE", "unit_price", ["1,245"], ["1.245"]),
        ("de_DE", "unit_price", ["1.245"], ["ambiguous_number"]),
        ("en_GB", "reading", ["12.345", "12,345", "00120", "0"], ["12.345", "12345", "120", "0"]),
        ("en_GB", "reading", ["1200 kWh", "7.5m3", "5%"], ["1200", "7.5", "not_a_number"]),
        ("de_DE", "reading", ["12.345", "12,345"], ["12345", "12.345"]),
    ],
)
def test_readings_and_prices_keep_their_decimals(read, outcomes, locale, field, cells, expected):
    row = "L1|2025-04-03|Water|{}" if field == "reading" else "L1|2025-04-03|Water|5|{}"
    submission = read(Settings(locale=locale), Readings=[READING, *map(row.format, cells)])
    assert outcomes(submission, field) == [Decimal(e) if e[0].isdigit() else e for e in expected]


def test_a_price_in_pence_is_not_taken_for_pounds(read):
    submission = read(Readings=[f"{READING} (p)", "L1|3/4/25|Water|5|24.5"])
    assert submission.rows[0].unit_price is None
    assert submission.notes == ['Readings: did not read column "Unit Price (p)".']


def test_a_draft_may_have_no_deposit_or_have_its_terms_cleared(read):
    header = f"{LEASE}|End|Deposit|In Advance"
    none, cleared = read(
        Leases=[header, "L1|1|M1|3/4/25||none", "L2|1|M1|3/4/25" + "|(clear)" * 3]
    ).rows
    assert (none.deposit, none.in_advance, none.cleared) == (None, None, set())
    assert cleared.cleared == {"end", "deposit", "in_advance"}


def test_a_total_of_rents_is_never_a_room(read, outcomes):
    assert outcomes(read(Rooms=["Room|Rent", "1|400", "2|tbc", "Total|850"]), "room") == [
        "1",
        "not_an_amount",
    ]


@pytest.mark.parametrize("name", ["Payments", "Rent payments", "Payments by room", "Room 4", "Jan"])
def test_rent_payments_are_payments_for_their_lease(read, name):
    rows = ["Lease No|Room|Rent|Member No|Date|Amount|Method|Bill No", "L1|4|450|M1|3/4/25|45||B2"]
    (row,) = read(**{name: rows}).rows
    assert (row.sheet, row.amount, row.for_lease, row.for_bill) == ("Payments", 45, "L1", "B2")


@pytest.mark.parametrize(
    ("name", "header", "sheet"),
    [
        ("rooms", "Room,Monthly Rent", "Rooms"),
        ("Oak House rooms", "Flat,Rent (pcm),Building", "Rooms"),
        ("leases 2025", "Lease No,Room,Member No,Name,Start,Monthly Rent", "Leases"),
        ("export", "Tenancy,Unit,Tenant,From,To,Rent", "Leases"),
        ("lease-actions", "Lease No,Member No,Date,Action,Reason", "Lease Actions"),
        ("meter_readings", "Lease,Date,Utility,Reading (kWh)", "Readings"),
        ("tenants", "Member No,Name,Room,Rent", "Members"),
        ("rates", "Membership Type,Year,Annual Fee,Room", "Rates"),
        ("rent for rooms", "Room,Rent,Member No,Date Paid,Amount", "Payments"),
    ],
)
def test_a_csv_file_is_the_sheet_that_its_headers_make_it(read_csv, name, header, sheet):
    cells = re.sub("[^,]+", "X1", header)
    (row,) = read_csv(f"{header}\n{cells}\n", f"{name}.csv").rows
    assert getattr(row, "kind", row).sheet == sheet


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("leases", "Member No,Date,Amount"),
        ("room rates", "Type,Year,Rate"),
        ("rent roll", "Lease No,Room,Member No,Start"),
        ("rent for rooms", "Room,Tenant,Date,Rent"),
        ("export", "Lease No,Room,Member No,From,Rent,Date Paid"),
        ("export", "Bill No,Member No,Date,Amount"),
        ("export", "Member No,Date,Amount,Description,Lease No"),
        ("export", "Action,Member No,Date,Reason,Lease No"),
    ],
)
def test_a_table_that_may_be_something_else_is_not_guessed(read_csv, name, header):
    with pytest.raises(DuesbookError, match="was not read"):
        read_csv(f"{header}\nX1\n", f"{name}.csv")


def test_a_grid_of_readings_is_not_offered_as_payments(read):
    submission = read(Members=MEMBERS, Water_readings=["Member No|Jan|Feb", "M1|10|20"])
    assert [row.sheet for row in submission.rows] == ["Members"]
