"""Untrusted numbers and solutions. They guide searches and spot-checks, and never decide."""
