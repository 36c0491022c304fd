"""Changing a book behind its back."""


def row(table, number, changes):
    return f"UPDATE {table} SET {changes} WHERE rowid = {number};"
