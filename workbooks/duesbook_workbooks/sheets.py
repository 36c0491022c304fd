"""Every sheet that people type into, declared once.

The template, the readers, the API and the reference page are all driven from here. A column's
`field` names the field of the sheet's row type that it fills.
"""

from dataclasses import dataclass, replace
from enum import StrEnum

from duesbook_ledger import limits, rows
from duesbook_ledger.roles import Role


class Kind(StrEnum):
    CODE = "code"  # an identifier, kept as text
    TEXT = "text"
    DATE = "date"
    YEAR = "year"
    MONEY = "money"
    DISCOUNT = "discount"
    COUNT = "count"
    CURRENCY = "currency"
    ACTION = "action"
    YES_NO = "yes_no"


class Choices(StrEnum):
    """Drop-downs whose entries come from the book."""

    MEMBERS = "members"
    TYPES = "types"
    METHODS = "methods"


@dataclass(frozen=True, slots=True, eq=False)
class Column:
    title: str
    field: str
    kind: Kind
    help: str
    required: bool = False
    aliases: tuple[str, ...] = ()
    fallbacks: tuple[str, ...] = ()  # vaguer names, used only when no other header fits
    max_length: int | None = None
    choices: Choices | None = None
    clearable: bool = False  # the word CLEAR erases what the book holds
    blank_is_neither: bool = False  # yes nor no
    second_part: tuple[str, ...] = ()  # headers of a column that holds the rest of the value


@dataclass(frozen=True, slots=True, eq=False)
class Sheet:
    """A kind of tab.

    A tab with some other name is known by its headers. One of the `doubts` among them suggests a
    different kind of table with the same required columns, unless one of the `signs` is there too.
    """

    row_type: type[rows.Row]
    help: str
    columns: tuple[Column, ...]
    aliases: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    signs: tuple[str, ...] = ()
    one_of: tuple[str, ...] = ()  # optional columns, of which a tab must have at least one
    only_by_name: bool = False  # its headers could as well be those of another table
    in_template: bool = True

    @property
    def name(self) -> str:
        return self.row_type.sheet

    @property
    def role(self) -> Role:
        return self.row_type.role


def _names(names: str) -> tuple[str, ...]:
    return tuple(names.split(", "))


CLEAR = "(clear)"
YES = frozenset({"yes", "y", "true", "1", "x", "✓", "✔"})
NO = frozenset({"no", "n", "false", "0"})

ROW_ID = Column(
    "Row ID",
    "row_id",
    Kind.CODE,
    "Identifies the row, so that it is never posted twice. You can leave it blank.",
    max_length=limits.ROW_ID_LENGTH,
)
CONFIRM = Column(
    "Confirm", "confirm", Kind.YES_NO, "Type yes to post a row that was held or taken for a repeat."
)
STATUS = Column("Status", "status", Kind.TEXT, "What happened to the row. It is never read.")
MESSAGE = Column("Message", "message", Kind.TEXT, "Why, and what to do next. It is never read.")
WHO = Column(
    "Name and Owing",
    "who",
    Kind.TEXT,
    "Who the Member No is, as of the last Refresh. It is never read.",
)
SHARED = (ROW_ID, CONFIRM, STATUS, MESSAGE, WHO)

_MEMBER_NO = Column(
    "Member No",
    "member_no",
    Kind.CODE,
    "The member's number, as on the Members sheet.",
    required=True,
    aliases=_names("Member ID, Membership No, Membership ID, Mem No, Member Code"),
    fallbacks=_names("Member, Member Ref, Customer ID, Customer No"),
    max_length=limits.CODE_LENGTH,
    choices=Choices.MEMBERS,
)
_TYPE = Column(
    "Membership Type",
    "membership_type",
    Kind.CODE,
    "The type of membership, such as Full or Junior.",
    required=True,
    aliases=_names("Member Type, Membership Category, Membership Class"),
    fallbacks=_names("Type, Category, Membership"),
    max_length=limits.CODE_LENGTH,
    choices=Choices.TYPES,
)
_YEAR = Column(
    "Year",
    "year",
    Kind.YEAR,
    "The membership year, named by the year it starts in: 2025 or 2025/26.",
    required=True,
    aliases=_names("Membership Year, Subscription Year, Season"),
)
_FEE = Column(
    "Annual Fee",
    "annual_fee",
    Kind.MONEY,
    "The fee for the whole year.",
    required=True,
    aliases=_names("Fee, Yearly Fee, Annual Rate, Annual Subscription"),
    fallbacks=_names("Rate, Amount, Price"),
)
_CURRENCY = Column(
    "Currency",
    "currency",
    Kind.CURRENCY,
    "A code such as EUR. Blank means the book's own currency.",
    aliases=_names("Currency Code, Ccy"),
)
_DUE_DATE = Column(
    "Due Date",
    "due_date",
    Kind.DATE,
    "When the fee, or its first instalment, is due. Blank means the first day billed.",
    aliases=_names("Date Due, Due On"),
)
_REASON = Column(
    "Reason",
    "reason",
    Kind.TEXT,
    "Why, in words that the auditor will understand.",
    required=True,
    aliases=("Explanation",),
    max_length=limits.REASON_LENGTH,
)

