"""The work on one step, in a worker: reading it, choosing among its facts, and looking for a proof."""
