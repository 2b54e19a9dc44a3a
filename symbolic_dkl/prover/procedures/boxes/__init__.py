"""Proof by rigorous enclosures."""

from symbolic_dkl.prover.procedures.boxes.tactic import on_boxes

__all__ = ["on_boxes"]
