"""The tables, and moving records into and out of them."""

from duesbook_ledger.store import job_tables, schema

__all__ = ["job_tables", "schema"]  # imported here so that `schema.metadata` is always whole
