"""What a claim says, and what a theorem is."""
