"""Witnesses, and claims written out in them."""
