"""What a restored book remembers of the numbers that it may give out a second time."""

import sqlalchemy as sa

from duesbook_ledger.core.storage.declaring import (
    CODE,
    CURRENCY,
    HASH,
    KEY,
    NAME,
    link,
    number,
    optional,
    required,
    table,
)
from duesbook_ledger.store.columns import Instant, Money

restores = table(
    "Restores",
    None,
    number("RestoreID"),
    required("RestoredAt", Instant),
    required("RestoredOn", sa.Date),
    required("RestoredBy", NAME),
    # Numbers up to these mean what they always did.
    required("LastPaymentID", sa.Integer),
    required("LastCorrectionID", sa.Integer),
    required("LastChargeID", sa.Integer),
    required("KnowsAllLost", sa.Boolean),  # whether LostNumbers has every number above them
    required("LastEventID", sa.Integer),
)

lost_numbers = table(
    "LostNumbers",
    None,
    number("LostNumberID"),
    link("RestoreID", "Restores"),
    required("Kind", CODE),
    required("LostNumber", sa.Integer),
    required("MemberKey", KEY),
    required("LostDate", sa.Date),
    required("Amount", Money),
    required("CurrencyCode", CURRENCY),
    required("DetailKey", KEY),
    optional("RowKey", HASH),  # of a correction: the row that was typed for it
    sa.Index("IX_LostNumbers_LostNumber", "LostNumber"),
    sa.Index("IX_LostNumbers_RowKey", "RowKey"),
)
