"""The year-end workbook: one year of the book, laid out so that an auditor need trust none of it.

Each part of the ledger declares (`parts`) its detail tabs, the headline figures that are sums over
them, and the ties that must hold between them. `workbook` lists the parts and writes them.
"""

from duesbook_workbooks.writing.year_end.workbook import write_year_end

__all__ = ["write_year_end"]
