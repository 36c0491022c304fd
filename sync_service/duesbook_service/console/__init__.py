"""The web console: pages over the same calls as the API, with no scripts or rules of its own."""
