"""Exact finite models of the complexity measures of learning theory. Public as `symbolic_dkl.models`."""
