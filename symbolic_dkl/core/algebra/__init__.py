"""A normal form for real terms, under the sign conditions that it is allowed to assume."""
