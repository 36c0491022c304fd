"""The JSON API. No rule lives here: a view checks who is asking and calls the ledger."""
