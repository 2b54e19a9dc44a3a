"""Terms, their sorts and operators, and claim text."""
