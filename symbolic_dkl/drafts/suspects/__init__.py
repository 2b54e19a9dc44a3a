"""Telling a slip of the pen from a step whose facts were not all found."""
