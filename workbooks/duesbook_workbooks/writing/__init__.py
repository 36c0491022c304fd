"""Everything that duesbook writes for people: reports in each format, and its own workbooks."""
