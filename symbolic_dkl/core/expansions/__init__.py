"""Expansions with rigorous remainders, on a stated neighbourhood of one side of a point or of infinity.

The variable is a + t, a - t, 1/t or -1/t, for 0 < t <= radius < 1. A term becomes a sum of monomials in t,
log(1/t) and exponentials of these. Leading coefficients are exact, so they cancel where two sides meet;
the last may be a ball, which stands for some function of t with values in it.
"""
