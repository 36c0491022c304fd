from datetime import timedelta

from duesbook_ledger.core.jobs import clock
from duesbook_ledger.core.values.roles import Role


def test_finance_confirms_the_date_on_the_to_do_page(club, visit):
    club.now += timedelta(days=100)
    assert clock.watch(club.book)
    secretary, finance = visit(Role.SECRETARY), visit(Role.FINANCE)
    assert "Confirm the date" not in secretary.get("/to-do").text
    assert secretary.post("/to-do", {"today": "2026-09-23"}).status_code == 403
    assert "Confirm the date" in finance.get("/to-do").text
    assert finance.post("/to-do", {"today": "soon"}).status_code == 400
    assert "Nothing is waiting" in finance.post("/to-do", {"today": "2026-09-23"}).text
    assert not clock.watch(club.book)
