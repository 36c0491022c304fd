"""The figures behind the statements."""
