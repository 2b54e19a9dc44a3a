"""Proof by rigorous enclosures."""

from symbolic_dkl.checker.tactics.boxes.tactic import on_boxes

__all__ = ["on_boxes"]
