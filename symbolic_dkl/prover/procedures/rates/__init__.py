"""`Lesssim`: the factor is found by comparing orders of magnitude, which is linear in their logarithms."""

from symbolic_dkl.prover.procedures.rates.search import with_some_factor

__all__ = ["with_some_factor"]
