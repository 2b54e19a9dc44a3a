"""Check the steps of a proof, with verdicts that a small core certifies."""
