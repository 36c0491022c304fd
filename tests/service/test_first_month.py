"""One club's story, through workbooks and the command line, with figures worked out apart."""

import csv
from datetime import date
from decimal import Decimal

import openpyxl

CUT_OVER = date(2025, 7, 1)


def workbook(name, tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        for row in rows:
            tab.append(row)
    book.save(name)
    return name


def test_a_club_moves_in_mid_year_and_renews(duesbook, new_club, monkeypatch):
    monkeypatch.setenv("DUESBOOK_DB", new_club(first_month=4).location)

    def report(name, *options):
        text = duesbook("report", name, "--format", "csv", *options).stdout
        return list(csv.DictReader(text.splitlines()))

    def owing(*options):
        """Each household's closing balance on its statement, by payer. Below zero is credit."""
        return {
            payer: Decimal(report("statement", "--member", payer, *options)[-1]["Balance"])
            for payer in ("1", "5", "7", "8")
        }

    def standing(day):
        return {row["Member No"]: row["Status"] for row in report("members", "--as-of", day)}

    # July 2025. The Okafors share one fee, Marek pays for Eva, and Tom has overpaid.
    old = {
        "Rates": [
            ["Membership Type", "Year", "Annual Fee"],
            *[["Adult", 2025, 12], ["Junior", 2025, 60], ["Family", 2025, 300]],  # 12 for 120
        ],
        "Members": [
            ["Card", "Forename", "Surname", "Category", "Paid By"],
            [1, "Ada", "Okafor", "Family"],
            *[[n, name, "Okafor", "Family", 1] for n, name in enumerate(["Obi", "Ify", "Uzo"], 2)],
            [5, "Marek", "Novak", "Adult"],
            [6, "Eva", "Novak", "Junior", 5],
            [7, "Tom", "Reed", "Adult"],
        ],
        "Opening Balances": [
            ["Card", "Date", "Year", "Owing", "Credit"],
            *[[n, CUT_OVER, 2025, owes] for n, owes in enumerate([225, 0, 0, 0, 90, 45], 1)],
            [7, CUT_OVER, 2025, None, 15],
        ],
        "Subs": [["Card", "Jul", "Aug", "Sep"], [1, 25, 25, 25], [5, 45, "-", 0]],
    }
    workbook("old.xlsx", old)
    duesbook("post", "old.xlsx", "--map", "Card=Member No", status=1)  # the grid is only shown
    assert report("payments") == []
    duesbook("post", "old.xlsx", "--grid", "2025/26")
    duesbook("renew", 2025)
    assert report("balances") == []  # the year was brought in, so nobody is billed for it again

    # The autumn. Sue joins at the mistyped rate, and Marek's cheque clears his household.
    autumn = {
        "Members": [["Card", "Name", "Category"], [8, "Sue Lam", "Adult"]],
        "Subscriptions": [["Card", "Year", "From"], [8, 2025, date(2025, 10, 1)]],
        "Charges": [
            ["Card", "Date", "Amount", "Description"],
            [8, date(2025, 10, 1), 20, "Joining fee"],
            [7, date(2025, 10, 1), 10, "Locker 12"],
        ],
        "Payments": [
            ["Card", "Date", "Amount", "Method", "Reference"],
            [5, date(2025, 10, 6), 90, "Cheque", "100231"],
            [1, date(2025, 10, 7), 150, "BACS"],
            [7, date(2025, 6, 20), 135, "Cash"],  # held: his opening balance counts it
        ],
        "Donations": [["Card", "Date", "Amount"], [1, date(2025, 10, 7), 50]],
    }
    assert "1 Jul 2025" in duesbook("post", workbook("autumn.xlsx", autumn), status=1).stdout
    assert owing("--as-of", "2025-10-10") == {
        "1": 225 - 3 * 25 - 150,
        "5": 90 + 45 - 45 - 90,
        "7": -15 + 10,
        "8": 20 + Decimal("5.98"),  # 12 x 182/365 days
    }

    # The cheque bounces, and the rate is put right.
    corrections = {
        "Corrections": [
            ["Action", "Card", "Date", "Reason", "Payment"],
            ["Reverse", 5, date(2025, 10, 14), "Cheque returned unpaid", "100231"],
        ],
        "Rate Corrections": [
            ["Membership Type", "Year", "Annual Fee", "Reason", "Adjust Subscriptions"],
            ["Adult", 2025, 120, "12 was typed for 120", "yes"],
        ],
    }
    before = owing()
    preview = duesbook("post", workbook("corrections.xlsx", corrections), "--check").stdout
    assert "from £5.98 to £59.84" in preview and owing() == before
    duesbook("post", "corrections.xlsx")
    [sue] = report("balances")
    assert (sue["Due"], sue["Adjusted"]) == ("5.98", "53.86")  # 120 x 182/365 is 59.84
    assert owing() == {"1": 0, "5": 90, "7": -5, "8": 20 + Decimal("59.84")}
    assert standing("2025-10-31") == {
        **dict.fromkeys("12347", "paid up"),
        **dict.fromkeys("568", "in arrears"),  # Marek's 45 in July paid half of his own 90
    }

    # April 2026. Four Okafors owe one fee, and Marek's money goes to the oldest debts first.
    rates = [old["Rates"][0], ["Adult", 2026, 130], ["Junior", 2026, 65], ["Family", 2026, 320]]
    duesbook("post", workbook("rates.xlsx", {"Rates": rates}))
    duesbook("renew", 2026)
    duesbook("renew", 2026)
    april = [["Card", "Date", "Amount"], [5, date(2026, 4, 2), 100], [1, date(2026, 4, 2), 320]]
    duesbook("post", workbook("april.xlsx", {"Payments": april}))
    final = {"1": 320 - 320, "5": 90 + 130 + 65 - 100, "7": 130 - 5, "8": Decimal("79.84") + 130}
    assert owing() == final
    novaks = [row for row in report("balances") if row["Member No"] in "56"]
    assert sum(Decimal(row["Paid"]) for row in novaks) == 100 - 90

    # Posting the old files again changes nothing.
    duesbook("post", "old.xlsx", "--grid", 2025)
    duesbook("post", "corrections.xlsx")
    duesbook("post", "autumn.xlsx", status=1)
    assert owing() == final
    duesbook("verify")
