"""SymPy to claims and back, with nothing evaluated on the way."""