RATES = Sheet(
    rows.RateRow,
    "The fee for each type of membership in each year. A rate introduces its type.",
    (
        replace(_TYPE, choices=None),
        _YEAR,
        _FEE,
        _CURRENCY,
        Column(
            "Household",
            "household",
            Kind.YES_NO,
            "Yes if one fee covers a whole household. Blank follows the type's last rate, or else "
            "means yes for a name with Family, Household, Joint or Couple in it.",
            blank_is_neither=True,
        ),
    ),
    aliases=("Subscription Rates", "Membership Rates"),
    doubts=_names("Member No, Member ID, Member, Name, Amount"),
)

MEMBERS = Sheet(
    rows.MemberRow,
    f"Everyone who pays. Change a row to update a member: a blank erases nothing, {CLEAR} does.",
    (
        replace(
            _MEMBER_NO,
            help="A number or code of your choice that stays with this member.",
            fallbacks=_names("Customer ID, Customer No, ID, No"),
            choices=None,
        ),
        Column(
            "Name",
            "name",
            Kind.TEXT,
            "The member's full name. First Name and Last Name may be two columns.",
            required=True,
            aliases=_names("Full Name, Member Name"),
            fallbacks=_names("Member, First Name, First Names, Forename, Forenames, Given Name"),
            second_part=_names("Last Name, Surname, Family Name"),
            max_length=limits.NAME_LENGTH,
        ),
        replace(_TYPE, required=False, clearable=True),
        Column(
            "Joined",
            "joined",
            Kind.DATE,
            "The day they joined.",
            aliases=_names("Date Joined, Join Date, Joining Date, Joined On, Member Since"),
            clearable=True,
        ),
        Column(
            "Left",
            "left",
            Kind.DATE,
            "The day they left. Leaving changes nothing that is already owed.",
            aliases=_names("Date Left, Leave Date, Leaving Date, Left On, Resigned"),
            clearable=True,
        ),
        Column(
            "Email",
            "email",
            Kind.TEXT,
            "Their email address.",
            aliases=("Email Address",),
            max_length=limits.EMAIL_LENGTH,
            clearable=True,
        ),
        Column(
            "Phone",
            "phone",
            Kind.CODE,
            "Their phone number.",
            aliases=("Phone No",),
            fallbacks=_names("Telephone, Telephone No, Tel, Tel No, Mobile, Mobile No"),
            max_length=limits.CODE_LENGTH,
            clearable=True,
        ),
        Column(
            "Paid By",
            "paid_by",
            Kind.CODE,
            "The Member No of whoever pays for them, which makes the two a household.",
            aliases=_names("Payer, Payer No, Paid By Member No"),
            max_length=limits.CODE_LENGTH,
            choices=Choices.MEMBERS,
            clearable=True,
        ),
    ),
    aliases=("Member List", "Membership List"),
    doubts=_names("Amount, Amount Paid, Date, Date Paid, Payment Date, Method, ID, No"),
    signs=("Joined", "Left"),
)

