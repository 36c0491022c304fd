"""Unattended work. A module here that has `JOBS` or `OPTIONS` is found by `catalogue`."""
