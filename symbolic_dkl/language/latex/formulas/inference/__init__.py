"""What the formulas of a document show of its names."""
