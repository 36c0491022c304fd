"""Decisions on bank lines follow a post, and so does another look at the doubtful lines."""

from duesbook_ledger.core.posting.rules import FollowUp
from duesbook_ledger.core.posting.unit_of_work import KeepsInStep
from duesbook_ledger.modules.banking.deciding import decide
from duesbook_ledger.modules.banking.importing import match_again
from duesbook_ledger.modules.banking.keeping_up import keep_up
from duesbook_ledger.modules.banking.rows import BankDecisionRow

DECLARED = (FollowUp(BankDecisionRow, decide, match_again), KeepsInStep(keep_up))
