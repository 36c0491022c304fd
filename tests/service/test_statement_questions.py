"""What a bank's file leaves unsaid is asked by the API and the inbox too."""

import base64
from datetime import timedelta

import jsonschema
import openpyxl

from books.whole_accounts import CHART
from club import TREASURER
from duesbook_ledger.core.jobs.options import set_option
from duesbook_service.jobs import inbox
from duesbook_service.jobs.scheduler import run_due

UNSAID = "Date,Details,Amount,Way\n02/06/2025,SUBS M1,100.00,Q\n03/06/2025,SOLICITOR,18.50,Z\n"
REQUEST = {"source": "june.csv", "content": base64.b64encode(UNSAID.encode()).decode()}
MEANING = {"q": "Money In", "z": "Money Out"}


def answer(service):
    asks = service.call("POST /api/v1/bank-statements", REQUEST).json["error"]["asks"]
    answers = {ask["key"]: MEANING[ask["value"].lower()] for ask in asks}
    return service.call("POST /api/v1/bank-statements", REQUEST | {"map": answers})


def test_the_apis_error_carries_the_asks_and_the_answers_are_remembered(service, rowers):
    asked = service.call("POST /api/v1/bank-statements", REQUEST)
    assert (asked.status, asked.json["error"]["code"]) == (400, "statement_question")
    described = service.call("GET /openapi.json").json["components"]["schemas"]["Failure"]
    jsonschema.validate(asked.json, described)
    assert rowers.report("payments", "Amount") == []
    assert answer(service).json["totals"][0]["debit_total"] == "18.50"
    assert service.call("POST /api/v1/bank-statements", REQUEST).status == 200
    assert rowers.report("payments", "Member No", "Amount") == ["M1 | 100"]


def test_the_inbox_says_what_is_asked_and_where_and_reads_the_file_once_answered(
    service, rowers, tmp_path
):
    def poll():
        rowers.now += timedelta(minutes=6)
        list(run_due(rowers.book, jobs=inbox.JOBS))
        return service.call("GET /api/v1/reports/to-do", role="secretary").body.decode()

    (folder := tmp_path / "in").mkdir()
    (folder / "june.csv").write_text(UNSAID)
    set_option(rowers.book, inbox.INBOX, str(folder), TREASURER)
    poll()
    to_do = poll()
    [receipt] = folder.glob("Receipts/*")
    written = str([list(tab.values) for tab in openpyxl.load_workbook(receipt)])
    for said in (to_do, written):
        assert "Upload in the console" in said and "Way" in said and "SOLICITOR" not in said
    answer(service)
    assert "Upload in the console" not in poll()
    poll()
    assert len(list(folder.glob("Receipts/*"))) == 2
    assert rowers.report("payments", "Amount") == ["100"]


PLAIN = "Date,Details,Amount\n02/06/2025,SUBS M1,100.00\n03/06/2025,SOLICITOR,-18.50\n"


def test_the_api_asks_whose_statement_it_is_and_holds_a_close_until_confirmed(service, rowers):
    rowers.given(CHART)
    request = REQUEST | {"content": base64.b64encode(PLAIN.encode()).decode()}
    asked = service.call("POST /api/v1/bank-statements", request).json
    assert (asked["error"]["code"], asked["error"]["accounts"]) == (
        "which_account",
        ["Current", "Savings"],
    )
    described = service.call("GET /openapi.json").json["components"]["schemas"]["Failure"]
    jsonschema.validate(asked, described)
    service.call("POST /api/v1/bank-statements", request | {"account": "Savings"})
    assert rowers.report("bank-reconciliation", "Account", "Undecided Lines") == ["Savings | 1"]

    held = service.call("POST /api/v1/closes", {"year": 2025}).json
    assert (held["changed"], held["is_held"]) == (False, True)
    assert service.call("POST /api/v1/closes", {"year": 2025, "confirm": True}).json["changed"]


def test_in_the_inbox_a_statements_name_says_which_account_it_is_of(rowers, tmp_path):
    def poll():
        for _ in range(2):
            rowers.now += timedelta(minutes=6)
            list(run_due(rowers.book, jobs=inbox.JOBS))

    rowers.given(CHART)
    (folder := tmp_path / "in").mkdir()
    (folder / "Savings.csv").write_text(PLAIN)
    set_option(rowers.book, inbox.INBOX, str(folder), TREASURER)
    poll()
    assert "Start its name with Current or Savings" in str(rowers.report("to-do", "What"))
    (folder / "Savings.csv").rename(folder / "savings - June.csv")
    poll()
    assert rowers.report("bank-reconciliation", "Account", "Book Balance") == ["Savings | 181.5"]
