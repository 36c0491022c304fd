"""The accounts against each other and beancount on every date, and against the truth at the end."""

import io
from collections import Counter, defaultdict

from beancount import loader
from beancount.core.data import Open, Transaction

from duesbook_workbooks.export import write_export
from habits.checks import Fault
from habits.spending import CASH_BOX, OPENING, SAVINGS
from habits.truth import CURRENT, FIRST_DAY

_PROVIDER = "Standard"
_MONEY = (*OPENING, _PROVIDER)
_MEMBERS = ("Owed by members", "Members' credit")
_DUES, _DEFERRED, _FEES = "Subscriptions", "Deferred income", "Payment provider fees"
_DEBIT_SECTIONS = ("Assets", "Expenditure", "Payments")


def check_every_date(office):
    for day, exported in _beancount_balances(office):
        trial = office.report("trial-balance", as_of=day)
        _check_statements(office, day, trial)
        ours = Counter()
        for row in trial:
            name = "members" if row["Account"] in _MEMBERS else row["Account"]
            ours[name] += row["Debit"] - row["Credit"]
        _require("beancount", day, ours, exported)
        for row in office.report("bank-reconciliation", as_of=day):
            _require("unreconciled", day, {row["Account"]: row["Difference"]}, {})


def _beancount_balances(office):
    """After each day that has an entry. An earlier year's income and expenses are its surplus."""
    write_export(office.book, "beancount", out := io.BytesIO())
    entries, errors, _ = loader.load_string(out.getvalue().decode())
    if errors:
        raise Fault("beancount", errors)
    names = {each.account: each.meta["name"] for each in entries if isinstance(each, Open)}
    by_day, so_far = defaultdict(list), Counter()
    for each in (each for each in entries if isinstance(each, Transaction)):
        by_day[each.date] += each.postings
    for day, postings in sorted(by_day.items()):
        for each in postings:
            so_far[each.account, day.year] += each.units.number
        balances = Counter()
        for (account, year), amount in so_far.items():
            if account.startswith("Assets:Members:"):
                balances["members"] += amount
            elif year < day.year and account.startswith(("Income", "Expenses")):
                balances["Surplus of earlier years"] += amount
            else:
                balances[names[account]] += amount
        yield day, balances


def _check_statements(office, day, trial):
    def in_trial(digits):
        return {e["Account"]: e["Debit"] - e["Credit"] for e in trial if e["Code"][0] in digits}

    sheet, earned, moved = (
        _debits(office.report(name, as_of=day))
        for name in ("balance-sheet", "income-and-expenditure", "receipts-and-payments")
    )
    _require("unbalanced", day, {"trial": sum(e["Debit"] - e["Credit"] for e in trial)}, {})
    _require("unbalanced", day, {"balance sheet": sheet.total()}, {})
    funds, deferred = sheet.pop("General fund", 0), sheet.pop(_DEFERRED, 0)
    _require("balance sheet", day, sheet, in_trial("12"))
    _require(
        "funds", day, {"funds": funds}, {"funds": sum(in_trial("3").values()) + earned.total()}
    )
    earned[_DUES] += deferred
    _require("income and expenditure", day, earned, in_trial("456789"))
    opening = sum(OPENING.values()) * (day >= FIRST_DAY)
    held = sum(sheet[name] for name in _MONEY)
    _require("receipts and payments", day, {"money": opening - moved.total()}, {"money": held})
    categories = earned.keys() - {_DUES, "Donations"}  # nothing else is owed before it is paid
    _require("receipts and payments", day, _only(categories, moved), _only(categories, earned))


def check_against_truth(office):
    """By now all the members' cash and cheques are paid in, and the provider has paid out."""
    truth, day = office.truth, office.today
    true = Counter(OPENING)
    for item in truth.items:
        true.update({name: amount * item.times for name, amount in item.moves.items()})
    paid_in = [line for line in truth.lines if line.money and line.items]
    true[CASH_BOX] += sum(line.amount for line in paid_in)
    for name in (CURRENT, SAVINGS):
        true[name] = OPENING[name] + sum(e.amount for e in truth.lines if e.account == name)
    true[_FEES] = sum(money.fee for money in truth.money)
    found = _debits(office.report("balance-sheet") + office.report("income-and-expenditure"))
    for name in (*_MEMBERS, _DUES, _DEFERRED, "Donations", "General fund"):
        found.pop(name, None)
    _require("wrong account", day, found, true)
    moved, categories = _debits(office.report("receipts-and-payments")), true.keys() - set(_MONEY)
    _require("wrong account", day, *(_only(categories, each) for each in (moved, true)))
    rows = office.report("bank-reconciliation")
    for column in ("Statement Balance", "Book Balance"):
        shown = {row["Account"]: row[column] for row in rows}
        _require("unreconciled", day, shown, {name: true[name] for name in (CURRENT, SAVINGS)})
    if left := office.report("uncleared"):
        raise Fault("uncleared at the end", left)


def _only(names, amounts):
    return {name: amounts[name] for name in names}


def _debits(rows):
    found = Counter()
    for row in rows:
        sign = 1 if row["Section"] in _DEBIT_SECTIONS else -1
        found[row.get("Account") or row["Category"]] += sign * row["Amount"]
    return found


def _require(kind, day, found, wanted):
    pairs = ((name, found.get(name, 0), wanted.get(name, 0)) for name in sorted({*found, *wanted}))
    if wrong := [f"{name} is {one}, and not {other}" for name, one, other in pairs if one != other]:
        raise Fault(kind, f"on {day}, {'; '.join(wrong)}")
