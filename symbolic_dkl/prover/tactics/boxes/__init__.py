"""Proof by rigorous enclosures."""

from symbolic_dkl.prover.tactics.boxes.tactic import on_boxes

__all__ = ["on_boxes"]
