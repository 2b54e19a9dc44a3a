"""SymPy and LaTeX to terms and back, with nothing evaluated on the way."""
