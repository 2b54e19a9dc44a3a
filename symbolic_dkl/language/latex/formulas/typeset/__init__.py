"""From tokens to atoms: a formula as it is typeset, with no meaning yet."""
