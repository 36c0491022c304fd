"""Many expenses of one amount don't hide the one that a line names."""

from books.banking import bank, line, states


def test_a_line_finds_its_payee_or_cheque_among_many_expenses_of_one_amount(club):
    club.given("# Accounts\nAccount | Type\nCurrent | Bank")
    spent = [f"2025-05-06 | 25 | Travel | Driver {n} |" for n in range(120)]
    spent += ["2025-05-02 | 25 | Repairs | Tapwell |", "2025-04-02 | 25 | Rent | Hall | chq 000123"]
    club.given("\n".join(["# Expenses", "Date | Amount | Category | Payee | Reference", *spent]))
    lines = line("TAPWELL", -25, "2025-05-06"), line("CHEQUE 000123", -25, "2025-05-06")
    assert states(bank(club, *lines)) == ["matched", "matched"]
    left = club.report("uncleared", "Details")
    assert len(left) == 120
    assert all("Driver" in each for each in left)
