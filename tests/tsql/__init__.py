"""Checks that what duesbook would send to SQL Server is sound, made without a server."""
