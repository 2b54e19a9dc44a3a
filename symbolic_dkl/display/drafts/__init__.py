"""A checked draft for its author: in a terminal, for an editor or CI, and as a page."""
