"""A service charge comes of its own step, and its bills are at a price that was agreed."""

from duesbook_ledger.modules.leasing.checks.files import File, Found
from duesbook_ledger.modules.leasing.states import Step

_STEPS = (Step.SERVICE_CHARGE, Step.STOP_SERVICE_CHARGE)


def check(run: list[File]) -> Found:
    agreed = [each for file in run for each in file.services]
    for file in run:
        taken = {each.EventID for each in file.steps if each.Step in _STEPS}
        for event_id in sorted(taken ^ {each.EventID for each in file.services}):
            yield event_id, f"the service charges of {file} should change with a step for that."
        for bill in (each for each in file.bills if each.ServiceName and each.Amount >= 0):
            prices = [
                each.MonthlyAmount
                for each in agreed
                if each.ServiceName == bill.ServiceName
                and each.EventID <= bill.EventID
                and each.EffectiveFrom <= bill.PeriodStart
            ]
            if not bill.IsSupplement or (bill.MonthlyRent or 0) > max(prices, default=-1):
                yield bill.EventID, f"bill {bill.BillID} is for more of a service than was agreed."
