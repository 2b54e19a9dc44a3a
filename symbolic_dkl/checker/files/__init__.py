"""Files of claims and of results."""
