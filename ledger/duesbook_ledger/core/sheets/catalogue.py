"""Every sheet, in order. The template, the readers, the API and the reference page follow it."""

from collections.abc import Collection
from dataclasses import replace

from duesbook_ledger.core.module import DeclarationError, declared
from duesbook_ledger.core.sheets import everyday
from duesbook_ledger.core.sheets.columns import MEMBER_LIST, METHOD_LIST, TYPE_LIST
from duesbook_ledger.core.sheets.declaring import CostCentreColumn, DropDown, Sheet


def _in_order() -> dict[str, Sheet]:
    ahead: dict[str, list[Sheet]] = {own.name: [] for own in everyday.SHEETS}
    for sheet in declared(Sheet):
        if sheet.before not in ahead:
            raise DeclarationError(f"{sheet.name} must stand before one of {list(ahead)}.")
        added = [each.column for each in declared(CostCentreColumn) if sheet.has_cost_centre]
        whole = replace(sheet, columns=(*sheet.columns, *added)) if added else sheet
        ahead[sheet.before].append(whole)
    sheets = [sheet for own in everyday.SHEETS for sheet in (*ahead[own.name], own)]
    by_name = {sheet.name: sheet for sheet in sorted(sheets, key=lambda s: not s.in_template)}
    if len(by_name) < len(sheets):
        raise DeclarationError(f"Two sheets have one name: {[sheet.name for sheet in sheets]}.")
    return by_name


BY_NAME = _in_order()
SHEETS = tuple(BY_NAME.values())
DROP_DOWNS = (MEMBER_LIST, TYPE_LIST, METHOD_LIST, *declared(DropDown))


def entry_sheets(modules: Collection[str] = ()) -> list[Sheet]:
    """The tabs of an entry workbook."""
    return [s for s in SHEETS if s.in_template and (s.module is None or s.module in modules)]


def is_reversible(sheet: str) -> bool:
    return sheet in BY_NAME and BY_NAME[sheet].reversible


def is_private(sheet: str | None) -> bool:
    return sheet in BY_NAME and BY_NAME[sheet or ""].private


def rows_recur(sheet: str) -> bool:
    return sheet in BY_NAME and BY_NAME[sheet].rows_recur
