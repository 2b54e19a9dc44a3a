"""Formulas as MathML, which a browser typesets with no script and no download."""
