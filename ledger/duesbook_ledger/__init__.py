"""The rules of the book and their storage. Importing this package imports nothing heavy."""
