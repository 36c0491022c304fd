"""The organisation's own accounts: its chart, what it spends and earns, and the statements."""
