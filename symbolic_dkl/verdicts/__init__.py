"""Results, and the way from a search to a verdict that the core has accepted."""
