"""Statements and receipts, as PDF pages to hand to members."""
