"""The book against the truth: after every step, and at the end."""

from collections import Counter

from habits.truth import Money


class Fault(AssertionError):
    def __init__(self, kind, detail):
        super().__init__(f"{kind}: {detail}")
        self.kind = kind


def times_due(money, told):
    """How often the book should have it. A cheque counts until the book hears that it bounced."""
    return 0 if money in told.returned else money.times


def check_step(office):
    """No wrong money and no missing money, unless an open question is about it."""
    told = office.told
    live = [record for record in office.records() if record.is_live]
    faults = [
        *_misplaced(live, office.truth),
        *(f for money in told.money for f in _faults(money, live, told)),
    ]
    for notice in office.notices():
        if notice["Kind"] != "long uncleared":  # the statements have no gaps
            raise Fault(notice["Kind"], notice["What"])
    for kind, money, records in faults:
        if not any(_is_about(each, kind, money, records) for each in office.questions()):
            held = ", ".join(map(str, records)) or "nothing"
            raise Fault(kind, f"for {money} the book has {held}, and no question is open about it")


def _is_about(question, kind, money, records):
    """A paying-in slip that is not yet linked asks nothing about a payment's being there twice."""
    if any(record.label in question.labels for record in records):
        return True
    concerned = {money, *(each for record in records for each in record.money)}
    return concerned & set(question.money) and (not question.line or kind in ("lost", "bounced"))


def _misplaced(live, truth):
    """The bank's words may not say which of a household a payment was for."""
    households = {member.number: member.household for member in truth.members}
    for record in live:
        if not record.member_no:
            if not record.money:
                yield "miscategorised", "a bank line", [record]
            continue
        payers = {money.member.household for money in record.money}
        if not record.is_slip and households[record.member_no] not in payers:
            yield "misplaced", next(iter(record.money), "no member's money"), [record]


def _faults(money, live, told):
    own = [record for record in live if money in record.money]
    if any(_is_part_told(record, told) for record in own):
        own = [record for record in own if not (record.telling and record.is_exact)]
    if _is_split_part_told(money, told):
        own = [record for record in own if not record.telling] or own
    due = times_due(money, told)
    slips = Counter(record.telling for record in own if record.is_slip)
    if any(record.telling in told.superseded for record in own):
        yield "superseded", money, own
    elif len(own) - slips.total() > due or max(slips.values(), default=0) > money.times:
        yield "doubled" if due else "bounced", money, own
    elif len(own) < due and not _is_only_paid_in(money, live, told):
        # A slip may give a member just what they really paid, and nothing shows it until its edit.
        said = money.member.number if isinstance(money, Money) else None, money.amount
        alike = [each for each in live if each.is_slip and (each.member_no, each.amount) == said]
        if all(each.telling in told.superseded for each in alike):
            yield "lost", money, own + alike


def _is_only_paid_in(money, live, told):
    """Cash that nobody has typed yet. A transfer accounts for its line, and names no member."""
    transfers = {e for line in told.lines.values() if money in line.money for e in line.items}
    is_typed = any(each.money is money for each in told.tellings)
    return not is_typed and any(transfers.intersection(record.money) for record in live)


def _is_part_told(record, told):
    """One line paid for two things. Until both are typed rightly, the rows don't add up to it."""
    if len(record.money) < 2:
        return False
    return not set(record.money) <= {each.money for each in told.tellings if not each.slip_of}


def _is_split_part_told(item, told):
    """The same, of a bill in two categories."""
    parts = {each for line in told.lines.values() if item in line.items for each in line.items}
    return len(parts) > 1 and not parts <= {e.money for e in told.tellings if not e.slip_of}


def check_end(office):
    if questions := office.questions():
        raise Fault("unanswerable", "; ".join(each.text for each in questions))
    live = [record for record in office.records() if record.is_live]
    cash_paid_in = {item for line in office.truth.lines if line.money for item in line.items}
    for money in (*office.truth.money, *(e for e in office.truth.items if e not in cash_paid_in)):
        own = [record for record in live if money in record.money]
        if len(own) != money.times * (not money.bounces) or not all(r.is_exact for r in own):
            held = ", ".join(map(str, own)) or "nothing"
            raise Fault("wrong at the end", f"for {money} the book has {held}")
    if notices := office.notices():
        raise Fault(notices[0]["Kind"], "; ".join(each["What"] for each in notices))
    if faults := office.club.faults():
        raise Fault("verify", faults)


def check_cash_book(office):
    """Of a book that has only members' money."""
    kept = [money for money in office.truth.money if not money.bounces]
    true_balance = sum(money.amount * money.times - money.fee for money in kept)
    if (balance := office.report("cash-book")[-1]["Balance"]) != true_balance:
        raise Fault("balance", f"the cash book ends at {balance}, and not {true_balance}")
