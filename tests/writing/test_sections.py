import io
from dataclasses import replace
from datetime import date
from decimal import Decimal

import openpyxl
from pypdf import PdfReader

from duesbook_ledger.core.reporting.sections import section_lines
from duesbook_ledger.core.reporting.table import ReportTable, Sums, report_columns
from duesbook_workbooks.pdf.sections import write_sections
from duesbook_workbooks.writing.formats import to_csv, to_json_rows, to_terminal
from duesbook_workbooks.writing.report_sheet import write_report

TABLE = ReportTable(
    *("cash", "Cash", "Rowing Club", date(2025, 4, 3), "GBP"),
    report_columns(
        "Section, Category, Amount, Last Year, Currency", untotalled="Amount, Last Year"
    ),
    [
        ("Payments", "Regatta", Decimal(7), None, "EUR"),
        ("Receipts", "Dues", Decimal(1000), None, "GBP"),
        ("Receipts", "=Gifts", Decimal(50), None, "GBP"),
        ("Payments", "Rent", Decimal(1200), None, "GBP"),
        ("Deposits", "Keys", Decimal(20), None, "GBP"),
    ],
    in_sections=True,
    sums=Sums({"Net": {"Receipts": 1, "Payments": -1}}, without_total=("Deposits",)),
)


def test_each_section_has_a_total_and_each_currency_its_own_closing_figure():
    assert [e for e in to_terminal(TABLE).splitlines()[2:] if not e.startswith("-")] == [
        "Category          Amount  Last Year  Currency",
        "Receipts",
        "  Dues          1,000.00             GBP",
        "  =Gifts           50.00             GBP",
        "Total receipts  1,050.00             GBP",
        "Payments",
        "  Rent          1,200.00             GBP",
        "Total payments  1,200.00             GBP",
        "Net              -150.00             GBP",
        "Deposits",
        "  Keys             20.00             GBP",
        "Payments",
        "  Regatta           7.00             EUR",
        "Total payments      7.00             EUR",
        "Net                -7.00             EUR",
    ]


def test_programs_get_the_rows_and_no_totals():
    assert len(to_json_rows(TABLE)) == len(to_csv(TABLE).splitlines()) - 1 == 5
    assert section_lines(replace(TABLE, rows=[])) == []


def test_a_sheets_totals_are_formulas_saved_with_their_values():
    out = io.BytesIO()
    write_report(TABLE, out)
    live, saved = (openpyxl.load_workbook(out, data_only=e).active for e in (False, True))
    assert (live["B8"].value, saved["B8"].value) == ("=ROUND(SUM(B6:B7),2)", 1050)
    assert (live["B12"].value, saved["B12"].value) == ("=ROUND(SUM(B8)-SUM(B11),2)", -150)
    assert (live["A7"].value, live["A7"].data_type) == ("=Gifts", "s")


def test_a_printed_statement_brackets_what_is_below_zero():
    out = io.BytesIO()
    write_sections(TABLE, out)
    text = " ".join(PdfReader(out).pages[0].extract_text().split())
    assert "Total payments 1,200.00 Net (150.00) Deposits Keys 20.00 Amounts in EUR" in text
