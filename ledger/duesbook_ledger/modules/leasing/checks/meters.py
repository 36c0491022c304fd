"""Each reading follows on from the last, and each meter bill is its usage at its price."""

from collections import defaultdict

from duesbook_ledger.core.values.records import ChargeKind
from duesbook_ledger.core.values.text import key
from duesbook_ledger.core.verification.stored import Stored
from duesbook_ledger.modules.leasing.checks.files import File, Found
from duesbook_ledger.modules.leasing.records import Meter
from duesbook_ledger.store.columns import SCALE


def check(run: list[File]) -> Found:
    """A renewal goes on with the same meters."""
    standing: dict[str, list[Stored]] = defaultdict(list)
    unread = {
        bill.BillID: (bill, kind)
        for file in run
        for kind in (ChargeKind.WATER, ChargeKind.ELECTRICITY)
        for bill in file.bills_for(kind)
    }
    others = {b.BillID: (b, None) for file in run for b in file.bills_for(ChargeKind.OTHER)}
    file = run[0]
    for each in sorted(reading for file in run for reading in file.readings):
        name, earlier = f"reading {each.MeterReadingID}", standing[key(each.Meter)]
        if each.ReversesReadingID:
            if not earlier or earlier.pop().MeterReadingID != each.ReversesReadingID:
                yield each.EventID, f"{name} takes back a reading that is not its meter's last."
            continue
        due = least = 0
        if each.PreviousReading is not None:
            if not earlier or earlier[-1].Reading != each.PreviousReading:
                yield each.EventID, f"{name} does not follow on from its meter's last reading."
            usage = each.Reading - each.PreviousReading
            due = file.rounded_up(usage * (each.UnitPrice or 0), SCALE)
            least = due
            if earlier and (in_all := earlier[-1].SharesInAll):  # a share is rounded either way
                exact = due * (earlier[-1].Share or 0)
                least, due = -file.rounded_up(-exact, in_all), file.rounded_up(exact, in_all)
        earlier.append(each)
        bill, kind = unread.pop(each.BillID, None) or others.pop(each.BillID, (None, None))
        billed = bill.Amount if bill else 0
        if not least <= billed <= due:
            should, does = file.spoken(due), file.spoken(billed)
            yield each.EventID, f"{name} should be billed {should}, not {does}."
        elif bill and each.Meter in tuple(Meter) and kind != each.Meter.lower():
            yield each.EventID, f"{name} is billed as another meter's."
    for bill, _ in unread.values():
        yield bill.EventID, f"bill {bill.BillID} is for a meter, but comes of no reading."
