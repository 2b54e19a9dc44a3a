"""Asymptotic expansions with a remainder: what a term does as its variable approaches a point."""
