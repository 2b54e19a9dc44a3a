"""One module for each way of attacking a goal."""
