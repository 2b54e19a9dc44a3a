"""The tokens of one formula as a term. `formula.read_formula` is the way in."""
