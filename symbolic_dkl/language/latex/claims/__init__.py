"""From LaTeX formulas and lists of hypotheses to claims."""
