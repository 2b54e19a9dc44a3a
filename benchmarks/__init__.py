"""Measurements of the product. Run them from the project's root; see docs/benchmarks.md."""
