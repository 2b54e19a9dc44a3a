"""What a draft says around its steps: their roles, and the facts in scope. No formula is read here."""
