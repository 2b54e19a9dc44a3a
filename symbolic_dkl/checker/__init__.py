"""Checking claims: one, many or a file of them, in worker processes under a clock."""
