"""The customers and payments of the Sakila sample database, through a real `duesbook serve`."""

import csv
import json
import os
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest

from duesbook_addin.client import Client

SAKILA = Path(__file__).parents[3] / "shared" / "data" / "sakila"


def total(rows, column):
    return str(sum(Decimal(row[column]) for row in rows))


@pytest.mark.skipif(not SAKILA.is_dir(), reason="../shared/data/sakila is absent")
def test_sakila_gives_its_published_figures_and_posting_it_again_adds_nothing(duesbook, start):
    duesbook("init")
    token = duesbook("user", "add", "Treasurer", "--role", "finance").stdout.strip()
    serve = start("serve", "--port", 0)
    address = serve.stdout.readline().removeprefix("Listening on ").strip()
    assert address.startswith("http://127.0.0.1:")

    def post(file, status=0):
        call = ["post", file, "--json", "--server", address, "--token", token]
        answer = json.loads(duesbook(*call, status=status).stdout)
        return [answer[name] for name in ("posted", "already_posted", "held", "refused")]

    def get(path, **query):
        return json.loads(Client(address, token).download(path, **query))

    with (SAKILA / "members.csv").open(encoding="utf-8") as members:
        bills = "".join(f"{row['Member ID']},2005,Standard\n" for row in csv.DictReader(members))
    Path("rates.csv").write_text("Membership Type,Year,Annual Fee\nStandard,2005,100\n")
    Path("subscriptions.csv").write_text(f"Member No,Year,Membership Type\n{bills}")
    assert post("rates.csv") == [1, 0, 0, 0]
    assert post(SAKILA / "members.csv") == [599, 0, 0, 0]
    assert post("subscriptions.csv") == [599, 0, 0, 0]
    assert post(SAKILA / "payments.csv", status=1) == [16_049 - 24, 0, 0, 24]
    assert post(SAKILA / "payments.csv", status=1) == [0, 16_049 - 24, 0, 24]

    payments = get("reports/payments")["rows"]
    assert (len(payments), total(payments, "Amount")) == (16_049 - 24, "67416.51")
    for year, received in {"2005": "66902.33", "2006": "514.18"}.items():
        assert total([p for p in payments if p["Date"].startswith(year)], "Amount") == received
    alike = Counter((p["Member No"], p["Date"], p["Amount"]) for p in payments)
    assert len(payments) - len(alike) == 1_046

    balances = get("reports/balances")["rows"]
    assert total(balances, "Outstanding") == "2737.08"
    assert sum(row["Outstanding"] != "0.00" for row in balances) == 204
    assert total(get("reports/credits")["rows"], "Credit") == "10253.59"
    assert total(get("reports/balances", as_of="2005-12-31")["rows"], "Outstanding") == "2932.28"
    assert total(get("reports/credits", as_of="2005-12-31")["rows"], "Credit") == "9934.61"
    assert get("verify")["faults"] == []

    serve.terminate()
    assert serve.communicate()[1] == ""
    assert serve.returncode == 0 or os.name == "nt"  # there, nothing can be done about `terminate`
