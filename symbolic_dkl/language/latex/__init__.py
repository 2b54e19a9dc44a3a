"""LaTeX to terms and back. TeX is never run."""
