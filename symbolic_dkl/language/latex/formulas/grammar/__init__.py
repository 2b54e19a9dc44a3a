"""From atoms to a tree: what is a sum, a call or a binder, and how far each reaches."""
