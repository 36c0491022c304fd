"""The addresses for a till or a web shop. Each write becomes rows of the shop's sheets."""
