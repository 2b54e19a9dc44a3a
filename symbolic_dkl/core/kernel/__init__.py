"""The rules of proof, and the one place where a verdict is granted."""