SUBSCRIPTIONS = Sheet(
    rows.SubscriptionRow,
    "Bills a member for a year, at the rate for their type.",
    (
        _MEMBER_NO,
        _YEAR,
        replace(_TYPE, required=False, help="Blank means the member's own type."),
        Column(
            "From",
            "start",
            Kind.DATE,
            "The first day billed, for part of a year or a change of type. The fee is prorated.",
            aliases=_names("From Date, Start, Start Date"),
        ),
        Column("Discount", "discount", Kind.DISCOUNT, "An amount, or a percentage such as 10%."),
        Column(
            "One-off Discount",
            "one_off_discount",
            Kind.YES_NO,
            "Type yes to keep the discount from being carried into next year.",
        ),
        _DUE_DATE,
        Column(
            "Instalments",
            "instalments",
            Kind.COUNT,
            f"How many instalments the fee is paid in, up to {limits.MAX_INSTALMENTS}.",
            aliases=_names("Installments, No of Instalments, No of Installments"),
        ),
    ),
    aliases=("Member Subscriptions",),
    doubts=_names("Amount, Amount Paid, Paid, Date, Date Paid, Payment Date, Method"),
)

PAYMENTS = Sheet(
    rows.PaymentRow,
    "Money received, one row for each payment.",
    (
        _MEMBER_NO,
        Column(
            "Date",
            "day",
            Kind.DATE,
            "The day the money was received.",
            required=True,
            aliases=_names("Payment Date, Date Paid, Paid Date, Paid On, Date Received"),
            fallbacks=_names("Received On, Date of Payment, Receipt Date, Transaction Date"),
        ),
        Column(
            "Amount",
            "amount",
            Kind.MONEY,
            "How much was received.",
            required=True,
            aliases=_names("Paid, Amount Paid, Paid Amount, Payment Amount, Amount Received, Amt"),
            fallbacks=_names("Payment, Received"),
        ),
        Column(
            "Method",
            "method",
            Kind.CODE,
            "How it was paid. Blank is recorded as Unspecified.",
            aliases=_names("Payment Method, Method of Payment, Payment Type, How Paid, Paid Via"),
            max_length=limits.CODE_LENGTH,
            choices=Choices.METHODS,
        ),
        Column(
            "Reference",
            "reference",
            Kind.CODE,
            "A cheque number, bank reference or receipt number.",
            aliases=_names("Ref, Ref No, Reference No, Payment Ref, Payment Reference"),
            fallbacks=_names("Bank Ref, Bank Reference, Receipt No, Cheque No, Check No"),
            max_length=limits.REFERENCE_LENGTH,
        ),
        _CURRENCY,
        Column(
            "For Year",
            "for_year",
            Kind.YEAR,
            "The year it pays for. Blank pays whatever has been due longest.",
            aliases=_YEAR.aliases,
            fallbacks=("Year",),
        ),
    ),
    aliases=("Receipts",),
    doubts=_names("Due Date, Reason, Joined"),
    signs=_names(
        "Method, For Year, Paid, Amount Paid, Paid Amount, Payment Amount, Amount Received, "
        "Date Paid, Paid Date, Paid On, Payment Date, Date of Payment, Date Received, Received On"
    ),
)

CORRECTIONS = Sheet(
    rows.CorrectionRow,
    "Puts a mistake right. Nothing posted is ever changed: a correction is a record of its own.",
    (
        Column(
            "Action",
            "action",
            Kind.ACTION,
            f"One of {', '.join(rows.Action)}.",
            required=True,
        ),
        _MEMBER_NO,
        Column(
            "Date",
            "day",
            Kind.DATE,
            "The day the correction takes effect.",
            required=True,
            aliases=("Correction Date",),
        ),
        _REASON,
        Column(
            "Payment",
            "payment",
            Kind.CODE,
            "The payment concerned: its number, such as P12, or its reference.",
            aliases=_names("Payment No, Payment Ref, Payment Reference"),
            fallbacks=_names("Reference, Ref"),
            max_length=limits.REFERENCE_LENGTH,
        ),
        replace(_YEAR, required=False, help="The membership year concerned."),
        Column(
            "Amount",
            "amount",
            Kind.MONEY,
            "How much. Blank means all that there is; Increase needs an amount.",
        ),
        Column("To Year", "to_year", Kind.YEAR, "For Reallocate: the year the money goes to."),
        Column(
            "To Member",
            "to_member",
            Kind.CODE,
            "For Reallocate: the member the money goes to.",
            aliases=_names("To Member No, To Member ID"),
            max_length=limits.CODE_LENGTH,
            choices=Choices.MEMBERS,
        ),
        Column(
            "Correction",
            "correction",
            Kind.CODE,
            "For Reverse: the earlier correction to undo, such as C12.",
            aliases=("Correction No",),
            max_length=limits.CODE_LENGTH,
        ),
        Column(
            "Charge",
            "charge",
            Kind.COUNT,
            "The number of the charge concerned, where Year alone doesn't say which.",
            aliases=("Charge No",),
        ),
        _CURRENCY,
    ),
)

