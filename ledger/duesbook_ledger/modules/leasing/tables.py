"""The tables of rooms and leases. Their money is in `Charges` and `Credits`, with everyone's."""

import sqlalchemy as sa

from duesbook_ledger.core.storage.declaring import (
    CODE,
    CURRENCY,
    KEY,
    NAME,
    Tables,
    check,
    index_where_given,
    link,
    number,
    optional,
    required,
    table,
)
from duesbook_ledger.modules.leasing import records
from duesbook_ledger.store.columns import Money

rooms = table(
    "Rooms",
    records.Room,
    number("RoomID"),
    required("RoomName", CODE),
    required("RoomKey", KEY),
    optional("Building", NAME),
    required("MonthlyRent", Money),
    required("CurrencyCode", CURRENCY),
    sa.UniqueConstraint("RoomKey", name="UQ_Rooms_RoomKey"),
    check("MonthlyRent", "MonthlyRent >= 0"),
    may=("UPDATE",),
)

leases = table(
    "Leases",
    records.Lease,
    number("LeaseID"),
    required("LeaseNo", CODE),
    required("LeaseKey", KEY),
    link("RoomID", "Rooms"),
    link("MemberID", "Members"),
    required("StartDate", sa.Date),
    optional("EndDate", sa.Date),
    optional("MonthlyRent", Money),
    optional("Deposit", Money),
    optional("PayEveryMonths", sa.Integer),
    optional("InAdvance", sa.Boolean),
    optional("BillFrom", sa.Date),
    optional("DepositHeld", Money),
    optional("DepositScheme", NAME),
    optional("Arrears", Money),
    optional("RentDay", sa.Integer),
    sa.UniqueConstraint("LeaseKey", name="UQ_Leases_LeaseKey"),
    sa.Index("IX_Leases_MemberID", "MemberID"),
    sa.Index("IX_Leases_RoomID", "RoomID"),
    may=("UPDATE",),
)

signings = table(
    "SignedLeases",
    records.Signing,
    number("SignedLeaseID"),
    link("EventID", "Events"),
    link("LeaseID", "Leases"),
    link("MemberID", "Members"),
    required("StartDate", sa.Date),
    optional("EndDate", sa.Date),
    required("BillFrom", sa.Date),
    required("PayEveryMonths", sa.Integer),
    required("InAdvance", sa.Boolean),
    required("Deposit", Money),
    required("CurrencyCode", CURRENCY),
    optional("DepositScheme", NAME),
    link("RenewsLeaseID", "Leases.LeaseID", nullable=True),
    link("FirstLeaseID", "Leases.LeaseID"),
    optional("RentDay", sa.Integer),
    sa.UniqueConstraint("LeaseID", name="UQ_SignedLeases_LeaseID"),
    index_where_given("IX_SignedLeases_RenewsLeaseID", "RenewsLeaseID"),
    sa.Index("IX_SignedLeases_MemberID", "MemberID"),
    sa.Index("IX_SignedLeases_FirstLeaseID", "FirstLeaseID"),
    check("Dates", "BillFrom >= StartDate AND (EndDate IS NULL OR EndDate >= BillFrom)"),
    check("Deposit", "Deposit >= 0"),
)

terms = table(
    "LeaseTerms",
    records.Terms,
    number("LeaseTermID"),
    link("EventID", "Events"),
    link("LeaseID", "Leases"),
    required("EffectiveFrom", sa.Date),
    link("RoomID", "Rooms"),
    required("MonthlyRent", Money),
    check("MonthlyRent", "MonthlyRent >= 0"),
    sa.Index("IX_LeaseTerms_LeaseID", "LeaseID"),
    sa.Index("IX_LeaseTerms_RoomID", "RoomID"),
)

bills = table(
    "Bills",
    records.Bill,
    number("BillID"),
    link("EventID", "Events"),
    link("LeaseID", "Leases"),
    link("ChargeID", "Charges"),
    required("Amount", Money),
    optional("PeriodStart", sa.Date),
    optional("PeriodEnd", sa.Date),
    optional("MonthlyRent", Money),
    required("IsSupplement", sa.Boolean),
    optional("ServiceName", CODE),
    check("Period", "PeriodEnd >= PeriodStart"),
    sa.Index("IX_Bills_LeaseID", "LeaseID"),
    sa.Index("IX_Bills_ChargeID", "ChargeID"),
)

