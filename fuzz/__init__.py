"""Long seeded runs that look for wrong verdicts, crashes and hangs. See docs/testing.md."""