RATE_CORRECTIONS = Sheet(
    rows.RateCorrectionRow,
    "Changes a rate that has been used and, if you ask, what members were billed from it.",
    (
        _TYPE,
        _YEAR,
        replace(_FEE, help="The right fee for the whole year."),
        _REASON,
        Column(
            "Adjust Subscriptions",
            "adjust_subscriptions",
            Kind.YES_NO,
            "Type yes to bring everyone already billed to the right fee. Check it before you post.",
        ),
        _CURRENCY,
    ),
    doubts=RATES.doubts,
)

CHARGES = Sheet(
    rows.ChargeRow,
    "Anything else that a member owes: a joining fee, a locker, a fine.",
    (
        _MEMBER_NO,
        Column(
            "Date",
            "day",
            Kind.DATE,
            "The day it is charged.",
            required=True,
            aliases=("Charge Date",),
        ),
        Column("Amount", "amount", Kind.MONEY, "How much is charged.", required=True),
        Column(
            "Description",
            "description",
            Kind.TEXT,
            "What it is for, as the member's statement will say.",
            required=True,
            max_length=limits.NAME_LENGTH,
        ),
        replace(_DUE_DATE, help="When it must be paid. Blank means the day it is charged."),
        Column(
            "Account",
            "account",
            Kind.CODE,
            "The income account, such as Lockers. Blank takes the Description, less any numbers.",
            aliases=("Income Account",),
            max_length=limits.CODE_LENGTH,
        ),
        _CURRENCY,
    ),
    aliases=("Fines",),
    doubts=_names("Method, Reference, For Year, Paid, Amount Paid, Date Paid, Payment Date"),
)

DONATIONS = Sheet(
    rows.DonationRow,
    "Gifts of money, which pay for nothing that is owed.",
    tuple(column for column in PAYMENTS.columns if column.field != "for_year"),
    only_by_name=True,
)

OPENING_BALANCES = Sheet(
    rows.OpeningBalanceRow,
    "What each member owed, or had in hand, on the day that this book took over.",
    (
        _MEMBER_NO,
        Column(
            "Date",
            "day",
            Kind.DATE,
            "The cut-over: the balance counts everything before this day.",
            required=True,
            aliases=_names("As Of, As At, Balance Date"),
        ),
        Column("Owing", "owing", Kind.MONEY, "What they owed.", aliases=_names("Owed, Arrears")),
        Column("Credit", "credit", Kind.MONEY, "What they had overpaid or paid ahead."),
        replace(
            _YEAR, required=False, help="The year it is for, which `renew` will not bill again."
        ),
        _CURRENCY,
    ),
    aliases=("Brought Forward",),
    one_of=("Owing", "Credit"),
    doubts=_names("Amount, Paid, Debit, Balance"),
)

MERGES = Sheet(
    rows.MergeRow,
    "Makes two records of one person into one, keeping both histories. It can't be undone.",
    (
        replace(_MEMBER_NO, help="The number of the duplicate record."),
        Column(
            "Into",
            "into",
            Kind.CODE,
            "The Member No of the record to keep.",
            required=True,
            aliases=("Merge Into",),
            max_length=limits.CODE_LENGTH,
            choices=Choices.MEMBERS,
        ),
        _REASON,
    ),
)

BANK_LINES = Sheet(
    rows.BankDecisionRow,
    "Decides the doubtful lines of a bank statement. `duesbook bank-sheet` fills it in.",
    (
        Column("Line", "line", Kind.COUNT, "The line's number. Leave it.", required=True),
        Column("Date", "day", Kind.DATE, "The bank's date. Leave it.", required=True),
        Column("Amount", "amount", Kind.MONEY, "Money in is above zero. Leave it.", required=True),
        _CURRENCY,
        Column(
            "Member No",
            "members",
            Kind.CODE,
            "Whose money it is. Split it like M1=20; M2=10.50.",
            max_length=limits.REASON_LENGTH,
        ),
        Column(
            "Link To",
            "link_to",
            Kind.CODE,
            "The payments that the book has for it already, such as P12, P13.",
            max_length=limits.OPTION_LENGTH,
        ),
        Column(
            "Reverse",
            "reverse",
            Kind.CODE,
            "For a returned payment, the one to reverse, such as P12.",
            max_length=limits.CODE_LENGTH,
        ),
        Column(
            "Set Aside",
            "set_aside",
            Kind.TEXT,
            "Why it is not members' money, such as Bank interest.",
            max_length=limits.NAME_LENGTH,
        ),
        Column(
            "Always",
            "always",
            Kind.TEXT,
            "Words from its details. Later lines that have them are set aside too.",
            max_length=limits.NAME_LENGTH,
        ),
        Column(
            "Remember",
            "remember",
            Kind.YES_NO,
            "Whether this payer's later money is theirs too. Blank is yes if the line names them.",
            blank_is_neither=True,
        ),
    ),
    only_by_name=True,
    in_template=False,
)

