"""Which files are drafts. It stands apart so that asking does not load the LaTeX reader."""

DRAFT_SUFFIXES = (".tex", ".md")
