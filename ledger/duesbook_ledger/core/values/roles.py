"""Who may do what. Each role may do all that the roles before it may."""

from dataclasses import dataclass
from enum import StrEnum

from duesbook_ledger.core.values.errors import NotAllowedError


class Role(StrEnum):
    AUDITOR = "auditor"
    SECRETARY = "secretary"
    FINANCE = "finance"
    ADMIN = "admin"


_RANK = {role: rank for rank, role in enumerate(Role)}


@dataclass(frozen=True, slots=True)
class Actor:
    """Whoever is making a call. The name is recorded with everything they do."""

    name: str
    role: Role

    def may(self, needed: Role) -> bool:
        return _RANK[self.role] >= _RANK[needed]

    @property
    def sees_debits(self) -> bool:
        """On bank statements, or any other money that the organisation spends."""
        return self.role is not Role.SECRETARY

    @property
    def sees_details(self) -> bool:
        """Members' birthdays, addresses, notes and the club's own columns."""
        return self.role is not Role.AUDITOR

    def require(self, needed: Role, doing: str) -> None:
        if not self.may(needed):
            raise NotAllowedError(
                f"{self.name} has the {self.role} role, and {doing} needs the {needed} role. "
                "Ask someone who has it."
            )
