"""What every tactic works with: facts, budgets and proofs under construction."""
