"""The person, where the club keeps its whole accounts: every bank line must now be decided."""

from habits import checks
from habits.office import labels_in
from habits.person import Person

GIVES_THE_CATEGORY_FIRST = 0.3  # of bank lines, without looking whether the book has the money


class Treasurer(Person):
    def look_over(self):
        """Results list each line that was matched by its amount, or categorised by a rule."""
        for _ in range(3):
            for number, kind in (wrong := list(self._wrong_lines())):
                self.office.tally[kind, "undone"] += 1
                self.office.undo_line(number)
            if not wrong:
                break
        checks.check_step(self.office)

    def _wrong_lines(self):
        for row in self.office.report("bank-lines"):
            line, outcome = self.office.told.lines[row["Line No"]], row["Outcome"] or ""
            named = self._named(labels_in(outcome))
            if row["State"] == "matched":
                if any(not set(each.money) & set(line.items) for each in named):
                    yield row["Line No"], "matches"
            elif (
                row["State"] == "categorised"
                and "By rule" in outcome
                and not all(each.money for each in named)
            ):
                yield row["Line No"], "rules"

    def reconcile(self):
        """A line stays linked to a payment that is reversed, since a cheque may bounce.

        Where it was a slip, the right payment is left uncleared, and its line is linked afresh.
        """
        for row in self.office.report("bank-lines"):
            linked = self._named(labels_in(row["Outcome"] or "")) * (row["State"] == "linked")
            if any(not (each.is_live or each.is_exact) for each in linked) and self.office.report(
                "uncleared"
            ):
                self.office.tally["slips", "undone"] += 1
                self.office.undo_line(row["Line No"])
        for record in self._named(labels_in(" ".join(e["What"] for e in self.office.notices()))):
            if record.is_live and record.is_slip:  # whose edit was lost in a restore
                self.office.tally["long uncleared", "reversed"] += 1
                self.office.reverse(record)
        self.clear_to_do_list()

    def _shown(self, question):
        """What a line posted is no answer to a row: it gives way to the row, once that is in."""
        return [each for each in super()._shown(question) if each.telling or each.member_no]

    def _decision(self, line):
        if not line.items:
            return super()._decision(line)
        link = self._link(line)
        if line.money:
            return link
        if not any(self._free(item, line) for item in line.items) or (
            link and self._does(GIVES_THE_CATEGORY_FIRST)
        ):
            parts = (
                f"{name}={abs(amount)}"
                for item in line.items
                for name, amount in item.moves.items()
                if name != line.account
            )
            return {"Category": "; ".join(parts)}
        return link

    def _link(self, line):
        """Members' cash is linked to its payments, unless the paying-in has been typed."""
        if not any(self._free(item, line) for item in line.items):
            return super()._link(line) if line.money else None
        chosen = [
            next((e.label for e in self._free(item, line) if _fits(e, item, line)), None)
            for item in line.items
        ]
        return {"Link To": ", ".join(chosen)} if all(chosen) else None

    def _free(self, item, line):
        """Its records that no decided line of that account shows."""
        shown = " ".join(
            row["Outcome"] or ""
            for row in self.office.report("bank-lines")
            if row["State"] in ("matched", "categorised")
            if self.office.told.lines[row["Line No"]].account == line.account
        )
        taken = labels_in(shown) + self.office.lent()
        return [each for each in self._records_of(item) if each.label not in taken]


def _fits(record, item, line):
    """A slip in anything but the amount or the account is still the line's money."""
    said = record.telling.as_item if record.telling else item
    return said.moves.get(line.account) == item.moves[line.account]
