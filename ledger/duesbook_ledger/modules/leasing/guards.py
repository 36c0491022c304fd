"""The guards of leases, their bills and their deposits."""

from duesbook_ledger.core.storage import schema
from duesbook_ledger.core.storage.guards.guard import Action, Guards, refusing
from duesbook_ledger.modules.leasing import accounts, tables

_SIGNED_LEASE = refusing(
    Action.UPDATE,
    "Only a draft lease can be edited. Use a row of the Lease Actions sheet.",
    "EXISTS (SELECT 1 FROM LeaseSteps AS s WHERE s.LeaseID = old.LeaseID)",
)

_STEP = refusing(
    Action.INSERT,
    "A step starts from the state in which the last one left its lease.",
    """
    new.FromState{exactly} <> COALESCE((
        SELECT s.ToState FROM LeaseSteps AS s
        WHERE s.LeaseStepID = (
            SELECT MAX(x.LeaseStepID) FROM LeaseSteps AS x
            WHERE x.LeaseID = new.LeaseID AND x.LeaseStepID < new.LeaseStepID
        )
    ), 'draft')""",
)

_BILL = refusing(
    Action.INSERT,
    "A bill belongs to a signed lease, and to a charge under that lease.",
    """
    NOT EXISTS (
        SELECT 1 FROM Charges AS c
        JOIN SignedLeases AS s ON s.LeaseID = c.LeaseID
        WHERE c.ChargeID = new.ChargeID AND c.LeaseID = new.LeaseID
    )""",
)

_DEPOSIT = refusing(
    Action.INSERT,
    "A deposit is money held, never income.",
    f"new.Kind = 'deposit' AND new.Account <> '{accounts.DEPOSITS}'",
)

_SCHEME = refusing(
    Action.INSERT,
    "No more can be released from a deposit scheme than was lodged.",
    """
    0 > (
        SELECT SUM(m.Amount) FROM SchemeMoves AS m
        WHERE m.LeaseID = new.LeaseID AND m.SchemeMoveID <= new.SchemeMoveID
    )""",
)


def _in_force(terms: str) -> str:
    """These terms still hold on the day when the later of `one` and `other` begins."""
    day = (
        "CASE WHEN one.EffectiveFrom > other.EffectiveFrom\n"
        "                  THEN one.EffectiveFrom ELSE other.EffectiveFrom END"
    )
    return f"""NOT EXISTS (
              SELECT 1 FROM LeaseTerms AS later
              WHERE later.LeaseID = {terms}.LeaseID AND later.LeaseTermID > {terms}.LeaseTermID
                AND later.EffectiveFrom <= {day}
          ) AND NOT EXISTS (
              SELECT 1 FROM SignedLeases AS s
              LEFT JOIN LeaseSteps AS h ON h.LeaseID = s.LeaseID AND h.Step = 'Handover'
                AND NOT EXISTS (
                    SELECT 1 FROM LeaseSteps AS u
                    WHERE u.LeaseID = h.LeaseID AND u.LeaseStepID > h.LeaseStepID
                      AND u.Step = 'Undo Handover'
                )
              LEFT JOIN LeaseSteps AS n ON n.LeaseID = s.LeaseID AND n.Step = 'Request Move-out'
                AND NOT EXISTS (
                    SELECT 1 FROM LeaseSteps AS w
                    WHERE w.LeaseID = n.LeaseID AND w.LeaseStepID > n.LeaseStepID
                      AND w.Step IN ('Request Move-out', 'Withdraw Request')
                )
              WHERE s.LeaseID = {terms}.LeaseID
                AND COALESCE(h.StepDate, n.LeavingOn, s.EndDate) < {day}
          ) AND NOT EXISTS (
              SELECT 1 FROM LeaseSteps AS v WHERE v.LeaseID = {terms}.LeaseID AND v.ToState = 'void'
          )"""


# Numbers rise with the event, so the new steps are found from the end of their table.
_ONE_LEASE_TO_A_ROOM = refusing(
    Action.UPDATE,
    "Leases of one room never overlap.",
    f"""
    EXISTS (
        SELECT 1 FROM LeaseTerms AS one
        JOIN LeaseTerms AS other ON other.RoomID = one.RoomID AND other.LeaseID <> one.LeaseID
        WHERE one.LeaseID IN (
              SELECT n.LeaseID FROM LeaseSteps AS n
              WHERE n.LeaseStepID > (
                  SELECT COALESCE(MAX(x.LeaseStepID), 0) FROM LeaseSteps AS x
                  WHERE x.EventID <= old.LastEventID
              )
          ) AND {_in_force("one")} AND {_in_force("other")}
    )""",
)

DECLARED = (
    Guards(schema.head, (_ONE_LEASE_TO_A_ROOM,)),
    Guards(schema.charges, (_DEPOSIT,)),
    Guards(tables.leases, (_SIGNED_LEASE,)),
    Guards(tables.steps, (_STEP,)),
    Guards(tables.bills, (_BILL,)),
    Guards(tables.scheme_moves, (_SCHEME,)),
)
