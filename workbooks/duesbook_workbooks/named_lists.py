"""The defined names on an entry workbook's Lists tab. The template makes them; Refresh refills."""

from enum import StrEnum

NO_MEMBERS = "MembersLeftOut"  # defined only in a workbook that is to name no member


class NamedList(StrEnum):
    MEMBER_NOS = "MemberNos"
    MEMBER_NAMES = "MemberNames"
    TYPES = "MembershipTypes"
    METHODS = "PaymentMethods"
    MEMBERS_OWING = "MembersOwing"
    ROOMS = "RoomNames"
    LEASES = "LeaseNos"
    PRODUCTS = "ProductCodes"
    LOCATIONS = "StockLocations"
    FACILITIES = "FacilityCodes"
