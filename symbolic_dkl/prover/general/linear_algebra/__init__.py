"""Matrices, norms and gradients. What is known of them is in rows: this package chooses their instances.

Equations are decided by rewriting products. Every other goal becomes a relation between numbers, such as
quadratic forms, traces and norms, and Z3 gets those instances of `joint` rows that its models break.
"""

from symbolic_dkl.prover.general.linear_algebra.goals import linear_algebra

__all__ = ["linear_algebra"]
