"""Rigorous bounds on values: at a point, on a box, and under facts."""
