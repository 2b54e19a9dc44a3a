"""Reading LaTeX: documents, the layout of a display, and formulas. TeX is never run."""
