"""The kinds of event that subscriptions make."""

from duesbook_ledger.core.journal.events import EventKind


class MembershipEvent(EventKind):
    SUBSCRIPTION = "subscription"
    CHANGE_OF_TYPE = "change of type"
    EARLY_END = "early end"
    INSTALMENTS = "instalments"
    REPRICING = "repricing"
