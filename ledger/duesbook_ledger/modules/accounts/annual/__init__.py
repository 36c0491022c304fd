"""The annual accounts: the statements that members adopt and an examiner signs."""
