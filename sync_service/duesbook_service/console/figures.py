"""From a figure on a report's page to the entries that make it up."""

from datetime import date, timedelta
from urllib.parse import urlencode

from flask import url_for

from duesbook_ledger.core.reporting.catalogue import REPORTS
from duesbook_ledger.core.reporting.table import ReportRow, ReportTable
from duesbook_ledger.core.values.years import add_months
from duesbook_service.api.signing_in import book
from duesbook_service.console.typed import typed

# The bank's own figures are no sum of the book's entries, and nor is a plan.
_WITHOUT_ENTRIES = ("Budget", "Difference", "Statement Balance")


def entries_address(table: ReportTable, row: ReportRow, title: str) -> str | None:
    """For the same period and fund as the figure under that title."""
    report = REPORTS.get(table.name)
    if not (report and report.leads_to) or title in _WITHOUT_ENTRIES:
        return None
    record = dict(zip((each.title for each in table.columns), row, strict=True))
    name, only = report.leads_to(record)
    if title == "Book Balance":
        name, only = "account-entries", {"account": f"{record['Account']} (asset)"}
    target = REPORTS[name]
    since, as_of = _last_year(table) if title == "Last Year" else (table.since, table.as_of)
    choices = {each.name: typed(each.name) for each in report.filters if target.takes(each.name)}
    choices |= {**only, "as_of": str(as_of)}
    if since and target.takes_since:
        choices["since"] = str(since)
    return (
        f"{url_for('reports.show', name=name)}?{urlencode({k: v for k, v in choices.items() if v})}"
    )


def _last_year(table: ReportTable) -> tuple[date | None, date]:
    """A period stands beside the same one a year earlier, and a position beside the year's end."""
    if REPORTS[table.name].takes_since:
        last = add_months(table.as_of + timedelta(days=1), -12) - timedelta(days=1)
        return table.since and add_months(table.since, -12), last
    years = book().settings.years
    return None, years.end(years.containing(table.as_of) - 1)