SHEETS = (
    RATES,
    MEMBERS,
    SUBSCRIPTIONS,
    PAYMENTS,
    CHARGES,
    DONATIONS,
    CORRECTIONS,
    RATE_CORRECTIONS,
    OPENING_BALANCES,
    MERGES,
    BANK_LINES,
)
ENTRY_SHEETS = tuple(sheet for sheet in SHEETS if sheet.in_template)

OWN_TABS = ("Start Here", "Lists")
OUTPUT_MARK = "Made by duesbook"

# A CSV file can't carry the mark, so the reports that look like input are known by these headers.
OUTPUT_HEADERS = (
    _names("Payment No, Member No, Date, Amount, Method, Reference, Status"),
    _names("Correction No, Member No, Date, Action, Status, Recorded By, Recorded At"),
    _names("Member No, Name, Due, Adjusted, Paid, Outstanding, Currency"),
    _names("Member No, Name, Overdue, Over 90 Days, Currency"),
    _names("Member No, Name, Status, Outstanding, Overdue, Credit, Currency"),
    _names("Member No, Name, Opening Owing, Closing Owing, Currency"),
    _names("Member No, Date, Currency, Event No"),
    _names("Date, Change, Member No, Name, Outstanding, Currency"),
    _names("Member No, Kind, Date, Status, Name, Amount, Currency"),
    _names("Job, Period, Status, Attempts, Outcome"),
    _names("Kind, Since, Where, What To Do"),
    _names("Line No, Date, Details, Currency"),
    _names("Payer No, Member No, Details, Charged, Credited, Balance, Currency"),
    _names("Event No, Date, Debit Account, Credit Account, Amount, Currency"),
    _names("Account, Debit, Credit, Currency, Code"),
    _names("Month, Account, Earned, Deferred, Currency"),
    _names("Year, Membership Type, Asked For, Collected %, Currency"),
    _names("Membership Type, Year, Annual Fee, Subscriptions, Reductions, Due, Currency"),
    _names("Member No, Name, For Later Years, Unapplied, Credit, Currency"),
)
CREDITS_HEADERS = _names("Member No, Name, Credit, Currency")  # too plain, unless they are all

# Tables that can have a sheet's columns and mean something else: the words that name them, and the
# headers that give them away. A declared sheet's own name and columns take precedence.
OTHER_NAMES = _names(
    "Payments Due, Balances, Rooms, Leases, Lease Actions, Readings, "
    "Products, Stock, Orders, Order Actions, Refunds, Refund, Refunded, Expenses, Expense, "
    "Expenditure, Outgoings, Outgoing, Payments Out, Paid Out, Fines, "
    "Donations, Arrears, Owing, Owed, Unpaid, Outstanding, Expected, Budget, "
    "Forecast, Summary, Bounced, Reversals, Waivers, Write Offs, Adjustments, Allocations, "
    "Reminders, Settlements, Suppliers, Supplier"
)
# These name what is owed as often as what was paid, so they cast doubt on Payments alone.
BILLING_NAMES = _names("Bills, Bill, Dues, Due, Charges, Charge, Credits, Invoices, Invoice")
# Parts of a header that suggest a payment's column under a name that is not known.
STAND_INS = {
    "Member No": "name|member|who|payer",
    "Date": "date|day|when|month",
    "Amount": "amount|sum|total|value|fee|subs|dues|money|cash|owing|credit",
}
OTHER_HEADERS = _names(
    "Action, Payment No, Order No, Lease No, Bill No, Invoice No, Product, Quantity, Owing, "
    "Credit, Outstanding, Overdue, Allocated, Refund, Refunded"
)