service_charges = table(
    "ServiceCharges",
    records.ServiceCharge,
    number("ServiceChargeID"),
    link("EventID", "Events"),
    link("LeaseID", "Leases"),
    required("ServiceName", CODE),
    required("EffectiveFrom", sa.Date),
    required("MonthlyAmount", Money),
    check("MonthlyAmount", "MonthlyAmount >= 0"),
    sa.Index("IX_ServiceCharges_LeaseID", "LeaseID"),
)

readings = table(
    "MeterReadings",
    records.Reading,
    number("MeterReadingID"),
    link("EventID", "Events"),
    link("LeaseID", "Leases"),
    link("RoomID", "Rooms"),
    required("Meter", CODE),
    required("ReadingDate", sa.Date),
    required("Reading", Money),
    optional("PreviousReading", Money),
    optional("UnitPrice", Money),
    link("BillID", "Bills", nullable=True),
    link("ReversesReadingID", "MeterReadings.MeterReadingID", nullable=True),
    optional("Share", Money),
    optional("SharesInAll", Money),
    sa.Index("IX_MeterReadings_EventID", "EventID"),
    check("Reading", "Reading >= 0 AND Reading >= COALESCE(PreviousReading, 0)"),
    index_where_given("UQ_MeterReadings_ReversesReadingID", "ReversesReadingID", unique=True),
    sa.Index("IX_MeterReadings_LeaseID", "LeaseID"),
)

settlements = table(
    "Settlements",
    records.Settlement,
    number("SettlementID"),
    link("EventID", "Events"),
    link("LeaseID", "Leases"),
    required("MovedOutOn", sa.Date),
    required("OpenBills", Money),
    required("DepositHeld", Money),
    required("UnusedRent", Money),
    required("DepositRefund", Money),
    required("RentRefund", Money),
    required("StillOwing", Money),
    required("CurrencyCode", CURRENCY),
    check(
        "Balances", "DepositHeld + UnusedRent - OpenBills = DepositRefund + RentRefund - StillOwing"
    ),
    sa.Index("IX_Settlements_LeaseID", "LeaseID"),
)

settlement_lines = table(
    "SettlementLines",
    records.SettlementLine,
    number("SettlementLineID"),
    link("EventID", "Events"),
    link("SettlementID", "Settlements"),
    required("Part", CODE),
    link("BillID", "Bills"),
    required("Amount", Money),
    check("Amount", "Amount > 0"),
    sa.Index("IX_SettlementLines_SettlementID", "SettlementID"),
)

settlement_charges = table(
    "SettlementCharges",
    records.SettlementCharge,
    number("SettlementChargeID"),
    link("EventID", "Events"),
    link("SettlementID", "Settlements"),
    link("ChargeID", "Charges"),
    required("Amount", Money),
    check("Amount", "Amount > 0"),
    sa.Index("IX_SettlementCharges_SettlementID", "SettlementID"),
)

steps = table(
    "LeaseSteps",
    records.LeaseStep,
    number("LeaseStepID"),
    link("EventID", "Events"),
    link("LeaseID", "Leases"),
    required("StepDate", sa.Date),
    required("Step", CODE),
    required("FromState", CODE),
    required("ToState", CODE),
    link("SettlementID", "Settlements", nullable=True),
    link("PaymentMethodID", "PaymentMethods", nullable=True),
    optional("LeavingOn", sa.Date),
    sa.Index("IX_LeaseSteps_LeaseID", "LeaseID"),
)

scheme_moves = table(
    "SchemeMoves",
    records.SchemeMove,
    number("SchemeMoveID"),
    link("EventID", "Events"),
    link("LeaseID", "Leases"),
    required("MoveDate", sa.Date),
    required("Amount", Money),
    required("CurrencyCode", CURRENCY),
    required("Account", NAME),
    check("Amount", "Amount <> 0"),
    sa.Index("IX_SchemeMoves_LeaseID", "LeaseID"),
)

expiry_notices = table(
    "ExpiryNotices",
    None,
    number("ExpiryNoticeID"),
    link("ReminderID", "Reminders"),
    link("LeaseID", "Leases"),
    required("DaysBefore", sa.Integer),
    sa.UniqueConstraint("LeaseID", "DaysBefore", name="UQ_ExpiryNotices_Stage"),
    sa.UniqueConstraint("ReminderID", name="UQ_ExpiryNotices_ReminderID"),
)

DECLARED = (
    Tables(
        kept=(rooms, leases),
        posted=(
            signings,
            terms,
            bills,
            service_charges,
            readings,
            settlements,
            settlement_lines,
            settlement_charges,
            steps,
            scheme_moves,
        ),
        plain=(expiry_notices,),
    ),
)
