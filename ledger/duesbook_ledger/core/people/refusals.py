"""Why a Members row is refused or held over its details. None quotes a birthday or an address."""

from duesbook_ledger.core.values.refusals import Doubt, Reason


class MemberRefusal(Reason):
    BORN_IN_FUTURE = (
        "Date of Birth is in the future. Type its year with four digits, like 3 Apr 1928."
    )
    BORN_TOO_EARLY = (
        "Date of Birth is more than {limit} years ago. Correct it, or leave it blank if it is "
        "not known."
    )
    BORN_AFTER_JOINING = (
        "Date of Birth is after Joined. Check both, and type their years with four digits."
    )


class MemberHold(Doubt):
    PART_OF_AN_ADDRESS = (
        "This looks like part of an address, and would take the place of their whole one. "
        "Type all of it or, if that is all, put yes in Confirm."
    )
    CENTENARIAN = (
        "Date of Birth makes them 100 or more. Check its century; if it is right, put yes in "
        "Confirm."
    )
    UNKNOWN_STANDING = (
        'Their status is "{word}", which doesn\'t say whether renewal should bill them. Change it '
        "to Active or Lapsed, or put yes in Confirm for Active."
    )
    PERHAPS_A_MEMBER = (
        "This row has no Member No, and may be {others}. If so, type that number under Member No, "
        "adding the column if need be. If it is someone else, put yes in Confirm."
    )
    NAME_LISTED_TWICE = (
        "{other} has this name too. If they are one person, delete one row. If this is someone "
        "else, put yes in Confirm."
    )
    PERHAPS_ERASED = (
        "This may be {member}, whose details were erased. If so, delete this row. If it is "
        "someone else, or they have joined again, put yes in Confirm."
    )
