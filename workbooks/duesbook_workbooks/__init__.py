"""Sheets as people see them: their declarations, readers and writers."""
