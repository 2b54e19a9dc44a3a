"""From a tree to a term of the claim language."""
