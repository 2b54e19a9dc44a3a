"""What an author needs to check a draft again and again: a cache, a choice of steps, a baseline, a watch."""
