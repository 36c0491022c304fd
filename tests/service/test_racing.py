"""Two service processes on one database, asked for the same thing at the same moment."""

import copy
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

CALLERS = 6


@pytest.fixture
def race(service, start):
    """Sends each request at once, to the two processes in turn, and counts the rows posted."""
    services = []
    for process in [start("serve", "--port", 0) for _ in range(2)]:
        line = process.stdout.readline()
        assert line.startswith("Listening on "), process.stderr.read()
        services.append(copy.copy(service))
        services[-1].address = line.split()[-1]

    def run(requests, route="POST /api/v1/posts"):
        ready = threading.Barrier(len(requests))

        def send(number):
            ready.wait()
            answer = services[number % 2].call(route, requests[number])
            assert answer.status == 200, answer.body
            return answer.json["posted"]

        with ThreadPoolExecutor(len(requests)) as pool:
            return sum(pool.map(send, range(len(requests))))

    return run


def payments(source, day, *amounts):
    rows = [["Member No", "Date", "Amount"], *(["M1", day, amount] for amount in amounts)]
    return {"source": source, "tabs": [{"name": "Payments", "rows": rows}]}


def reversal(caller, payment):
    """Each caller's row differs, so only the state of the payment can stop the second one."""
    titles = ["Action", "Member No", "Date", "Reason", "Payment"]
    row = ["Reverse", "M1", f"2025-06-{caller + 1:02}", f"Seen by {caller}", payment]
    return {"source": f"{caller}.xlsx", "tabs": [{"name": "Corrections", "rows": [titles, row]}]}


def test_racing_posts_reversals_and_renewals_each_take_effect_once(race, rowers, duesbook):
    assert race([payments("club.xlsx", "2025-02-01", *range(1, 11))] * CALLERS) == 10
    assert rowers.report("balances", "Paid", member="M1") == ["55"]

    # Different payments compete for the 45 that is still owed.
    others = [payments(f"{n}.csv", f"2025-03-{n + 1:02}", 20) for n in range(CALLERS)]
    assert race(others) == CALLERS
    assert rowers.report("balances", "Paid", member="M1") == ["100"]
    assert rowers.report("credits", "Credit", member="M1") != []

    for payment in range(1, 6):
        assert race([reversal(caller, payment) for caller in range(CALLERS)]) == 1
    assert rowers.query("SELECT COUNT(*) FROM Events WHERE Kind = 'reverse'") == [(5,)]

    assert race([{"year": 2026}] * CALLERS, "POST /api/v1/renewals") == 2
    paid = rowers.report("balances", "Year", "Paid", member="M1")
    assert paid == ["2025 | 100", "2026 | 60"]  # 55 + 120 - 15
    assert "sound" in duesbook("verify").stdout


def test_of_leases_racing_for_one_room_one_wins(race, rowers):
    drafts = "".join(f"L{n} | 101 | M{n % 2 + 1} | 2025-0{n + 1}-01\n" for n in range(CALLERS))
    rowers.given(f"""
        # Rooms
        Room | Monthly Rent
        101  | 300
        # Leases
        Lease No | Room | Member No | Start
        {drafts}
    """)

    def signing(caller):
        rows = [["Lease No", "Date", "Action"], [f"L{caller}", "2025-01-01", "Sign"]]
        return {"source": f"{caller}.xlsx", "tabs": [{"name": "Lease Actions", "rows": rows}]}

    assert race([signing(caller) for caller in range(CALLERS)]) == 1
    [winner] = rowers.query("SELECT LeaseID FROM SignedLeases")
    assert rowers.query("SELECT DISTINCT LeaseID FROM Bills") == [winner]
