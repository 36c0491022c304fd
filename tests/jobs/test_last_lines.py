"""Telling a file that has no final line ending from a copy that stalled."""

import pytest

from duesbook_service.jobs.last_lines import looks_whole, whole_lines

AMOUNT, MEMBER = "Member No,Date,Amount\nM1,2026-06-01,", "Date,Amount,Member No\n2026-06-01,5,"
BANK = "Date,Transaction type,Description,Paid out,Paid in,Balance\n01/06/2026,SO,M1,,9.00,9.00\n"
WHOLE = [
    "Member No,Date,Amount,Method\nM1,2026-06-01,5,Cash",
    "Member No,Date,Amount,Reference\nM1,2026-06-01,5,1002",
    "Member No,Date,Amount,Notes\nM1,2026-06-01,5,by post\nM2,2026-06-01,5,",
    "Member No,Amount,Date\nM1,5,2026-06-01",
    f"{AMOUNT}12.50",
    f'{AMOUNT}"12"',
    f"{AMOUNT}120.00\nM2,2026-06-02,5.00",
    f"{AMOUNT}10\nM2,2026-06-02,30",
    f"{MEMBER}M001\n2026-06-01,5,M002",
    f"{BANK}02/06/2026,SO,M2,,5.00,14.00",
]
CUT = [
    "Member No,Date,Amo",
    "Member No,Date,Amount,Method\nM1,2026-06-01,5",
    "Member No,Amount,Date\nM1,5,2026-06-1",
    "Member No,Amount,Date\nM1,5,01.06.2026\nM1,5,02.06.20",
    "Member No,Date,Amount,Currency\nM1,2026-06-01,5,EUR\nM2,2026-06-01,5,",
    f"{AMOUNT}12",
    "Order No,Action,Date,Tenders\nO1,pay,2026-06-01,cash 1",
    f"{AMOUNT}12.5",
    f'{AMOUNT}"12',
    f"{AMOUNT}120\nM2,2026-06-02,30",
    f"{AMOUNT}10.00\nM2,2026-06-02,30",
    f"{AMOUNT}10.00\nM2,2026-06-02,30.5",
    f"{MEMBER}M001\n2026-06-01,5,M00",
    f"{BANK}02/06/2026,SO,M2,,5.00,14",
]


def test_a_last_line_looks_whole_unless_its_money_or_member_may_be_cut(club):
    def judged(content):
        return looks_whole(content, "June.csv", club.book.settings, {})

    assert [text for text in WHOLE + CUT if judged(text.encode())] == WHOLE
    assert judged(WHOLE[0].encode("utf-32"))
    assert not judged(
        "Member No,Date,Amount,Notes\nM1,2026-06-01,5,é\nM2,2026-06-01,5,é".encode()[:-1]
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_lines_end_between_characters(encoding):
    lines = "\ufeffName\r\nAda\r\n".encode(encoding)
    assert whole_lines(lines) == lines
    assert whole_lines(lines + "\u0100\u0a05\u0100".encode(encoding)) == lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        f"<Document><BkToCstmrStmt/></Document> <!-- {'made by the bank ' * 9}-->",
        ":20:1\n:25:2\n:60F:C260601GBP0,00\n:62F:C260601GBP120,00",
    ],
    ids=["camt", "mt940"],
)
def test_a_statement_that_has_its_own_end_needs_no_line_ending(text, encoding):
    assert whole_lines(text.encode(encoding)) == text.encode(encoding)
